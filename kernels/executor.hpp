#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "kernels/program.hpp"
#include "taumix/execution.hpp"
#include "taumix/memory.hpp"
#include "taumix/sample.hpp"

namespace taumix {

/// With the program, all that a sample depends on.
struct Job {
  u64 seed;
  PairRange pairs;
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

/// Runs one batch of pairs at a time in its slots. A slot whose pair is over takes the next one.
class Executor {
 public:
  Executor() = default;
  Executor(const Executor&) = delete;
  Executor& operator=(const Executor&) = delete;
  virtual ~Executor() = default;

  virtual u64 largest_batch() const = 0;
  virtual void begin(PairRange batch) = 0;
  /// Advances the slots by about `budget` steps each, saves them, and counts the batch so far.
  virtual Tally advance(u64 budget) = 0;
  /// Once all of the batch has finished.
  virtual Sample collect() = 0;
};

namespace cpu {
std::unique_ptr<Executor> make_executor(const Program& program, const Job& job,
                                        const Execution& execution, Memory& memory);
}

namespace gpu {
std::unique_ptr<Memory> make_memory();
std::unique_ptr<Executor> make_executor(const Program& program, const Job& job,
                                        const Execution& execution, Memory& memory);
}  // namespace gpu

/// Whether the kernel has an NVIDIA device node, whatever the state of the CUDA driver.
bool has_nvidia_hardware();

std::unique_ptr<Memory> make_memory(Backend backend);

/// Runs a job on the back end that `memory` belongs to, which holds the program's arrays.
Sample run_job(const Program& program, Memory& memory, const Job& job,
               const Execution& execution = {}, const Listener& listener = {});

}  // namespace taumix
