#include "host/run/sampling.hpp"

#include <algorithm>
#include <thread>

#include "host/ranks/ranks.hpp"

namespace taumix {
namespace {

using Clock = Foreman::Clock;
using std::chrono::milliseconds;

constexpr milliseconds between_reports{50};
constexpr milliseconds between_records{500};
constexpr milliseconds between_polls{2};

/// Counts steps rather than pairs, because on a GPU all pairs may finish at about the same time.
double fraction_done(const Tally& tally, u64 pairs, double expected_steps) {
  const auto steps = static_cast<double>(tally.steps);
  if (steps == 0) return static_cast<double>(tally.finished) / static_cast<double>(pairs);
  const double per_pair = std::clamp(expected_steps, steps / static_cast<double>(tally.started),
                                     steps / static_cast<double>(tally.finished));
  return steps / per_pair / static_cast<double>(pairs);
}

/// Whatever `action` throws becomes the reason to stop.
void attempt(Foreman& foreman, const auto& action) {
  try {
    action();
  } catch (...) {
    foreman.stop(std::current_exception());
  }
}

auto gpu_of(u32 worker, const Devices& devices) {
  return devices.gpus.empty() ? std::nullopt : std::optional(devices.gpus[worker]);
}

Dealer dealer_for(Foreman& foreman, u32 worker) {
  return {.expected_pairs = foreman.fair_share(),
          .deal = [&foreman, worker](u64 idle_slots,
                                     u64 most) { return foreman.deal(worker, idle_slots, most); },
          .hand_in = [&](const Sample& sample) { foreman.hand_in(sample); },
          .carry_on =
              [&foreman, worker](const Tally& tally) {
                foreman.hear(worker, tally);
                return !foreman.reason_to_stop();
              }};
}

/// Says when something that recurs is due again.
class Timer {
 public:
  explicit Timer(Clock::duration period) : period_(period) {}

  bool rings() {
    if (Clock::now() < last_ + period_) return false;
    last_ = Clock::now();
    return true;
  }

 private:
  Clock::duration period_;
  Clock::time_point last_ = Clock::now();
};

}  // namespace

void take_sample(const LoadedChain& loaded, const Request& request, const Devices& devices,
                 const Assignment& assignment, const Recorder& record, const Observer& observer) {
  const u64 pairs = assignment.pairs.size();
  if (pairs == 0) return;
  Cluster* cluster = request.execution.cluster;
  const auto own_workers = static_cast<u32>(std::clamp<u64>(devices.gpus.size(), 1, pairs));
  const u32 other_ranks = cluster != nullptr ? cluster->place().ranks - 1 : 0;
  Foreman foreman(assignment.pairs, own_workers + other_ranks, assignment.input_hash);
  std::optional<OtherRanks> ranks;
  if (cluster != nullptr) ranks.emplace(*cluster, foreman, request, assignment.task);

  cpu::release_threads();
  std::vector<std::jthread> threads;
  threads.reserve(own_workers);
  for (u32 worker = 0; worker < own_workers; ++worker) {
    threads.emplace_back([&, worker] {
      attempt(foreman, [&] {
        perform_task(
            loaded, assignment.task, request, gpu_of(worker, devices),
            [&](u64 hash) { foreman.check_in(hash); }, dealer_for(foreman, worker));
      });
      foreman.leave();
    });
  }

  const auto report = [&] {
    if (!observer.progress || foreman.reason_to_stop()) return;
    const Tally tally = foreman.total();
    observer.progress({assignment.task.ensemble ? Stage::Lower : Stage::Pairs, tally.finished,
                       pairs, fraction_done(tally, pairs, assignment.expected_steps)});
  };
  Timer next_report(between_reports / 2);
  Timer next_record(between_records);
  while (!foreman.wait_for(ranks ? between_polls : between_reports)) {
    attempt(foreman, [&] {
      if (ranks) ranks->attend();
      if (next_record.rings()) record(foreman.take(), foreman.input_hash());
      if (next_report.rings()) report();
    });
  }
  record(foreman.take(), foreman.input_hash());
  if (const auto reason = foreman.reason_to_stop()) std::rethrow_exception(reason);
  report();
}

}  // namespace taumix
