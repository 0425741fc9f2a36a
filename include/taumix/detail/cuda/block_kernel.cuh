// The kernel for large states: a block runs one pair, a window of consecutive steps at a time.
//
// Steps at vertices that are neither equal nor adjacent commute. So in each turn, every waiting
// step stamps its vertex, and those that find no earlier stamp around theirs are applied together.
// That gives exactly the sequential result. Stamps share a hashed table: a false conflict only
// makes a step wait, and the earliest step always goes. Where cells have room for claims, a step
// with no other beside it needs no stamp.
#pragma once

#include <cuda_runtime.h>

#include "taumix/detail/cuda/claimed_cells.cuh"
#include "taumix/detail/cuda/thread_kernel.cuh"

namespace taumix::gpu {

// NOLINTBEGIN(readability-implicit-bool-conversion): CUDA's votes take and give int

/// Hides where a value came from. The compiler would otherwise work it out again in a loop, or do
/// the work of a rare branch before it.
__device__ inline u32 opaque(u32 value) {
  asm volatile("" : "+r"(value));
  return value;
}

/// Every thread of the block holds the same copy of the slot. Claims need the state to be in shared
/// memory.
template <Local R, bool Claims>
class BlockRun {
 public:
  __device__ explicit BlockRun(const Launch& launch)
      : launch_(launch),
        run_(launch.slots[blockIdx.x].run),
        busy_(launch.slots[blockIdx.x].busy),
        broadcast_(*reinterpret_cast<WindowBroadcast*>(shared_memory)),
        state_(is_state_shared() ? reinterpret_cast<u64*>(&broadcast_ + 1) : saved_state()),
        moves_(reinterpret_cast<Move*>(shared_memory + launch.scratch_offset)),
        stamps_(reinterpret_cast<u32*>(moves_ + std::size_t{4} * blockDim.x)) {
    if (threadIdx.x == 0) broadcast_.steps = 0;
    for (u32 i = threadIdx.x; i < 2 * launch.stamp_count; i += blockDim.x) stamps_[i] = 0;
    if (busy_ && is_state_shared()) copy_state(state_, saved_state());
    if (!busy_) take_next_pair();
  }

  /// Stamps must not run out within a round.
  __device__ bool can_go_on() const { return busy_ && turn_ < most_turns - 8 * blockDim.x; }

  /// A round is the steps of one Philox block for each thread. A barrier must follow.
  __device__ void draw_round() {
    const RandomScan& scan = launch_.scan;
    const u32 own = threadIdx.x * scan.steps_per_block();
    const Position at{leg_of<R>(launch_, run_).seed, run_.pair, round_start() + own};
    Words words = Curand::generate(at.seed, at.pair, scan.block_of(at.step));
    if (scan.words_per_step == 1) {
      reinterpret_cast<FourMoves*>(moves_)[threadIdx.x] = {scan.decode_four<Curand>(words, at)};
    } else {
      TAUMIX_NO_UNROLL
      for (u32 i = 0; i < 2; ++i)
        moves_[own + i] = scan.decode<Curand>(words, {at.seed, at.pair, at.step + i});
    }
  }

  /// A leg may begin and end inside a round.
  __device__ void run_round() {
    const Leg leg = leg_of<R>(launch_, run_);
    const u64 start = round_start();
    const u32 begin = low_half(run_.step - start);
    u32 end = opaque(low_half(
        std::min<u64>(leg.last_step - start, u64{launch_.scan.steps_per_block()} * blockDim.x)));

    u32 after_unsettled = begin;
    const u32 turn_limit = turn_ + most_turns_in_a_round;
    TAUMIX_NO_UNROLL
    for (u32 window = 0; window < end; window += blockDim.x) {
      const u32 own = window + threadIdx.x;
      const Move move = reinterpret_cast<const AlignedMove*>(moves_)[own];
      run_in_order(move.a, own >= begin && own < end, [&](u32 v) {
        const auto all = cells();
        if (is_unsettled<R>(v, all[v])) after_unsettled = own + 1;
        take_step(rule(), {v, move.b}, all,
                  SpareWords<Curand>({leg.seed, run_.pair, start + own}, Purpose::More));
      });
      if (turn_ > turn_limit) end = std::min(end, window + blockDim.x);
    }

    // Meeting is absorbing, so a pair has met at the last step that found its cell unsettled.
    const bool has_met = (!TakesLegs<R> || leg.stops_on_meeting()) && !find_witness();
    if (has_met) end = largest(after_unsettled);
    if (threadIdx.x == 0) broadcast_.steps += low_half(start + end - run_.step);
    run_.step = start + end;
    if (has_met || run_.step == leg.last_step) close(leg, has_met);
  }

  __device__ void save() {
    __syncthreads();
    if (busy_ && is_state_shared()) copy_state(saved_state(), state_);
    if (threadIdx.x != 0) return;
    launch_.slots[blockIdx.x] = {.run = run_, .busy = busy_};
    atomicAdd(&launch_.counters->steps, Counter{broadcast_.steps});
  }

 private:
  using Cell = R::Cell;
  struct alignas(8) AlignedMove : Move {};
  struct alignas(16) FourMoves {
    std::array<Move, 4> moves;
  };
  /// On a dense graph steps go one by one, and a whole round could outlast the launch's deadline.
  static constexpr u32 most_turns_in_a_round = 128;
  static constexpr u32 most_turns = ~u32{0} / max_window;

