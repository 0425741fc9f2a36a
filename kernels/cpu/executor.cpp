// The CPU back end: one slot for each OpenMP thread.
#include "kernels/executor.hpp"

#include <omp.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <unordered_map>
#include <utility>
#include <vector>

#include "kernels/cpu/apply.hpp"
#include "kernels/cpu/moves.hpp"
#include "kernels/pair_queue.hpp"

namespace taumix {

void cpu::release_threads() { omp_pause_resource_all(omp_pause_soft); }

namespace cpu {
namespace {

/// Threads take pairs and budget in portions of about this many steps, to share little.
constexpr u64 portion_steps = 16'384;

/// Keeps what different threads write out of each other's cache lines and prefetches.
constexpr std::size_t separation = 4096;

/// An array with that much room on both sides.
template <class T>
class Secluded {
 public:
  void resize(std::size_t size) { storage_.resize(size + 2 * margin); }
  T* data() { return storage_.data() + margin; }

 private:
  static constexpr std::size_t margin = separation / sizeof(T);
  std::vector<T> storage_;
};

struct alignas(separation) Worker {
  Secluded<u64> state;
  Slot slot{};
  Moves moves;
  bool busy = false;
  PairRange claimed;  // tickets that are not yet started
  Tally tally;
  std::array<u64, 1024> count_early{};  // for short runs a map would cost more than their steps
  std::unordered_map<u64, u64> count_at_time;
  u64 censored_count = 0;
  std::vector<PairRange> censored;  // since the last collection, and only while they are listed
  Secluded<u32> observed;           // by the pair in flight; counted once it is over
  std::vector<u64> observations;

  bool lists_censored() const {
    return taumix::lists_censored(tally.finished - censored_count, censored_count);
  }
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
      worker.state.resize(program.start.size());
      worker.moves.prepared_words =
          4 * std::min(program.draws.spare_blocks, Draws::most_spare_blocks);
      worker.observed.resize(schedule_.size());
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
      std::ranges::copy(without_zeros(worker.count_early), std::back_inserter(times));
      worker.count_early.fill(0);
      std::ranges::copy(std::exchange(worker.censored, {}), std::back_inserter(censored));
      std::ranges::copy(without_zeros(worker.observations), std::back_inserter(observations));
      std::ranges::fill(worker.observations, 0);

      in_flight = in_flight | queue_.pairs_of(worker.claimed);
      if (worker.busy)
        in_flight = in_flight | PairSet(worker.slot.at.pair, worker.slot.at.pair + 1);
    }
    const bool is_listed = std::ranges::all_of(workers_, &Worker::lists_censored);
    return {queue_.collect(next_ticket_, in_flight),
            is_listed ? std::optional(PairSet(std::move(censored))) : std::nullopt,
            to_histogram(std::move(times)), to_histogram(std::move(observations))};
  }

 private:
  /// Returns false once there is no work left for this worker.
  bool work(Worker& worker, u64 steps) {
    for (u64 drawn = 0; drawn < steps;) {
      if (!worker.busy && !start_pair(worker)) return false;
      if (program_.unsettled == 0 && job_.lag == 0) {
        finish_pair(worker, true);
        ++drawn;
        continue;
      }
      const u64 step = worker.slot.at.step;
      const u32 count = draw(worker.slot.at, worker.moves);
      drawn += count;
      const u64 limit = worker.slot.leading ? job_.lag : job_.max_steps;
      const bool met = program_.apply_moves(
          worker.moves, static_cast<u32>(std::min<u64>(count, limit - step)), worker.slot);
      worker.tally.steps += worker.slot.at.step - step;
      if (met || worker.slot.at.step == limit) end_phase(worker, met);
    }
    return true;
  }

  /// Returns how many steps it has drawn for: fewer for a young pair, which may not need them.
  u32 draw(Position at, Moves& moves) const {
    const Draws& draws = program_.draws;
    const bool has_choices = draws.a_range > 1 || draws.b_range > 1 || !draws.cuts.empty();
    u32 count =
        at.step < Moves::capacity || moves.prepared_words > 0 ? word_granule : Moves::capacity;
    if (has_choices) {
      draw_moves(decoder_, at, count, moves);
    } else if (at.step < word_granule) {
      count = word_granule / 4;
    }
    for (std::size_t block = 0; 4 * block < moves.prepared_words; ++block) {
      generate_words(derived_key(at.seed, Purpose::More) + block, at.pair, at.step, 4 * count,
                     &moves.spare[block * PreparedWords::block_stride]);
    }
    return count;
  }

  void end_phase(Worker& worker, bool met) const {
    if (worker.slot.leading) {
      worker.slot.leading = false;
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
      // Near the end, a worker must not hold many pairs behind one that turns out to be long.
      const u64 left = tickets_.count - std::min(next_ticket_.load(), tickets_.count);
      const u64 wanted =
          1 + std::min(portion_steps / (mean_steps + word_granule), left / (4 * workers_.size()));
      const u64 first = next_ticket_.fetch_add(wanted);
      if (first >= tickets_.count) return false;
      worker.claimed = {first, std::min(first + wanted, tickets_.count)};
    }
    std::ranges::copy(program_.start, worker.state.data());
    worker.slot = {.at = {job_.lag > 0 ? derived_key(job_.seed, Purpose::Lag) : job_.seed,
                          tickets_.pair_of(worker.claimed.begin++), 0},
                   .cells = worker.state.data(),
                   .witness = program_.first_unsettled,
                   .leading = job_.lag > 0,
                   .next_test_time = schedule_.data(),
                   .observed = worker.observed.data()};
    worker.busy = true;
    ++worker.tally.started;
    return true;
  }

  void finish_pair(Worker& worker, bool met) const {
    const Position& at = worker.slot.at;
    ++worker.tally.finished;
    worker.censored_count += u64{!met};
    if (met) {
      ++(at.step < worker.count_early.size() ? worker.count_early[at.step]
                                             : worker.count_at_time[at.step]);
    } else if (!worker.censored.empty() && worker.censored.back().end == at.pair) {
      ++worker.censored.back().end;
    } else if (worker.lists_censored()) {
      worker.censored.push_back({at.pair, at.pair + 1});
    }
    if (job_.bins > 0) {
      const u32* observed = worker.observed.data();
      for (std::size_t i = 0; observed + i != worker.slot.observed; ++i) {
        ++worker.observations[i * job_.bins + observed[i]];
      }
    }
    worker.busy = false;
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
