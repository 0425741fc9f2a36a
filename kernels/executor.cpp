#include "kernels/executor.hpp"

#include <algorithm>
#include <chrono>
#include <filesystem>

namespace taumix {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::duration<double> launch_length = std::chrono::milliseconds(50);
constexpr u64 first_budget = 4;
constexpr double fastest_growth = 4;

u64 next_budget(u64 budget, std::chrono::duration<double> elapsed) {
  const double growth = launch_length / std::max(elapsed, launch_length / fastest_growth);
  return std::max<u64>(static_cast<u64>(static_cast<double>(budget) * growth), 1);
}

}  // namespace

bool has_nvidia_hardware() {
  std::error_code ignored;
  return std::filesystem::exists("/dev/nvidiactl", ignored);
}

std::unique_ptr<Memory> make_memory(Backend backend) {
  return backend == Backend::Cuda ? gpu::make_memory() : std::make_unique<Memory>();
}

Sample run_job(const Program& program, Memory& memory, const Job& job, const Execution& execution,
               const Listener& listener) {
  const auto make = memory.backend() == Backend::Cuda ? gpu::make_executor : cpu::make_executor;
  const auto executor = make(program, job, execution, memory);
  const u64 batch_pairs = executor->largest_batch();

  Sample sample;
  Tally earlier;
  for (u64 first = job.pairs.begin; first < job.pairs.end;) {
    const PairRange batch{first, first + std::min(batch_pairs, job.pairs.end - first)};
    executor->begin(batch);

    // The last launches of a batch are nearly empty, so their budget would not suit the next.
    u64 budget = first_budget;
    Tally tally;
    while (tally.finished < batch.size()) {
      const auto start = Clock::now();
      tally = executor->advance(execution.step_budget != 0 ? execution.step_budget : budget);
      if (execution.step_budget == 0) budget = next_budget(budget, Clock::now() - start);
      if (listener) {
        listener({sample.pairs() + tally.started, sample.pairs() + tally.finished,
                  earlier.steps + tally.steps, earlier.unsettled + tally.unsettled});
      }
    }
    sample += executor->collect();
    earlier.steps += tally.steps;
    earlier.unsettled += tally.unsettled;
    first = batch.end;
  }
  return sample;
}

}  // namespace taumix
