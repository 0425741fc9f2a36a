// The kernel: each thread runs one pair, and takes the next when that one is over.
#pragma once

#include <cuda_runtime.h>

#include <algorithm>
#include <type_traits>

#include "kernels/cuda/curand.cuh"
#include "kernels/cuda/lane_cells.cuh"
#include "kernels/cuda/launch.hpp"
#include "taumix/identity.hpp"
#include "taumix/rule.hpp"

namespace taumix::gpu {

enum class Storage : u8 { Shared, Global };

extern __shared__ Words shared_memory[];  // NOLINT(modernize-avoid-c-arrays): CUDA's own syntax

inline constexpr u32 all_lanes = ~u32{0};

/// A large start state is copied over several rounds, so that it cannot prolong a launch.
inline constexpr u32 reset_words_per_round = 64;

/// About a tenth of a second. The host's budget cannot foresee a change from cheap to dear steps.
inline constexpr long long longest_launch_cycles = 200'000'000;

__device__ inline Slot fresh_slot(const Launch& launch, u64 ticket) {
  return {.pair = launch.tickets.pair_of(ticket),
          .step = 0,
          .unsettled = launch.unsettled_at_start,
          .words_to_reset = 0,
          .tests_done = 0,
          .busy = ticket < launch.tickets.count,
          .leading = launch.lag > 0};
}

__device__ inline void log_pair(const Launch& launch, u64 pair, u64 step, bool met) {
  if (met) {
    launch.log[atomicAdd(&launch.counters->met, Counter{1})] = step;
  } else {
    launch.log[launch.log_size - 1 - atomicAdd(&launch.counters->censored, Counter{1})] = pair;
  }
}

/// Such a step costs less than the branches around it, and is worth compiling five times.
template <class R>
inline constexpr bool has_short_step = requires(const R rule) {
  requires Local<R> && !requires { R::has_long_step; };
  requires std::decay_t<decltype(rule.neighborhoods())>::degree_limit <= 6;
};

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
    if constexpr (has_short_step<R>) {
      if (!leading() && launch_.decoder.words_per_step == 1 &&
          launch_.max_steps - slot_.step >= 4) {
        take_four_steps();
      } else {
        take_steps();
      }
    } else {
      take_steps();
    }
    if constexpr (TwoCopies<R>) {
      if (slot_.leading && slot_.step == launch_.lag) end_lead();
    }
    if (!leading() && (cells_.unsettled == 0 || slot_.step == launch_.max_steps)) {
      record_pair();
      take_next_pair();
    }
  }

  __device__ void save() {
    if (index_ >= launch_.slot_count) return;
    if constexpr (Where == Storage::Shared) {
      for (u32 i = 0; slot_.busy && i < word_count_; ++i) saved_words()[i] = cells_.word(i);
    }
    slot_.unsettled = cells_.unsettled;
    launch_.slots[index_] = slot_;
    atomicAdd(&launch_.counters->steps, Counter{steps_});
  }

 private:
  using CellWord = Word<typename R::Cell>;

  __device__ const R& rule() const { return *reinterpret_cast<const R*>(launch_.rule.data()); }
  __device__ bool leading() const { return TwoCopies<R> && slot_.leading; }

  __device__ CellWord* saved_words() const {
    return static_cast<CellWord*>(launch_.states) + u64{index_} * word_count_;
  }

  __device__ u32* observed() const { return launch_.observed + u64{index_} * launch_.test_count; }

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
    const Position at{launch_.seed, slot_.pair, slot_.step};
    const auto moves = launch_.decoder.template decode_four<Curand>(
        Curand::generate(at.seed, at.pair, at.step / 4), at);
    u32 taken = 0;
    for (u32 i = 0; i < 4; ++i) {
      taken += u32{cells_.unsettled != 0};
      take_step(rule(), moves[i], cells_,
                SpareWords<Curand>({at.seed, at.pair, at.step + i}, Purpose::More));
    }
    slot_.step += taken;
    steps_ += taken;
  }

  __device__ void take_steps() {
    const u32 block_shift = 3 - launch_.decoder.words_per_step;  // log2 of the steps in a block
    const u64 steps_left = (leading() ? launch_.lag : launch_.max_steps) - slot_.step;
    const u32 count = steps_left < (1U << block_shift) ? low_half(steps_left) : 1U << block_shift;
    const u64 seed = leading() ? launch_.lag_seed : launch_.seed;

    Words words = Curand::generate(seed, slot_.pair, slot_.step >> block_shift);
    u32 taken = 0;
    for (; taken < count && (cells_.unsettled != 0 || leading()); ++taken) {
      const Position at{seed, slot_.pair, slot_.step + taken};
      if constexpr (HasStatistic<R>) {
        if (at.step == launch_.test_times[slot_.tests_done]) {
          observed()[slot_.tests_done++] = rule().statistic(cells_, at.step);
        }
      }
      const Move move = launch_.decoder.template decode<Curand>(words, at);
      take_step(rule(), move, cells_, SpareWords<Curand>(at, Purpose::More));
    }
    slot_.step += taken;
    steps_ += taken;
  }

  __device__ void end_lead() {
    restart_y(rule(), cells_, static_cast<const R::Cell*>(launch_.start), launch_.cell_count);
    slot_.leading = false;
    slot_.step = 0;
  }

  __device__ void record_pair() {
    const bool met = cells_.unsettled == 0;
    log_pair(launch_, slot_.pair, slot_.step, met);
    if constexpr (HasStatistic<R>) {
      for (u32 i = 0; i < slot_.tests_done; ++i) observe(u64{i} * launch_.bins + observed()[i]);
    }
    if constexpr (HasMeetingState<R>) {
      if (met && slot_.step > 0 && launch_.bins > 0) observe(rule().meeting_state(cells_));
    }
  }

  __device__ void observe(u64 bin) const { atomicAdd(&launch_.observations[bin], Counter{1}); }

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
  const auto deadline = clock64() + longest_launch_cycles;
  for (u32 rounds_left = launch.rounds; rounds_left > 0;) {
    const u32 stop = rounds_left - std::min(rounds_left, u32{has_short_step<R> ? 16U : 1U});
    TAUMIX_NO_UNROLL
    for (; rounds_left > stop; --rounds_left) {
      if (lane.busy()) lane.run_round();
      __syncwarp();
    }
    if (!__any_sync(all_lanes, lane.busy() && clock64() < deadline)) break;
  }
  lane.save();
}

}  // namespace taumix::gpu
