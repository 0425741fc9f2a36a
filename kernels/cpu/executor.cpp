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
  PairRange claimed;  // taken from the batch, and not yet started
  Tally tally;
  std::unordered_map<u64, u64> count_at_time;
  std::vector<PairRange> censored;
};

class ThreadExecutor final : public Executor {
 public:
  ThreadExecutor(const Program& program, const Job& job, const Execution& execution, Memory& memory)
      : program_(program),
        job_(job),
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
    for (Worker& worker : workers_) worker.tally = {};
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
    return Sample::from_bins(std::move(bins), std::move(censored));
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
      bool met = program_.unsettled == 0;
      if (!met) {
        draw_moves(decoder_, worker.slot.at, count, moves);
        const auto allowed = static_cast<u32>(std::min<u64>(count, job_.max_steps - step));
        met = program_.apply_moves(moves, allowed, worker.slot);
      }
      drawn += count;
      worker.tally.steps += worker.slot.at.step - step;
      if (met || worker.slot.at.step == job_.max_steps) finish_pair(worker, met);
    }
    return true;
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
    worker.slot = {
        {job_.seed, worker.claimed.begin++, 0}, worker.state.data(), program_.first_unsettled};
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
  Job job_;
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
