#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "kernels/job.hpp"
#include "taumix/detail/execution.hpp"
#include "taumix/detail/program.hpp"
#include "taumix/detail/sample.hpp"

namespace taumix {

/// How an executor works. None of it changes a bit of the result.
struct Tuning {
  u32 threads = 1;
  std::optional<GpuExecutor> executor;  // else a trial picks
  u64 batch_pairs = 0;                  // 0: as many as fit
  u64 step_budget = 0;                  // for each slot between reports; 0: about 50 ms
  bool shared_memory = true;            // on the GPU, keep the state there if it fits
  std::optional<bool> claims;   // whether blocks use them, if the rule can; else a trial picks
  bool keeps_censored = false;  // on the CPU, save those runs too, for a larger cap
};

/// How far the work has come.
struct Tally {
  u64 started = 0, finished = 0, steps = 0;

  Tally& operator+=(const Tally& other) {
    return *this = {started + other.started, finished + other.finished, steps + other.steps};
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
  /// Adds a batch of pairs. Call it only after every earlier pair has started and the finished ones
  /// are collected.
  virtual void feed(PairSet batch) = 0;
  /// Puts saved runs into idle slots, of which there must be enough. Call it when `feed` may be.
  virtual void resume(const std::vector<SavedRun>& runs) = 0;
  /// Advances the slots by about `budget` steps each, and counts all work so far.
  virtual Tally advance(u64 budget) = 0;
  /// Returns the pairs that have finished since the last call.
  virtual Sample collect() = 0;
  /// Returns copies of the runs in flight, which go on.
  virtual std::vector<SavedRun> save() = 0;
};

/// `pairs` is how many the executor may expect, so that it makes no more slots than that.
using MakeExecutor = std::unique_ptr<Executor>(const Program& program, const Job& job, u64 pairs,
                                               const Tuning& tuning, Memory& memory);

namespace cpu {
MakeExecutor make_executor;
/// Lets the threads that have worked for this one sleep. They would otherwise spin for a while.
void release_threads();
}  // namespace cpu

namespace gpu {
MakeExecutor make_executor;
/// Makes that GPU the calling thread's.
std::unique_ptr<Memory> make_memory(u32 device);
}  // namespace gpu

/// Whether the kernel has an NVIDIA device node, whatever the state of the CUDA driver.
bool has_nvidia_hardware();

/// Either fresh pairs, or saved runs for idle slots.
struct Batch {
  PairSet pairs;
  std::vector<SavedRun> runs;

  u64 size() const { return pairs.size() + runs.size(); }
};

/// Where an executor's pairs come from, and where its samples go.
struct Channel {
  u64 expected_pairs;
  /// Deals a batch for that many idle slots, of at most `most` pairs. It is empty at the end.
  std::function<Batch(u64 idle_slots, u64 most)> deal;
  /// Takes the finished pairs about twice a second and at the end, at times with the runs in
  /// flight.
  std::function<void(const Sample&, std::vector<SavedRun>)> hand_in;
  /// Hears of the work about 20 times a second, and stops it by returning false.
  std::function<bool(const Tally&)> carry_on;
  bool takes_runs = false;
};

/// Works on the back end that `memory` belongs to, which holds the program's arrays.
void work_for(const Channel& channel, const Program& program, Memory& memory, const Job& job,
              const Tuning& tuning);

}  // namespace taumix
