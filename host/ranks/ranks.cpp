// Both ends of the conversation between rank 0 and another rank.
//
//   from rank 0:  task, pairs (in answer to each ask), stop, quit
//   to rank 0:    check-in, ask, sample, tally, and at last done or failed
#include "host/ranks/ranks.hpp"

#include <fmt/format.h>

#include <thread>

#include "host/files/json_parts.hpp"
#include "host/input/text.hpp"

namespace taumix {
namespace {

using Clock = Foreman::Clock;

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
  return {{"method", task.method},
          {"ensemble", or_null(task.ensemble)},
          {"starts", starts_json(task.starts)},
          {"seed", task.job.seed},
          {"max_steps", task.job.max_steps},
          {"lag", task.job.lag},
          {"bins", task.job.bins},
          {"test_times", task.job.test_times}};
}

Task read_task(const Json& json) {
  return {json.at("method"),
          read_optional<u32>(json.at("ensemble")),
          read_saved_starts(json.at("starts")),
          {json.at("seed"), json.at("max_steps"), json.at("lag"), json.at("bins"),
           json.at("test_times")}};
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

class Servant {
 public:
  Servant(Cluster& cluster, const std::function<void()>& poll) : cluster_(cluster), poll_(poll) {}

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
      Request request = read_request(order);
      request.execution.cluster = &cluster_;
      const Devices devices = choose_devices(request);
      perform_task(load_chain(request), read_task(order.at("task")), request,
                   devices.gpus.empty() ? std::nullopt : std::optional(devices.gpus.front()),
                   [&](u64 hash) { tell("check-in", hash); },
                   {.expected_pairs = order.at("expected_pairs"),
                    .deal = [&](u64 idle_slots, u64 most) { return ask(idle_slots, most); },
                    .hand_in = [&](const Sample& sample) { tell("sample", sample_json(sample)); },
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

  PairSet ask(u64 idle_slots, u64 most) {
    tell("ask", {idle_slots, most});
    while (true) {
      const Letter letter = next_letter(std::chrono::microseconds(100));
      if (letter.subject == "pairs") return read_pairs(letter.body);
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
  bool stopped_ = false;
  bool dismissed_ = false;
  std::exception_ptr interruption_;
  Clock::time_point next_tally_, give_up_at_;
};

}  // namespace

OtherRanks::OtherRanks(Cluster& cluster, Foreman& foreman, const Request& request, const Task& task)
    : cluster_(cluster), foreman_(foreman) {
  const Json order{{"chain", {{"name", request.chain}}},
                   {"options", to_options(request)},
                   {"pipes", pipes_json(request.options)},
                   {"task", task_json(task)},
                   {"expected_pairs", foreman.fair_share()}};
  for (u32 rank = 1; rank < cluster.place().ranks; ++rank) {
    send(cluster, rank, "task", order);
    last_heard_[rank] = Clock::now();
  }
}

void OtherRanks::attend() {
  if (!stopped_at_ && foreman_.reason_to_stop()) {
    stopped_at_ = Clock::now();
    for (const auto& at_work : last_heard_) send(cluster_, at_work.first, "stop");
  }
  while (const auto message = cluster_.receive()) answer(*message);

  const auto now = Clock::now();
  for (const auto& at_work : last_heard_) {
    const auto [rank, heard] = at_work;
    if (now < (stopped_at_ ? *stopped_at_ + patience_after_stop : heard + patience)) continue;
    last_heard_.erase(rank);
    foreman_.leave();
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
    send(cluster_, rank, "pairs", pairs_json(foreman_.deal(rank, body.at(0), body.at(1))));
  } else if (subject == "sample") {
    foreman_.hand_in(read_sample(body));
  } else if (subject == "tally") {
    foreman_.hear(rank, {body.at(0), body.at(1), body.at(2)});
  } else if (subject == "check-in") {
    foreman_.check_in(body);
  } else {
    last_heard_.erase(rank);
    foreman_.leave();
    if (subject == "failed") throw Error(fmt::format("rank {}: {}", rank, body.get<std::string>()));
  }
}

void serve(Cluster& cluster, const std::function<void()>& poll) {
  Servant servant(cluster, poll);
  while (!servant.is_dismissed()) {
    // A stop may arrive after the task that it was meant for.
    const Letter letter = servant.next_letter(std::chrono::milliseconds(1));
    if (letter.subject == "task") servant.work(letter.body);
  }
  servant.throw_if_interrupted();
}

void dismiss_ranks(Cluster& cluster) {
  for (u32 rank = 1; rank < cluster.place().ranks; ++rank) send(cluster, rank, "quit");
}

}  // namespace taumix
