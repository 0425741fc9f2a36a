// The CPU back end: one slot for each OpenMP thread.
#include "kernels/executor.hpp"

#include <omp.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <unordered_map>
#include <utility>
#include <vector>

#include "kernels/pair_queue.hpp"
#include "kernels/random_scan.hpp"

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
class IsolatedArray {
 public:
  void resize(std::size_t size) { storage_.resize(size + 2 * margin); }
  T* data() { return storage_.data() + margin; }

 private:
  static constexpr std::size_t margin = separation / sizeof(T);
  std::vector<T> storage_;
};

struct alignas(separation) Worker {
  IsolatedArray<u64> state;
  Slot slot{};
  Moves moves;
  Position drawn_from{};  // the first of the moves
  u32 drawn = 0;
  bool busy = false;
  PairRange claimed;  // tickets that are not yet started
  Tally tally;
  std::array<u64, 1024> count_early{};  // for short runs a map would cost more than their steps
  std::unordered_map<u64, u64> count_at_time;
  u64 censored_count = 0;
  std::vector<PairRange> censored;  // since the last collection, and only while they are listed
  IsolatedArray<u32> observed;      // by the pair in flight; counted once it is over
  std::vector<u64> observations;
  std::vector<SavedRun> kept;  // censored, if the tuning asks for them

  bool lists_censored() const {
    return taumix::lists_censored(tally.finished - censored_count, censored_count);
  }
};

class ThreadExecutor final : public Executor {
 public:
  ThreadExecutor(const Program& program, const Job& job, u64 pairs, const Tuning& tuning,
                 Memory& memory)
      : program_(program),
        loops_(program.code.cpu),
        job_(job),
        keeps_censored_(tuning.keeps_censored),
        scan_(random_scan(program.draws, memory)),
        workers_(std::min<u64>(tuning.threads, pairs)) {
    for (Worker& worker : workers_) {
      worker.state.resize(program.start.words.size());
      worker.moves.prepared_words =
          4 * std::min(program.draws.spare_blocks, Moves::most_spare_blocks);
      worker.observed.resize(job.observations_per_run());
      worker.observations.resize(job.observation_count());
      worker.slot = {.cells = worker.state.data(),
                     .cell_count = program.start.count,
                     .observed = worker.observed.data()};
    }
  }

  u64 slot_count() const override { return workers_.size(); }
  u64 largest_batch() const override { return ~u64{0}; }

  void feed(PairSet batch) override {
    queue_.refill(std::move(batch));
    tickets_ = queue_.tickets();
    next_ticket_ = 0;
  }

  void resume(const std::vector<SavedRun>& runs) override {
    for (const auto& [run, state, observed] : runs) {
      const auto idle = std::ranges::find(workers_, false, &Worker::busy);
      TAUMIX_EXPECT(idle != workers_.end());
      std::ranges::copy(observed, idle->observed.data());
      begin_run(*idle, run, program_.encode(state));
      queue_.adopt({run.pair, run.pair + 1});
    }
  }

