// The CPU back end: one slot for each OpenMP thread.
#include "kernels/executor.hpp"

#include <omp.h>

#include <algorithm>
#include <atomic>
#include <unordered_map>
#include <utility>
#include <vector>

#include "kernels/cpu/apply.hpp"
#include "kernels/cpu/moves.hpp"
#include "kernels/pair_queue.hpp"

namespace taumix {

u32 allowed_threads() { return static_cast<u32>(omp_get_max_threads()); }

namespace cpu {
namespace {

/// Threads take pairs and budget in portions of about this many steps, to share little.
constexpr u64 portion_steps = 16'384;

/// Keeps what different threads write out of each other's cache lines and prefetches.
constexpr std::size_t separation = 128;

struct alignas(separation) Worker {
  std::vector<u64> state;
  Slot slot{};
  bool busy = false;
  bool leading = false;  // the first copy is running alone
  PairRange claimed;     // tickets that are not yet started
  Tally tally;
  std::unordered_map<u64, u64> count_at_time;
  std::vector<PairRange> censored;
  std::vector<u32> observed;  // by the pair in flight; counted once it is over
  std::vector<u64> observations;
};

class ThreadExecutor final : public Executor {
 public:
  ThreadExecutor(const Program& program, const Job& job, u64 pairs, const Execution& execution,
                 Memory& memory)
      : program_(program),
        job_(job),
        schedule_(job.schedule()),
        tables_(program.draws),
        decoder_(tables_.view(memory)),
        workers_(
            std::min<u64>(execution.threads != 0 ? execution.threads : allowed_threads(), pairs)) {
    for (Worker& worker : workers_) {
      worker.state.resize(program.start.size() + separation / sizeof(u64));
      worker.observed.resize(schedule_.size() + separation / sizeof(u32));
      worker.observations.resize(job.observation_count());
    }
  }

  u64 slot_count() const override { return workers_.size(); }
  u64 largest_batch() const override { return ~u64{0}; }

  void feed(PairSet batch) override {
    queue_.refill(std::move(batch));
    tickets_ = queue_.tickets();
    next_ticket_ = 0;
  }

  Tally advance(u64 budget) override {
    // The budget is pooled, so that a slow thread keeps no other waiting.
    const u64 portion = std::min(budget, portion_steps);
    const u64 pool = budget * workers_.size();
    std::atomic<u64> spent = 0;
#pragma omp parallel for num_threads(workers_.size()) schedule(static, 1)
    for (Worker& worker : workers_) {
      while (work(worker, portion) && (spent += portion) < pool) {
      }
    }

    Tally total;
    for (const Worker& worker : workers_) total += worker.tally;
    return total;
  }

  Sample collect() override {
    std::vector<Bin> times;
    std::vector<Bin> observations;
    std::vector<PairRange> censored;
    PairSet in_flight;
    for (Worker& worker : workers_) {
      for (const auto& [time, count] : worker.count_at_time) times.push_back({time, count});
      worker.count_at_time.clear();
      std::ranges::copy(std::exchange(worker.censored, {}), std::back_inserter(censored));
      std::ranges::copy(without_zeros(worker.observations), std::back_inserter(observations));
      std::ranges::fill(worker.observations, 0);

      in_flight = in_flight | queue_.pairs_of(worker.claimed);
      if (worker.busy)
        in_flight = in_flight | PairSet(worker.slot.at.pair, worker.slot.at.pair + 1);
    }
    return {queue_.collect(next_ticket_, in_flight), PairSet(std::move(censored)),
            to_histogram(std::move(times)), to_histogram(std::move(observations))};
  }

 private:
  /// Returns false once there is no work left for this worker.
  bool work(Worker& worker, u64 steps) {
    Moves moves;
    for (u64 drawn = 0; drawn < steps;) {
      if (!worker.busy && !start_pair(worker)) return false;

      // A young pair draws fewer moves at a time, since it may not need them.
      const u64 step = worker.slot.at.step;
      const u32 count = step < Moves::capacity ? step_granule : Moves::capacity;
      drawn += count;
      if (program_.unsettled == 0 && job_.lag == 0) {
        finish_pair(worker, true);
        continue;
      }
      draw_moves(decoder_, worker.slot.at, count, moves);
      const u64 limit = worker.leading ? job_.lag : job_.max_steps;
      const auto allowed = static_cast<u32>(std::min<u64>(count, limit - step));
      const auto& apply = worker.leading ? program_.apply_lead : program_.apply_moves;
      const bool met = apply(moves, allowed, worker.slot);
      worker.tally.steps += worker.slot.at.step - step;
      if (met || worker.slot.at.step == limit) end_phase(worker, met);
    }
    return true;
  }

  void end_phase(Worker& worker, bool met) const {
    if (worker.leading) {
      worker.leading = false;
      worker.slot.at = {job_.seed, worker.slot.at.pair, 0};
      if (program_.restart_y(program_.start.data(), worker.slot)) finish_pair(worker, true);
    } else {
      if (!met) worker.tally.unsettled += program_.count_unsettled(worker.slot.cells);
      finish_pair(worker, met);
    }
  }

  bool start_pair(Worker& worker) {
    if (worker.claimed.size() == 0) {
      const u64 mean_steps =
          worker.tally.finished == 0 ? portion_steps : worker.tally.steps / worker.tally.finished;
      const u64 wanted = 1 + portion_steps / (mean_steps + step_granule);
      const u64 first = next_ticket_.fetch_add(wanted);
      if (first >= tickets_.count) return false;
      worker.claimed = {first, std::min(first + wanted, tickets_.count)};
    }
    std::ranges::copy(program_.start, worker.state.begin());
    worker.leading = job_.lag > 0;
    worker.slot = {.at = {worker.leading ? derived_key(job_.seed, Purpose::Lag) : job_.seed,
                          tickets_.pair_of(worker.claimed.begin++), 0},
                   .cells = worker.state.data(),
                   .witness = program_.first_unsettled,
                   .next_test_time = schedule_.data(),
                   .observed = worker.observed.data()};
    worker.busy = true;
    ++worker.tally.started;
    return true;
  }

  void finish_pair(Worker& worker, bool met) const {
    const Position& at = worker.slot.at;
    if (met) {
      ++worker.count_at_time[at.step];
    } else if (!worker.censored.empty() && worker.censored.back().end == at.pair) {
      ++worker.censored.back().end;
    } else {
      worker.censored.push_back({at.pair, at.pair + 1});
    }
    if (job_.bins > 0) {
      for (std::size_t i = 0; &worker.observed[i] != worker.slot.observed; ++i) {
        ++worker.observations[i * job_.bins + worker.observed[i]];
      }
    }
    worker.busy = false;
    ++worker.tally.finished;
  }

  const Program& program_;
  const Job& job_;
  std::vector<u64> schedule_;
  DecoderTables tables_;
  Decoder decoder_;
  std::vector<Worker> workers_;
  PairQueue queue_;
  Tickets tickets_{};
  alignas(separation) std::atomic<u64> next_ticket_ = 0;
};

}  // namespace

std::unique_ptr<Executor> make_executor(const Program& program, const Job& job, u64 pairs,
                                        const Execution& execution, Memory& memory) {
  return std::make_unique<ThreadExecutor>(program, job, pairs, execution, memory);
}

}  // namespace cpu
}  // namespace taumix
