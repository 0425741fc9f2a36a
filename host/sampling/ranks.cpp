// Both ends of the conversation between rank 0 and another rank.
//
//   from rank 0:  task, pairs (in answer to each ask), stop, quit
//   to rank 0:    check-in, ask, sample, tally, and at last done or failed
#include "host/sampling/ranks.hpp"

#include <fmt/format.h>

#include <thread>

#include "host/input/lines.hpp"
#include "host/sampling/checkpoint.hpp"

namespace taumix {
namespace {

using Clock = Scheduler::Clock;

/// A launcher that ends a job allows about a second, and the file must be saved within it.
constexpr std::chrono::milliseconds patience_after_stop{300};
/// A rank at work reports several times a second, but it may first have a large graph to read.
constexpr std::chrono::minutes patience{10};
constexpr std::chrono::seconds patience_for_dismissal{30};
constexpr std::chrono::milliseconds between_tallies{200};

struct Letter {
  std::string subject;
  Json body;

  explicit Letter(const Cluster::Message& message) {
    Json parts = Json::from_cbor(message.bytes);
    subject = parts.at(0);
    body = std::move(parts.at(1));
  }
};

void send(Cluster& cluster, u32 rank, const char* subject, const Json& body = {}) {
  cluster.send(rank, Json::to_cbor(Json::array({subject, body})));
}

Json task_json(const Task& task) {
  Json legs = Json::array();
  for (const Leg& leg : task.job.legs) legs.push_back({leg.seed, leg.last_step, leg.end});
  return Json::array({task.method, or_null(task.ensemble), starts_json(task.starts), legs,
                      task.job.bins, task.saves_runs});
}

Task read_task(const Json& json) {
  Job job{{}, json.at(4)};
  for (const Json& leg : json.at(3)) job.legs.push_back({leg.at(0), leg.at(1), leg.at(2)});
  return {json.at(0), read_optional<u32>(json.at(1)), read_saved_starts(json.at(2)), job,
          json.at(5)};
}

/// Only rank 0 has the launcher's standard input, and a pipe can be read only once.
Json pipes_json(const Options& options) {
  Json pipes = Json::object();
  for (const auto& option : options) {
    if (const auto text = piped_text(option.second)) {
      pipes[option.second] = Json::binary({text->begin(), text->end()});
    }
  }
  return pipes;
}

void adopt_pipes(const Json& pipes) {
  for (const auto& pipe : pipes.items()) {
    const auto& bytes = pipe.value().get_binary();
    set_piped_text(pipe.key(), {bytes.begin(), bytes.end()});
  }
}

class RankWorker {
 public:
  RankWorker(Cluster& cluster, const std::function<void()>& poll, const Registry& chains)
      : cluster_(cluster), poll_(poll), chains_(chains) {}

  bool is_dismissed() const { return dismissed_; }

  /// Waits without spinning, as MPI's own calls would.
  Letter next_letter(std::chrono::microseconds nap) {
    while (true) {
      if (const auto letter = receive()) return *letter;
      poll();
      if (interruption_ && Clock::now() > give_up_at_) std::rethrow_exception(interruption_);
      std::this_thread::sleep_for(nap);
    }
  }

  void work(const Json& order) {
    stopped_ = false;
    try {
      if (interruption_) std::rethrow_exception(interruption_);
      adopt_pipes(order.at("pipes"));
      Request request = to_request(order.at("chain"), order.at("options").get<Options>(), chains_);
      request.execution.cluster = &cluster_;
      const Devices devices = choose_devices(request);
      perform_task(load_chain(request), read_task(order.at("task")), request, {},
                   devices.gpus.empty() ? std::nullopt : std::optional(devices.gpus.front()),
                   [&](u64 hash) { tell("check-in", hash); },
                   {.expected_pairs = order.at("expected_pairs"),
                    .deal = [&](u64 idle_slots, u64 most) { return ask(idle_slots, most); },
                    .hand_in =
                        [&](const Sample& sample, const std::vector<SavedRun>& runs) {
                          tell("sample", Json::array({sample_json(sample), runs_json(runs)}));
                        },
                    .carry_on = [&](const Tally& tally) { return carry_on(tally); }});
      if (interruption_) std::rethrow_exception(interruption_);
      tell("done");
    } catch (const std::exception& error) {
      tell("failed", error.what());
    }
  }

  void throw_if_interrupted() const {
    if (interruption_) std::rethrow_exception(interruption_);
  }

