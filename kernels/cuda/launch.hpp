// What the host and the kernel agree on.
#pragma once

#include <array>
#include <cstddef>

#include "kernels/pair_queue.hpp"
#include "taumix/portable.hpp"
#include "taumix/random/decoder.hpp"

namespace taumix::gpu {

inline constexpr u32 warp_lanes = 32;
inline constexpr u32 max_block_threads = 256;
inline constexpr u32 max_window = 1024;
inline constexpr std::size_t max_rule_bytes = 256;

/// What a thread keeps between launches, besides its cells. All zeros is an idle slot.
struct Slot {
  u64 pair, step;
  u32 unsettled;
  u32 words_to_reset;  // of the start state; stepping begins at 0
  u32 tests_done;
  bool busy;
  bool leading;  // the first copy is running alone
};

/// What one thread of a block tells the others. Words, stamps and perhaps the state follow it.
struct alignas(16) WindowBroadcast {
  u64 ticket;
  u32 steps;
};

/// The type that atomicAdd takes.
using Counter = unsigned long long;

struct Counters {
  Counter claimed;        // tickets, with some past the last
  Counter met, censored;  // entries of the log
  Counter steps;
};

struct Launch {
  alignas(16) std::array<std::byte, max_rule_bytes> rule;
  Decoder decoder;
  u64 seed, max_steps;
  u64 lag_seed, lag;
  Tickets tickets;
  u32 rounds;       // the budget, in Philox blocks for each thread
  u32 stamp_count;  // a power of 2
  bool keeps_state_shared;

  const void* start;
  u64 state_bytes;
  u32 cell_count, unsettled_at_start;

  const u64* test_times;
  u32 test_count, bins;
  u32* observed;          // by each slot's pair at each test time; counted once the pair is over
  Counter* observations;  // null if the job has none

  u32 slot_count;
  Slot* slots;
  void* states;  // slot after slot
  u64* log;      // meeting times from the front, and the numbers of censored pairs from the back
  u64 log_size;
  Counters* counters;
};

}  // namespace taumix::gpu
