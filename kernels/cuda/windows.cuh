// The kernel for large states: a block runs one pair, a window of consecutive steps at a time.
//
// Steps at vertices that are neither equal nor adjacent commute. So in each round, every waiting
// step stamps its vertex, and those that find no earlier stamp around theirs are applied together.
// That gives exactly the sequential result. Stamps share a hashed table: a false conflict only
// makes a step wait, and the earliest step always goes.
#pragma once

#include <cuda_runtime.h>

#include "kernels/cuda/advance.cuh"
#include "taumix/adjacency.hpp"

namespace taumix::gpu {

// NOLINTBEGIN(readability-implicit-bool-conversion): CUDA's votes take and give int

/// Every thread of the block holds the same copy of the slot.
template <Local R>
class BlockRun {
 public:
  __device__ explicit BlockRun(const Launch& launch)
      : launch_(launch),
        slot_(launch.slots[blockIdx.x]),
        broadcast_(*reinterpret_cast<WindowBroadcast*>(shared_memory)),
        words_(reinterpret_cast<u32*>(&broadcast_ + 1)),
        stamps_(words_ + std::size_t{4} * blockDim.x),
        state_(launch.keeps_state_shared ? reinterpret_cast<u64*>(stamps_ + launch.stamp_count)
                                         : saved_state()) {
    for (u32 i = threadIdx.x; i < launch.stamp_count; i += blockDim.x) stamps_[i] = 0;
    if (slot_.busy && launch.keeps_state_shared) copy_state(state_, saved_state());
    if (!slot_.busy) take_next_pair();
  }

  /// Stamps must not run out within a round.
  __device__ bool can_go_on() const {
    return slot_.busy && stamp_round_ < most_stamp_rounds - 4 * blockDim.x;
  }

  /// A round is the steps of one Philox block for each thread.
  __device__ void run_round() {
    const u32 words_per_step = launch_.decoder.words_per_step;
    reinterpret_cast<Words*>(words_)[threadIdx.x] =
        Curand::generate(launch_.seed, slot_.pair, slot_.step * words_per_step / 4 + threadIdx.x);
    __syncthreads();
    for (u32 first = 0; first < 4 * blockDim.x && !is_over();
         first += words_per_step * blockDim.x) {
      const u32* own = &words_[first + words_per_step * threadIdx.x];
      run_window({own[0], own[words_per_step - 1], 0, 0});
    }
    if (!is_over()) return;
    if (threadIdx.x == 0) log_pair(launch_, slot_.pair, slot_.step, slot_.unsettled == 0);
    take_next_pair();
  }

  __device__ void save() {
    __syncthreads();
    if (slot_.busy && launch_.keeps_state_shared) copy_state(saved_state(), state_);
    if (threadIdx.x != 0) return;
    launch_.slots[blockIdx.x] = slot_;
    atomicAdd(&launch_.counters->steps, Counter{steps_});
  }

 private:
  static constexpr u32 most_stamp_rounds = ~u32{0} / max_window;

  __device__ const R& rule() const { return *reinterpret_cast<const R*>(launch_.rule.data()); }
  __device__ bool is_over() const {
    return slot_.unsettled == 0 || slot_.step == launch_.max_steps;
  }
  __device__ u32& stamp_at(u32 v) const { return stamps_[v & (launch_.stamp_count - 1)]; }

  __device__ u64* saved_state() const {
    return static_cast<u64*>(launch_.states) + blockIdx.x * (launch_.state_bytes / sizeof(u64));
  }

  __device__ void copy_state(u64* to, const u64* from) const {
    for (u64 i = threadIdx.x; i < launch_.state_bytes / sizeof(u64); i += blockDim.x)
      to[i] = from[i];
  }

  __device__ void take_next_pair() {
    if (threadIdx.x == 0) broadcast_.ticket = atomicAdd(&launch_.counters->claimed, Counter{1});
    __syncthreads();
    slot_ = fresh_slot(launch_, broadcast_.ticket);
    if (slot_.busy) copy_state(state_, static_cast<const u64*>(launch_.start));
  }

  __device__ bool is_earliest(u32 v, u32 stamp) const {
    const auto& graph = rule().neighborhoods();
    if constexpr (std::decay_t<decltype(graph)>::degree_limit <= 6) {
      u32 earliest = stamp_at(v);
      for_each_neighbor(graph, v, [&](u32 w) { earliest = std::max(earliest, stamp_at(w)); });
      return earliest == stamp;
    } else {
      // The whole block waits while a hub is searched, so the first earlier step ends that.
      if (stamp_at(v) != stamp) return false;
      for (const u32 w : graph.neighbors(v)) {  // NOLINT(readability-use-anyofallof): on a device
        if (stamp_at(w) > stamp) return false;
      }
      return true;
    }
  }

  __device__ void run_window(Words words) {
    const Position at{launch_.seed, slot_.pair, slot_.step + threadIdx.x};
    const Move move = launch_.decoder.template decode<Curand>(words, at);
    const CellArray cells{reinterpret_cast<typename R::Cell*>(state_)};
    bool waits = at.step < launch_.max_steps;
    bool was_settled = false;
    bool is_settled = false;
    do {
      // Later rounds and earlier steps have the larger stamps, so none need ever be cleared.
      const u32 stamp = ++stamp_round_ * max_window + (max_window - 1 - threadIdx.x);
      if (waits) atomicMax(&stamp_at(move.a), stamp);
      __syncthreads();
      if (waits && is_earliest(move.a, stamp)) {
        was_settled = !is_unsettled<R>(move.a, cells[move.a]);
        take_step(rule(), move, cells, SpareWords<Curand>(at, Purpose::More));
        is_settled = !is_unsettled<R>(move.a, cells[move.a]);
        waits = false;
      }
    } while (__syncthreads_or(waits));

    const bool settles = is_settled && !was_settled;
    slot_.unsettled += __syncthreads_count(was_settled && !is_settled);
    slot_.unsettled -= __syncthreads_count(settles);
    const u64 taken = slot_.unsettled == 0
                          ? steps_up_to_last(settles)
                          : std::min<u64>(blockDim.x, launch_.max_steps - slot_.step);
    slot_.step += taken;
    steps_ += taken;
  }

  /// Meeting is absorbing, so the pair met at the window's last step that settled a cell.
  __device__ u32 steps_up_to_last(bool settles) {
    if (threadIdx.x == 0) broadcast_.steps = 0;
    __syncthreads();
    if (settles) atomicMax(&broadcast_.steps, threadIdx.x + 1);
    __syncthreads();
    return broadcast_.steps;
  }

  const Launch& launch_;
  Slot slot_;
  WindowBroadcast& broadcast_;
  u32* words_;
  u32* stamps_;
  u64* state_;
  u32 stamp_round_ = 0;
  u64 steps_ = 0;
};

/// Every branch around a barrier is the same for all threads of the block. Told to fit two
/// full blocks on a multiprocessor, the compiler would spill registers.
template <Local R>
__global__ void __launch_bounds__(max_window, 1)
    advance_in_windows(const __grid_constant__ Launch launch) {
  BlockRun<R> run(launch);
  const auto deadline = clock64() + longest_launch_cycles;
  for (u32 round = 0; round < launch.rounds && run.can_go_on(); ++round) {
    run.run_round();
    if (!__syncthreads_or(clock64() < deadline)) break;
  }
  run.save();
}
// NOLINTEND(readability-implicit-bool-conversion)

}  // namespace taumix::gpu
