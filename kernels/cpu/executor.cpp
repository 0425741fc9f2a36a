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
  PairRange claimed;     // taken from the batch, and not yet started
  Tally tally;
  std::unordered_map<u64, u64> count_at_time;
  std::vector<PairRange> censored;
  std::vector<u64> observations;
};

class ThreadExecutor final : public Executor {
 public:
  ThreadExecutor(const Program& program, const Job& job, const Execution& execution, Memory& memory)
      : program_(program),
        job_(job),
        schedule_(job.schedule()),
        batch_pairs_(execution.batch_pairs != 0 ? execution.batch_pairs : job.pairs.size()),
        tables_(program.draws),
        decoder_(tables_.view(memory)),
        workers_(std::min<u64>(execution.threads != 0 ? execution.threads : allowed_threads(),
                               job.pairs.size())) {
    for (Worker& worker : workers_) {
      worker.state.resize(program.start.size() + separation / sizeof(u64));
    }
  }

  u64 largest_batch() const override { return batch_pairs_; }

  void begin(PairRange batch) override {
    next_pair_ = batch.begin;
    batch_end_ = batch.end;
    for (Worker& worker : workers_) {
      worker.tally = {};
      worker.observations.assign(job_.observation_count(), 0);
    }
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
    for (const Worker& worker : workers_) {
      total.started += worker.tally.started;
      total.finished += worker.tally.finished;
      total.steps += worker.tally.steps;
      total.unsettled += worker.tally.unsettled;
    }
    return total;
  }

  Sample collect() override {
    std::vector<Bin> bins;
    std::vector<PairRange> censored;
    for (Worker& worker : workers_) {
      for (const auto& [time, count] : std::exchange(worker.count_at_time, {})) {
        bins.push_back({time, count});
      }
      std::ranges::copy(std::exchange(worker.censored, {}), std::back_inserter(censored));
    }
    Sample sample = Sample::from_bins(std::move(bins), std::move(censored));
    for (const Worker& worker : workers_) sample.add_observations(worker.observations);
    return sample;
  }

 private:
  /// Returns false once the batch has no work left for this worker.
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
      const u64 first = next_pair_.fetch_add(wanted);
      if (first >= batch_end_) return false;
      worker.claimed = {first, std::min(first + wanted, batch_end_)};
    }
    std::ranges::copy(program_.start, worker.state.begin());
    worker.leading = job_.lag > 0;
    worker.slot = {.at = {worker.leading ? derived_key(job_.seed, Purpose::Lag) : job_.seed,
                          worker.claimed.begin++, 0},
                   .cells = worker.state.data(),
                   .witness = program_.first_unsettled,
                   .next_test_time = schedule_.data(),
                   .counts = job_.bins > 0 ? worker.observations.data() : nullptr,
                   .bins = job_.bins};
    worker.busy = true;
    ++worker.tally.started;
    return true;
  }

  static void finish_pair(Worker& worker, bool met) {
    const Position& at = worker.slot.at;
    if (met) {
      ++worker.count_at_time[at.step];
    } else if (!worker.censored.empty() && worker.censored.back().end == at.pair) {
      ++worker.censored.back().end;
    } else {
      worker.censored.push_back({at.pair, at.pair + 1});
    }
    worker.busy = false;
    ++worker.tally.finished;
  }

  const Program& program_;
  const Job& job_;
  std::vector<u64> schedule_;
  u64 batch_pairs_;
  DecoderTables tables_;
  Decoder decoder_;
  std::vector<Worker> workers_;
  u64 batch_end_ = 0;
  alignas(separation) std::atomic<u64> next_pair_ = 0;
};

}  // namespace

std::unique_ptr<Executor> make_executor(const Program& program, const Job& job,
                                        const Execution& execution, Memory& memory) {
  return std::make_unique<ThreadExecutor>(program, job, execution, memory);
}

}  // namespace cpu
}  // namespace taumix