  __device__ const R& rule() const { return *reinterpret_cast<const R*>(launch_.rule.data()); }
  __device__ bool is_state_shared() const { return Claims || launch_.keeps_state_shared; }
  __device__ CellArray<Cell> plain_cells() const {
    return {reinterpret_cast<Cell*>(state_), launch_.cell_count};
  }
  __device__ auto cells() const {
    if constexpr (Claims) return ClaimedCells<R>{plain_cells()};
    if constexpr (!Claims) return plain_cells();
  }
  __device__ u64 round_start() const { return run_.step - launch_.scan.place_in_block(run_.step); }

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
    const Slot slot = fresh_slot(launch_, broadcast_.ticket);
    run_ = slot.run;
    busy_ = slot.busy;
    if (busy_) copy_state(state_, static_cast<const u64*>(launch_.start));
  }

  /// The threads share the work of ending a leg.
  __device__ void close(const Leg& leg, bool has_met) {
    const auto all = plain_cells();
    const Outcome outcome =
        end_leg(rule(), leg, has_met, run_, all, static_cast<const Cell*>(launch_.start),
                {threadIdx.x, all.size, blockDim.x}, nullptr);
    if (outcome == Outcome::GoesOn) return;
    if (threadIdx.x == 0) log_run(launch_, run_, outcome);
    take_next_pair();
  }

  /// Gives every thread the largest of their values.
  __device__ u32 largest(u32 value) {
    __syncthreads();
    if (threadIdx.x == 0) broadcast_.largest = 0;
    __syncthreads();
    atomicMax(&broadcast_.largest, value);
    __syncthreads();
    return broadcast_.largest;
  }

  /// Says whether a cell is unsettled. The same one usually is for about a sweep.
  __device__ bool find_witness() {
    const auto all = plain_cells();
    if (is_unsettled<R>(witness_, all[witness_])) return true;
    u32 own = 0;
    for (u32 i = threadIdx.x; i < all.size; i += blockDim.x) {
      if (is_unsettled<R>(i, all[i])) own = i;
    }
    witness_ = largest(own);
    return is_unsettled<R>(witness_, all[witness_]);
  }

  /// Odd and even turns have a table each, so that one barrier a turn is enough.
  __device__ u32& stamp_at(u32 turn, u32 v) const {
    return stamps_[turn % 2 * launch_.stamp_count + (v & (launch_.stamp_count - 1))];
  }

  __device__ bool is_earliest(u32 v) const {
    const u32 stamp = stamp_in(turn_);
    const auto& graph = rule().neighborhoods();
    if constexpr (std::decay_t<decltype(graph)>::degree_limit <= short_step_degree) {
      u32 earliest = stamp_at(turn_, v);
      for_each_neighbor(graph, v,
                        [&](u32 w) { earliest = std::max(earliest, stamp_at(turn_, w)); });
      return earliest == stamp;
    } else {
      // The whole block waits while a hub is searched, so the first earlier step ends that.
      if (stamp_at(turn_, v) != stamp) return false;
      for (const u32 w : graph.neighbors(v)) {  // NOLINT(readability-use-anyofallof): on a device
        if (stamp_at(turn_, w) > stamp) return false;
      }
      return true;
    }
  }

  /// Later turns and earlier steps have the larger stamps, so none need ever be cleared.
  __device__ static u32 stamp_in(u32 turn) {
    return turn * max_window + (max_window - 1 - threadIdx.x);
  }
  __device__ void ask_for_next_turn(u32 v) const {
    atomicMax(&stamp_at(turn_ + 1, v), stamp_in(turn_ + 1));
  }

  /// Takes each thread's step at its vertex v, as if the threads went one after the other.
  __device__ void run_in_order(u32 v, u32 waits, const auto& step) {
    if constexpr (Claims) {
      if (waits) cells().claim(v);
      __syncthreads();
      v = opaque(v);
      if (waits && cells().is_alone(rule().neighborhoods(), v)) {
        step(v);
        waits = 0;
      }
    }
    if (waits) ask_for_next_turn(v);
    while (__syncthreads_or(waits != 0)) {
      ++turn_;
      if (!waits) continue;
      if constexpr (Claims) v = opaque(v);
      if (is_earliest(v)) {
        step(v);
        waits = 0;
      } else {
        ask_for_next_turn(v);
      }
    }
  }

  const Launch& launch_;
  Run run_;
  bool busy_;
  WindowBroadcast& broadcast_;
  u64* state_;
  Move* moves_;
  u32* stamps_;
  u32 turn_ = 0;
  u32 witness_ = 0;
};

/// Every branch around a barrier is the same for all threads of the block. Told to fit two
/// full blocks on a multiprocessor, the compiler would spill registers.
template <Local R, bool Claims>
__global__ void __launch_bounds__(max_window, 1)
    advance_in_windows(const __grid_constant__ Launch launch) {
  BlockRun<R, Claims> run(launch);
  const u32 start = cycles();
  for (u32 round = 0; round < launch.rounds && run.can_go_on(); ++round) {
    run.draw_round();
    if (!__syncthreads_or(round == 0 || cycles() - start < longest_launch_cycles)) break;
    run.run_round();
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
      if constexpr (Local<R>) compiled.block = advance_in_windows<R, false>;
      if constexpr (Declares<R, Hook::spare_bits>)
        compiled.block_with_claims = advance_in_windows<R, true>;
    }
    return compiled;
  }
};

}  // namespace taumix::gpu
