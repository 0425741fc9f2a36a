#include "host/sampling/sampling.hpp"

#include <algorithm>
#include <thread>

#include "host/sampling/ranks.hpp"

namespace taumix {
namespace {

using Clock = Scheduler::Clock;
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

/// Attends to the other ranks, the record and the progress until all workers have left.
void supervise(Scheduler& scheduler, std::optional<OtherRanks>& ranks, const auto& take_returns,
               const auto& report) {
  Timer next_report(between_reports / 2);
  Timer next_record(between_records);
  while (!scheduler.wait_for(ranks ? between_polls : between_reports)) {
    scheduler.attempt([&] {
      if (ranks) ranks->attend();
      if (next_record.rings()) take_returns();
      if (next_report.rings()) report();
    });
  }
}

}  // namespace

void take_sample(const LoadedChain& loaded, const Request& request, const Devices& devices,
                 Assignment assignment, Checkpoint* checkpoint, const Recorder& record,
                 const Observer& observer) {
  const u64 pairs = assignment.pairs.size();
  if (pairs == 0) return;
  Cluster* cluster = request.execution.cluster;
  const auto own_workers = static_cast<u32>(std::clamp<u64>(devices.gpus.size(), 1, pairs));
  const u32 other_ranks = cluster != nullptr ? cluster->place().ranks - 1 : 0;
  assignment.task.saves_runs = checkpoint != nullptr;
  const Job& job = assignment.task.job;
  Checkpoint unkept;
  PartialWork& work = checkpoint != nullptr
                          ? (*checkpoint)[key_of(subject_of(loaded.summary, assignment.task), job)]
                          : unkept[0];
  Scheduler scheduler(assignment.pairs, work.runs_for(assignment.pairs, job),
                      own_workers + other_ranks, assignment.input_hash);
  std::optional<OtherRanks> ranks;
  if (cluster != nullptr) ranks.emplace(*cluster, scheduler, request, assignment.task);

  cpu::release_threads();
  std::vector<std::jthread> threads;
  threads.reserve(own_workers);
  for (u32 worker = 0; worker < own_workers; ++worker) {
    threads.emplace_back([&, worker] {
      scheduler.attempt([&] {
        perform_task(
            loaded, assignment.task, request, assignment.tuning,
            devices.gpus.empty() ? std::nullopt : std::optional(devices.gpus[worker]),
            [&](u64 hash) { scheduler.check_in(hash); }, scheduler.channel(worker));
      });
      scheduler.leave();
    });
  }

  const auto take_returns = [&] {
    Scheduler::Returns returns = scheduler.take();
    work.update(std::move(returns.in_flight), returns.sample.finished_pairs());
    record(returns, scheduler.input_hash());
  };
  const auto report = [&] {
    if (!observer.progress || scheduler.reason_to_stop()) return;
    const Tally tally = scheduler.total();
    observer.progress({assignment.task.ensemble ? Stage::Lower : Stage::Pairs, tally.finished,
                       pairs, fraction_done(tally, pairs, assignment.expected_steps)});
  };
  supervise(scheduler, ranks, take_returns, report);
  take_returns();
  if (const auto reason = scheduler.reason_to_stop()) std::rethrow_exception(reason);
  report();
}

}  // namespace taumix
