#include "kernels/executor.hpp"

#include <algorithm>
#include <chrono>
#include <filesystem>

namespace taumix {
namespace {

using Clock = std::chrono::steady_clock;

constexpr std::chrono::duration<double> launch_length = std::chrono::milliseconds(50);
/// Runs that take less than this are quicker to repeat than to save.
constexpr std::chrono::milliseconds shortest_saved_run{100};
constexpr u64 first_budget = 128;
constexpr double fastest_growth = 4;

u64 next_budget(u64 budget, std::chrono::duration<double> elapsed) {
  const double growth = launch_length / std::max(elapsed, launch_length / fastest_growth);
  return std::max<u64>(static_cast<u64>(static_cast<double>(budget) * growth), 1);
}

/// Repeats something as often as costs next to nothing.
class Chore {
 public:
  explicit Chore(Clock::duration shortest_wait) : shortest_wait_(shortest_wait) {}

  bool is_due() const { return Clock::now() >= due_; }
  void perform(const auto& action) {
    constexpr int wait_to_cost = 200;
    const auto start = Clock::now();
    action();
    due_ = Clock::now() + std::max(shortest_wait_, (Clock::now() - start) * wait_to_cost);
  }

 private:
  Clock::duration shortest_wait_;
  Clock::time_point due_ = Clock::now() + shortest_wait_;
};

}  // namespace

bool has_nvidia_hardware() {
  std::error_code ignored;
  return std::filesystem::exists("/dev/nvidiactl", ignored);
}

void work_for(const Channel& channel, const Program& program, Memory& memory, const Job& job,
              const Tuning& tuning) {
  const auto make = memory.backend() == Backend::Cuda ? gpu::make_executor : cpu::make_executor;
  const auto executor = make(program, job, channel.expected_pairs, tuning, memory);
  const u64 most =
      std::min(executor->largest_batch(), tuning.batch_pairs != 0 ? tuning.batch_pairs : ~u64{0});
  const auto began = Clock::now();
  Tally tally;
  const auto hand_in_all = [&] {
    const double turnovers =
        static_cast<double>(tally.finished) / static_cast<double>(executor->slot_count());
    const bool are_long = Clock::now() - began >= turnovers * shortest_saved_run;
    const bool saves = tuning.keeps_censored || (channel.takes_runs && are_long);
    const Sample sample = executor->collect();
    channel.hand_in(sample, saves ? executor->save() : std::vector<SavedRun>());
  };
  // A censored run that is kept must arrive with its sample.
  const auto hand_in_pairs = [&] {
    tuning.keeps_censored ? hand_in_all() : channel.hand_in(executor->collect(), {});
  };
  Chore collecting(std::chrono::milliseconds(500));
  Chore saving(std::chrono::seconds(2));

  u64 fed = 0;
  u64 budget = first_budget;
  for (bool dealt_out = false; channel.carry_on(tally);) {
    const u64 idle_slots = executor->slot_count() - (tally.started - tally.finished);
    if (!dealt_out && tally.started == fed && idle_slots > 0) {
      Batch batch = channel.deal(idle_slots, most);
      dealt_out = batch.size() == 0;
      if (!dealt_out) {
        collecting.perform(hand_in_pairs);
        fed += batch.size();
        budget = first_budget;  // one that suited nearly empty slots could be far too long
      }
      if (!batch.pairs.empty()) executor->feed(std::move(batch.pairs));
      if (!batch.runs.empty()) {
        executor->resume(batch.runs);
        tally.started = fed;
        continue;  // other slots may still be idle
      }
    }
    if (tally.finished == fed) break;

    const auto start = Clock::now();
    tally = executor->advance(tuning.step_budget != 0 ? tuning.step_budget : budget);
    if (tuning.step_budget == 0) budget = next_budget(budget, Clock::now() - start);
    if (channel.takes_runs && saving.is_due()) saving.perform(hand_in_all);
    if (collecting.is_due()) collecting.perform(hand_in_pairs);
  }
  hand_in_all();
}

}  // namespace taumix
