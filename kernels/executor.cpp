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

/// Keeps one executor fed from a channel, and hands in what it finishes.
class Worker {
 public:
  Worker(const Channel& channel, Executor& executor, const Tuning& tuning)
      : channel_(channel), executor_(executor), tuning_(tuning) {}

  void work() {
    while (channel_.carry_on(tally_)) {
      if (refill()) continue;
      if (tally_.finished == fed_) break;
      const auto start = Clock::now();
      tally_ = executor_.advance(tuning_.step_budget != 0 ? tuning_.step_budget : budget_);
      if (tuning_.step_budget == 0) budget_ = next_budget(budget_, Clock::now() - start);
      if (channel_.takes_runs && saving_.is_due()) saving_.perform([&] { hand_in(true); });
      if (collecting_.is_due()) collecting_.perform([&] { hand_in(false); });
    }
    hand_in(true);
  }

 private:
  /// Returns true after saved runs, since other slots may then still be idle.
  bool refill() {
    const u64 idle_slots = executor_.slot_count() - (tally_.started - tally_.finished);
    if (is_dealt_out_ || tally_.started < fed_ || idle_slots == 0) return false;
    const u64 most = tuning_.batch_pairs != 0 ? tuning_.batch_pairs : ~u64{0};
    Batch batch = channel_.deal(idle_slots, std::min(executor_.largest_batch(), most));
    is_dealt_out_ = batch.size() == 0;
    if (is_dealt_out_) return false;

    collecting_.perform([&] { hand_in(false); });
    fed_ += batch.size();
    budget_ = first_budget;  // one that suited nearly empty slots could be far too long
    if (!batch.pairs.empty()) executor_.feed(std::move(batch.pairs));
    if (batch.runs.empty()) return false;
    executor_.resume(batch.runs);
    tally_.started = fed_;
    return true;
  }

  void hand_in(bool may_save) {
    const double turnovers =
        static_cast<double>(tally_.finished) / static_cast<double>(executor_.slot_count());
    const bool are_long = Clock::now() - began_ >= turnovers * shortest_saved_run;
    // A censored run that is kept must arrive with its sample.
    const bool saves = tuning_.keeps_censored || (may_save && channel_.takes_runs && are_long);
    const Sample sample = executor_.collect();
    channel_.hand_in(sample, saves ? executor_.save() : std::vector<SavedRun>());
  }

  const Channel& channel_;
  Executor& executor_;
  const Tuning& tuning_;
  Clock::time_point began_ = Clock::now();
  Chore collecting_{std::chrono::milliseconds(500)};
  Chore saving_{std::chrono::seconds(2)};
  Tally tally_;
  u64 fed_ = 0;
  u64 budget_ = first_budget;
  bool is_dealt_out_ = false;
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
  Worker(channel, *executor, tuning).work();
}

}  // namespace taumix