  std::vector<SavedRun> save() override {
    std::vector<SavedRun> runs;
    for (Worker& worker : workers_) {
      std::ranges::move(std::exchange(worker.kept, {}), std::back_inserter(runs));
      if (worker.busy) runs.push_back(saved(worker.slot));
    }
    return runs;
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
        in_flight = in_flight | PairSet(worker.slot.run.pair, worker.slot.run.pair + 1);
    }
    const bool is_listed = std::ranges::all_of(workers_, &Worker::lists_censored);
    return {queue_.collect(next_ticket_, in_flight),
            is_listed ? std::optional(PairSet(std::move(censored))) : std::nullopt,
            to_histogram(std::move(times)), to_histogram(std::move(observations))};
  }

 private:
  SavedRun saved(const Slot& slot) const {
    return {slot.run,
            program_.decode(slot.cells, slot.cell_count),
            {slot.observed, slot.observed + slot.run.observations}};
  }

  /// Returns false once there is no work left for this worker.
  bool work(Worker& worker, u64 steps) {
    Slot& slot = worker.slot;
    for (u64 spent = 0; spent < steps; ++spent) {
      if (!worker.busy && !start_pair(worker)) return false;
      const u64 step = slot.run.step;
      bool met = step == 0 && slot.leg.stops_on_meeting() && loops_.has_met(slot);
      if (!met && step < slot.leg.last_step) {
        if (step - worker.drawn_from.step >= worker.drawn) spent += draw(worker);
        const u64 first = worker.drawn_from.step;
        const u64 end = std::min<u64>(worker.drawn, slot.leg.last_step - first);
        met = loops_.apply_moves(program_.rule.get(), worker.moves, low_half(step - first),
                                 low_half(end), slot);
        worker.tally.steps += slot.run.step - step;
      }
      if (met || slot.run.step == slot.leg.last_step) close_leg(worker, met);
    }
    return true;
  }

  /// Draws the moves around the run's step, and returns their number. A young run gets fewer, since
  /// it may not need them.
  u32 draw(Worker& worker) const {
    const Draws& draws = program_.draws;
    const Slot& slot = worker.slot;
    Moves& moves = worker.moves;
    const bool has_choices = draws.a_range > 1 || draws.b_range > 1 || !draws.cuts.empty();
    u32 count = slot.run.step < Moves::capacity || moves.prepared_words > 0 ? word_granule
                                                                            : Moves::capacity;
    if (!has_choices && slot.run.step < word_granule) count = word_granule / 4;
    const Position at{slot.leg.seed, slot.run.pair, slot.run.step & ~u64{count - 1}};
    if (has_choices) draw_moves(scan_, at, count, moves);
    for (std::size_t block = 0; 4 * block < moves.prepared_words; ++block) {
      generate_words(derived_key(at.seed, Purpose::More) + block, at.pair, at.step, 4 * count,
                     &moves.spare[block * PreparedWords::block_stride]);
    }
    worker.drawn_from = at;
    return worker.drawn = count;
  }

  void close_leg(Worker& worker, bool met) const {
    Slot& slot = worker.slot;
    const Outcome outcome =
        loops_.end_leg(program_.rule.get(), met, program_.start.words.data(), slot);
    if (outcome != Outcome::GoesOn) {
      finish_pair(worker, outcome == Outcome::Met);
      return;
    }
    slot.leg = job_.legs[slot.run.leg];
    if (slot.leg.seed != worker.drawn_from.seed) worker.drawn = 0;
  }

  void begin_run(Worker& worker, const Run& run, const Cells& cells) const {
    Slot& slot = worker.slot;
    std::ranges::copy(cells.words, worker.state.data());
    slot.run = run;
    slot.leg = job_.legs[run.leg];
    slot.witness = 0;
    if (run.step > 0) loops_.has_met(slot);
    worker.drawn = 0;
    worker.busy = true;
    ++worker.tally.started;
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
    begin_run(worker, {.pair = tickets_.pair_of(worker.claimed.begin++)}, program_.start);
    return true;
  }

  void finish_pair(Worker& worker, bool met) const {
    const Run& at = worker.slot.run;
    if (!met && keeps_censored_) worker.kept.push_back(saved(worker.slot));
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
    for (std::size_t i = 0; i < at.observations; ++i) {
      TAUMIX_EXPECT(worker.slot.observed[i] < job_.bins);
      ++worker.observations[i * job_.bins + worker.slot.observed[i]];
    }
    worker.busy = false;
  }

  const Program& program_;
  Loops loops_;
  const Job& job_;
  bool keeps_censored_;
  RandomScan scan_;
  std::vector<Worker> workers_;
  PairQueue queue_;
  Tickets tickets_{};
  alignas(separation) std::atomic<u64> next_ticket_ = 0;
};

}  // namespace

std::unique_ptr<Executor> make_executor(const Program& program, const Job& job, u64 pairs,
                                        const Tuning& tuning, Memory& memory) {
  return std::make_unique<ThreadExecutor>(program, job, pairs, tuning, memory);
}

}  // namespace cpu
}  // namespace taumix
