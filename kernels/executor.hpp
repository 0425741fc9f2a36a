#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <vector>

#include "kernels/program.hpp"
#include "taumix/execution.hpp"
#include "taumix/memory.hpp"
#include "taumix/sample.hpp"

namespace taumix {

/// With the program and the pairs' numbers, all that a sample depends on.
struct Job {
  u64 seed;
  u64 max_steps;  // a pair still apart after this many steps is censored
  u64 lag = 0;    // how far the first copy runs alone, on a stream of its own, before step 0

  /// With bins, a rule's statistic is counted at each test time, or else its meeting state once.
  u32 bins = 0;
  std::vector<u64> test_times{};  // NOLINT(readability-redundant-member-init): ascending

  std::size_t observation_count() const {
    return bins * std::max<std::size_t>(test_times.size(), 1);
  }

  /// The test times, then one that never comes.
  std::vector<u64> schedule() const {
    std::vector<u64> times = test_times;
    times.push_back(~u64{0});
    return times;
  }
};

/// Runs pairs in its slots. A slot whose pair is over takes the next that has been fed.
class Executor {
 public:
  Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  virtual u64 slot_count() const = 0;
  virtual u64 largest_batch() const = 0;
  /// Once every earlier pair has started, and all that have finished are collected.
  virtual void feed(PairSet batch) = 0;
  /// Advances the slots by about `budget` steps each, saves them, and counts all work so far.
  virtual Tally advance(u64 budget) = 0;
  /// The pairs that have finished since the last call.
  virtual Sample collect() = 0;
};

/// `pairs` is how many the executor may expect, so that it makes no more slots than that.
using MakeExecutor = std::unique_ptr<Executor>(const Program& program, const Job& job, u64 pairs,
                                               const Execution& execution, Memory& memory);

namespace cpu {
MakeExecutor make_executor;
/// The threads that have worked for this one would otherwise spin for a while, in the way of
/// others.
void release_threads();
}  // namespace cpu

namespace gpu {
MakeExecutor make_executor;
/// Makes that GPU the calling thread's.
std::unique_ptr<Memory> make_memory(u32 device);
}  // namespace gpu

/// Whether the kernel has an NVIDIA device node, whatever the state of the CUDA driver.
bool has_nvidia_hardware();

/// Where an executor's pairs come from, and where its samples go.
struct Dealer {
  u64 expected_pairs;
  /// Pairs for that many idle slots, and at most `most`; none once all have been dealt.
  std::function<PairSet(u64 idle_slots, u64 most)> deal;
  /// About once a second, and at the end.
  std::function<void(const Sample&)> hand_in;
  /// About 20 times a second. On false the pairs in flight are dropped.
  std::function<bool(const Tally&)> carry_on;
};

/// Works on the back end that `memory` belongs to, which holds the program's arrays.
void work_for(const Dealer& dealer, const Program& program, Memory& memory, const Job& job,
              const Execution& execution);

/// The same for one set of pairs, all on this thread's device.
Sample run_job(const Program& program, Memory& memory, const Job& job, PairSet pairs,
               const Execution& execution = {}, const Listener& listener = {});

}  // namespace taumix
