#include "kernels/executor.hpp"

#include <algorithm>
#include <chrono>
#include <filesystem>

namespace taumix {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::duration<double> launch_length = std::chrono::milliseconds(50);
constexpr u64 first_budget = 128;
constexpr double fastest_growth = 4;

u64 next_budget(u64 budget, std::chrono::duration<double> elapsed) {
  const double growth = launch_length / std::max(elapsed, launch_length / fastest_growth);
  return std::max<u64>(static_cast<u64>(static_cast<double>(budget) * growth), 1);
}

/// Hands samples in as often as costs next to nothing.
class Courier {
 public:
  Courier(Executor& executor, const Dealer& dealer) : executor_(executor), dealer_(dealer) {}

  bool is_due() const { return Clock::now() >= due_; }

  void deliver() {
    const auto start = Clock::now();
    if (const Sample sample = executor_.collect(); sample.pairs() > 0) dealer_.hand_in(sample);
    const auto end = Clock::now();
    due_ = end + std::max<Clock::duration>(shortest_wait, (end - start) * wait_to_cost);
  }

 private:
  static constexpr std::chrono::milliseconds shortest_wait{500};
  static constexpr int wait_to_cost = 200;

  Executor& executor_;
  const Dealer& dealer_;
  Clock::time_point due_ = Clock::now() + shortest_wait;
};

}  // namespace

bool has_nvidia_hardware() {
  std::error_code ignored;
  return std::filesystem::exists("/dev/nvidiactl", ignored);
}

void work_for(const Dealer& dealer, const Program& program, Memory& memory, const Job& job,
              const Execution& execution) {
  const auto make = memory.backend() == Backend::Cuda ? gpu::make_executor : cpu::make_executor;
  const auto executor = make(program, job, dealer.expected_pairs, execution, memory);
  const u64 most = std::min(executor->largest_batch(),
                            execution.batch_pairs != 0 ? execution.batch_pairs : ~u64{0});
  Courier courier(*executor, dealer);
  Tally tally;
  u64 fed = 0;
  u64 budget = first_budget;
  for (bool dealt_out = false; dealer.carry_on(tally);) {
    const u64 idle_slots = executor->slot_count() - (tally.started - tally.finished);
    if (!dealt_out && tally.started == fed && idle_slots > 0) {
      PairSet batch = dealer.deal(idle_slots, most);
      dealt_out = batch.empty();
      if (!dealt_out) {
        courier.deliver();
        fed += batch.size();
        executor->feed(std::move(batch));
        budget = first_budget;  // one that suited nearly empty slots could be far too long
      }
    }
    if (tally.finished == fed) break;

    const auto start = Clock::now();
    tally = executor->advance(execution.step_budget != 0 ? execution.step_budget : budget);
    if (execution.step_budget == 0) budget = next_budget(budget, Clock::now() - start);
    if (courier.is_due()) courier.deliver();
  }
  courier.deliver();
}

Sample run_job(const Program& program, Memory& memory, const Job& job, PairSet pairs,
               const Execution& execution, const Listener& listener) {
  Sample sample;
  work_for({.expected_pairs = pairs.size(),
            .deal = [&](u64 /*idle_slots*/, u64 most) { return pairs.take(most); },
            .hand_in = [&](const Sample& more) { sample += more; },
            .carry_on =
                [&](const Tally& tally) {
                  if (listener) listener(tally);
                  return true;
                }},
           program, memory, job, execution);
  return sample;
}

}  // namespace taumix
