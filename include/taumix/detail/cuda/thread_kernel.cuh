// The kernel for small states: each thread runs one pair, and takes the next when that one is over.
#pragma once

#include <cuda_runtime.h>

#include "taumix/detail/cuda/curand.cuh"
#include "taumix/detail/cuda/lane_cells.cuh"
#include "taumix/detail/cuda/launch.hpp"
#include "taumix/rule/adjacency.hpp"

namespace taumix::gpu {

enum class Storage : u8 { Shared, Global };

extern __shared__ Words shared_memory[];  // NOLINT(modernize-avoid-c-arrays): CUDA's own syntax

inline constexpr u32 all_lanes = ~u32{0};

/// A large start state is copied over several rounds, so that it cannot prolong a launch.
inline constexpr u32 reset_words_per_round = 64;

/// The clock's low half saves a register, and wraps only after seconds.
__device__ inline u32 cycles() { return low_half(clock64()); }

/// About a tenth of a second. The host's budget cannot foresee a change from cheap to dear steps.
inline constexpr u32 longest_launch_cycles = 200'000'000;

__device__ inline Slot fresh_slot(const Launch& launch, u64 ticket) {
  if (ticket >= launch.tickets.count) return {};
  return {.run = {.pair = launch.tickets.pair_of(ticket)},
          .unsettled = launch.unsettled_at_start,
          .busy = true};
}

template <Method R>
__device__ bool is_in_last_leg(const Launch& launch, const Run& run) {
  return !TakesLegs<R> || run.leg == launch.last_leg_number;
}

template <Method R>
__device__ Leg leg_of(const Launch& launch, const Run& run) {
  return is_in_last_leg<R>(launch, run) ? launch.last_leg : launch.legs[run.leg];
}

__device__ inline void log_run(const Launch& launch, const Run& run, Outcome outcome) {
  if (outcome == Outcome::Met) {
    launch.log[atomicAdd(&launch.counters->met, Counter{1})] = run.step;
  } else {
    launch.log[launch.log_size - 1 - atomicAdd(&launch.counters->censored, Counter{1})] = run.pair;
  }
}

template <Local R>
using ViewOf = std::decay_t<decltype(std::declval<const R&>().neighborhoods())>;

/// Such a step costs less than the branches around it, and is worth compiling five times.
template <class R>
concept HasShortStep =
    Local<R> && !Declares<R, Hook::long_step> && ViewOf<R>::degree_limit <= short_step_degree;

/// One thread's view of its slot during a launch.
template <Method R, Storage Where>
class Lane {
 public:
  __device__ Lane(const Launch& launch, u32 index)
      : launch_(launch), index_(index), word_count_(launch.state_bytes / sizeof(CellWord)) {
    if (index >= launch.slot_count) return;
    slot_ = launch.slots[index];
    cells_ = {saved_words(), slot_.unsettled};
    if constexpr (Where == Storage::Shared) {
      const u32 warp = threadIdx.x / warp_lanes;
      cells_.words = reinterpret_cast<CellWord*>(shared_memory) + warp * warp_lanes * word_count_ +
                     threadIdx.x % warp_lanes;
      for (u32 i = 0; slot_.busy && i < word_count_; ++i) cells_.word(i) = saved_words()[i];
    }
    if (!slot_.busy) take_next_pair();
  }

  __device__ bool busy() const { return slot_.busy; }

  /// A round is the steps of one Philox block.
  __device__ void run_round() {
    if (slot_.words_to_reset > 0) reset_some_words();
    if (slot_.words_to_reset > 0) return;
    if constexpr (HasShortStep<R> && Where == Storage::Shared) {
      const bool has_four = launch_.scan.words_per_step == 1 && low_half(slot_.run.step) % 4 == 0 &&
                            launch_.last_leg.last_step - slot_.run.step >= 4;
      if (has_four && is_in_last_leg<R>(launch_, slot_.run)) {
        take_four_steps();
      } else {
        take_steps(leg_of<R>(launch_, slot_.run));
      }
    } else {
      take_steps(leg_of<R>(launch_, slot_.run));
    }
    const Leg leg = leg_of<R>(launch_, slot_.run);
    if (has_met(leg) || slot_.run.step == leg.last_step) close(leg);
  }

  __device__ void save() {
    if (index_ >= launch_.slot_count) return;
    if constexpr (Where == Storage::Shared) {
      for (u32 i = slot_.words_to_reset; slot_.busy && i < word_count_; ++i)
        saved_words()[i] = cells_.word(i);
    }
    slot_.unsettled = cells_.unsettled;
    launch_.slots[index_] = slot_;
    atomicAdd(&launch_.counters->steps, Counter{steps_});
  }