 private:
  /// A launcher kills all ranks as soon as one has exited. So an interrupted rank hands in its
  /// finished pairs, and stays until rank 0 has saved them and dismissed it.
  void poll() {
    if (interruption_) return;
    try {
      poll_();
    } catch (...) {
      interruption_ = std::current_exception();
      give_up_at_ = Clock::now() + patience_for_dismissal;
    }
  }

  Batch ask(u64 idle_slots, u64 most) {
    tell("ask", {idle_slots, most});
    while (true) {
      const Letter letter = next_letter(std::chrono::microseconds(100));
      if (letter.subject == "pairs")
        return {read_pairs(letter.body.at(0)), read_runs(letter.body.at(1))};
      if (dismissed_) return {};
    }
  }

  std::optional<Letter> receive() {
    const auto message = cluster_.receive();
    if (!message) return std::nullopt;
    Letter letter(*message);
    dismissed_ = dismissed_ || letter.subject == "quit";
    stopped_ = dismissed_ || stopped_ || letter.subject == "stop";
    return letter;
  }

  /// Nobody would read it after a dismissal, and a long message would wait for ever.
  void tell(const char* subject, const Json& body = {}) {
    if (!dismissed_) send(cluster_, 0, subject, body);
  }

  bool carry_on(const Tally& tally) {
    poll();
    if (Clock::now() >= next_tally_) {
      tell("tally", {tally.started, tally.finished, tally.steps});
      next_tally_ = Clock::now() + between_tallies;
    }
    receive();
    return !stopped_ && !interruption_;
  }

  Cluster& cluster_;
  const std::function<void()>& poll_;
  const Registry& chains_;
  bool stopped_ = false;
  bool dismissed_ = false;
  std::exception_ptr interruption_;
  Clock::time_point next_tally_, give_up_at_;
};

}  // namespace

OtherRanks::OtherRanks(Cluster& cluster, Scheduler& scheduler, const Request& request,
                       const Task& task)
    : cluster_(cluster), scheduler_(scheduler) {
  const Json order{{"chain", request.chain},
                   {"options", to_options(request)},
                   {"pipes", pipes_json(request.options)},
                   {"task", task_json(task)},
                   {"expected_pairs", scheduler.fair_share()}};
  for (u32 rank = 1; rank < cluster.place().ranks; ++rank) {
    send(cluster, rank, "task", order);
    last_heard_[rank] = Clock::now();
  }
}

void OtherRanks::attend() {
  if (!stopped_at_ && scheduler_.reason_to_stop()) {
    stopped_at_ = Clock::now();
    for (const auto& at_work : last_heard_) send(cluster_, at_work.first, "stop");
  }
  while (const auto message = cluster_.receive()) answer(*message);

  const auto now = Clock::now();
  for (const auto& at_work : last_heard_) {
    const auto [rank, heard] = at_work;
    if (now < (stopped_at_ ? *stopped_at_ + patience_after_stop : heard + patience)) continue;
    last_heard_.erase(rank);
    scheduler_.leave();
    throw Error(
        fmt::format("rank {} has not been heard from for {} minutes", rank, patience.count()));
  }
}

void OtherRanks::answer(const Cluster::Message& message) {
  const u32 rank = message.sender;
  if (!last_heard_.contains(rank)) return;
  last_heard_[rank] = Clock::now();
  const auto [subject, body] = Letter(message);
  if (subject == "ask") {
    const Batch batch = scheduler_.deal(rank, body.at(0), body.at(1));
    send(cluster_, rank, "pairs", Json::array({pairs_json(batch.pairs), runs_json(batch.runs)}));
  } else if (subject == "sample") {
    scheduler_.hand_in(read_sample(body.at(0)), read_runs(body.at(1)));
  } else if (subject == "tally") {
    scheduler_.hear(rank, {body.at(0), body.at(1), body.at(2)});
  } else if (subject == "check-in") {
    scheduler_.check_in(body);
  } else {
    last_heard_.erase(rank);
    scheduler_.leave();
    if (subject == "failed") throw Error(fmt::format("rank {}: {}", rank, body.get<std::string>()));
  }
}

void serve(Cluster& cluster, const std::function<void()>& poll, const Registry& chains) {
  RankWorker worker(cluster, poll, chains);
  while (!worker.is_dismissed()) {
    // A stop may arrive after the task that it was meant for.
    const Letter letter = worker.next_letter(std::chrono::milliseconds(1));
    if (letter.subject == "task") worker.work(letter.body);
  }
  worker.throw_if_interrupted();
}

void dismiss_ranks(Cluster& cluster) {
  for (u32 rank = 1; rank < cluster.place().ranks; ++rank) send(cluster, rank, "quit");
}

}  // namespace taumix
