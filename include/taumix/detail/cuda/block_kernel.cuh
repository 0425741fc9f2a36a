// The kernel for large states: a block runs one pair, a window of consecutive steps at a time.
//
// Steps at vertices that are neither equal nor adjacent commute. So in each round, every waiting
// step stamps its vertex, and those that find no earlier stamp around theirs are applied together.
// That gives exactly the sequential result. Stamps share a hashed table: a false conflict only
// makes a step wait, and the earliest step always goes.
#pragma once

#include <cuda_runtime.h>

#include "taumix/detail/cuda/thread_kernel.cuh"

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
    const RandomScan& scan = launch_.scan;
    const Leg leg = leg_of<R>(launch_, slot_.run);
    reinterpret_cast<Words*>(words_)[threadIdx.x] =
        Curand::generate(leg.seed, slot_.run.pair, scan.block_of(slot_.run.step) + threadIdx.x);
    __syncthreads();
    const u64 first_step = slot_.run.step - scan.place_in_block(slot_.run.step);
    for (u32 window = 0; window < scan.steps_per_block() && !is_over(leg); ++window) {
      const u32 passed = window * blockDim.x;
      const u32* own = &words_[scan.words_per_step * (passed + threadIdx.x)];
      run_window(leg, first_step + passed, {own[0], own[scan.words_per_step - 1], 0, 0});
    }
    if (is_over(leg)) close(leg);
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
  __device__ CellArray<typename R::Cell> cells() const {
    return {reinterpret_cast<R::Cell*>(state_), launch_.cell_count};
  }
  __device__ bool has_met(const Leg& leg) const {
    return slot_.unsettled == 0 && (!TakesLegs<R> || leg.stops_on_meeting());
  }
  __device__ bool is_over(const Leg& leg) const {
    return has_met(leg) || slot_.run.step == leg.last_step;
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

  /// The threads share the work of ending a leg, and then count the unsettled cells afresh.
  __device__ void close(const Leg& leg) {
    const auto all = cells();
    const Outcome outcome = end_leg(rule(), leg, has_met(leg), slot_.run, all,
                                    static_cast<const R::Cell*>(launch_.start),
                                    {threadIdx.x, all.size, blockDim.x}, nullptr);
    if (outcome != Outcome::GoesOn) {
      if (threadIdx.x == 0) log_run(launch_, slot_.run, outcome);
      take_next_pair();
      return;
    }
    slot_.unsettled = 0;
    for (u32 first = 0; first < all.size; first += blockDim.x) {
      const u32 i = first + threadIdx.x;
      slot_.unsettled += __syncthreads_count(i < all.size && is_unsettled<R>(i, all[i]));
    }
  }

  __device__ bool is_earliest(u32 v, u32 stamp) const {
    const auto& graph = rule().neighborhoods();
    if constexpr (ViewOf<R>::degree_limit <= short_step_degree) {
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

  /// A leg may begin and end inside a window.
  __device__ void run_window(const Leg& leg, u64 first_step, Words words) {
    const Position at{leg.seed, slot_.run.pair, first_step + threadIdx.x};
    const Move move = launch_.scan.template decode<Curand>(words, at);
    const auto all = cells();
    bool waits = at.step >= slot_.run.step && at.step < leg.last_step;
    bool was_settled = false;
    bool is_settled = false;
    do {
      // Later rounds and earlier steps have the larger stamps, so none need ever be cleared.
      const u32 stamp = ++stamp_round_ * max_window + (max_window - 1 - threadIdx.x);
      if (waits) atomicMax(&stamp_at(move.a), stamp);
      __syncthreads();
      if (waits && is_earliest(move.a, stamp)) {
        was_settled = !is_unsettled<R>(move.a, all[move.a]);
        take_step(rule(), move, all, SpareWords<Curand>(at, Purpose::More));
        is_settled = !is_unsettled<R>(move.a, all[move.a]);
        waits = false;
      }
    } while (__syncthreads_or(waits));

    const bool settles = is_settled && !was_settled;
    slot_.unsettled += __syncthreads_count(was_settled && !is_settled);
    slot_.unsettled -= __syncthreads_count(settles);
    const u64 reached = has_met(leg) ? first_step + steps_up_to_last(settles)
                                     : std::min<u64>(first_step + blockDim.x, leg.last_step);
    steps_ += reached - slot_.run.step;
    slot_.run.step = reached;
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

template <class R>
concept IsForCpusAlone = Local<R> && std::is_same_v<ViewOf<R>, WideAdjacency>;

struct CpuAndGpu {
  template <Method R>
  static Kernels kernels() {
    static_assert(sizeof(R) <= max_rule_bytes, "keep large tables in Memory, not in the rule");
    Kernels compiled;
    if constexpr (!IsForCpusAlone<R>) {
      compiled = {advance<R, Storage::Shared>, advance<R, Storage::Global>};
      if constexpr (Local<R>) compiled.block = advance_in_windows<R>;
    }
    return compiled;
  }
};

}  // namespace taumix::gpu