 private:
  using CellWord = Word<typename R::Cell>;

  __device__ const R& rule() const { return *reinterpret_cast<const R*>(launch_.rule.data()); }
  __device__ bool has_met(const Leg& leg) const {
    return cells_.unsettled == 0 && (!TakesLegs<R> || leg.stops_on_meeting());
  }

  __device__ CellWord* saved_words() const {
    return static_cast<CellWord*>(launch_.states) + u64{index_} * word_count_;
  }

  __device__ void take_next_pair() {
    slot_ = fresh_slot(launch_, atomicAdd(&launch_.counters->claimed, Counter{1}));
    slot_.words_to_reset = word_count_;
    cells_.unsettled = slot_.unsettled;
  }

  __device__ void reset_some_words() {
    const auto* start = static_cast<const CellWord*>(launch_.start);
    u32& left = slot_.words_to_reset;
    const u32 stop = left > reset_words_per_round ? left - reset_words_per_round : 0;
    for (u32 i = stop; i < left; ++i) cells_.word(i) = start[i];
    left = stop;
  }

  /// Steps past the meeting change nothing that matters. So these need no branch between them, and
  /// their loads overlap.
  __device__ void take_four_steps() {
    const Position at{launch_.last_leg.seed, slot_.run.pair, slot_.run.step};
    const auto moves = launch_.scan.template decode_four<Curand>(
        Curand::generate(at.seed, at.pair, at.step / 4), at);
    u32 taken = 0;
    for (u32 i = 0; i < 4; ++i) {
      taken += u32{cells_.unsettled != 0};
      take_step(rule(), moves[i], cells_,
                SpareWords<Curand>({at.seed, at.pair, at.step + i}, Purpose::More));
    }
    slot_.run.step += taken;
    steps_ += taken;
  }

  __device__ void take_steps(const Leg& leg) {
    const RandomScan& scan = launch_.scan;
    const Run& run = slot_.run;
    const u32 place = scan.place_in_block(run.step);
    const u32 count =
        low_half(std::min<u64>(leg.last_step - run.step, scan.steps_per_block() - place));

    Words words = Curand::generate(leg.seed, run.pair, scan.block_of(run.step));
    TAUMIX_NO_UNROLL
    for (u32 used = place * scan.words_per_step; used > 0; --used) words.take();
    u32 taken = 0;
    for (; taken < count && !has_met(leg); ++taken) {
      const Position at{leg.seed, run.pair, run.step + taken};
      take_step(rule(), scan.template decode<Curand>(words, at), cells_,
                SpareWords<Curand>(at, Purpose::More));
    }
    slot_.run.step += taken;
    steps_ += taken;
  }

  __device__ void close(const Leg& leg) {
    u32* observed = launch_.observed + u64{index_} * launch_.observations_per_run;
    const Outcome outcome =
        end_leg(rule(), leg, has_met(leg), slot_.run, cells_,
                static_cast<const R::Cell*>(launch_.start), {0, launch_.cell_count, 1}, observed);
    if (outcome == Outcome::GoesOn) return;
    log_run(launch_, slot_.run, outcome);
    if constexpr (Declares<R, Hook::observe>) {
      for (u32 i = 0; i < slot_.run.observations; ++i) {
        atomicAdd(&launch_.observations[u64{i} * launch_.bins + observed[i]], Counter{1});
      }
    }
    take_next_pair();
  }

  const Launch& launch_;
  u32 index_;
  u32 word_count_;
  Slot slot_{};
  LaneCells<R, Where == Storage::Shared ? warp_lanes : 1> cells_{};
  u32 steps_ = 0;
};

/// Blocks are whole warps. The sync brings a warp's lanes back together after every round.
template <Method R, Storage Where>
__global__ void __launch_bounds__(max_block_threads, 4)
    advance(const __grid_constant__ Launch launch) {
  Lane<R, Where> lane(launch, blockIdx.x * blockDim.x + threadIdx.x);
  const u32 start = cycles();
  for (u32 rounds_left = launch.rounds; rounds_left > 0;) {
    const u32 stop = rounds_left - std::min(rounds_left, u32{HasShortStep<R> ? 16U : 1U});
    TAUMIX_NO_UNROLL
    for (; rounds_left > stop; --rounds_left) {
      if (lane.busy()) lane.run_round();
      __syncwarp();
    }
    if (!__any_sync(all_lanes, lane.busy() && cycles() - start < longest_launch_cycles)) break;
  }
  lane.save();
}

}  // namespace taumix::gpu
