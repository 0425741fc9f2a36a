// What the host and the kernels agree on.
#pragma once

#include <cstddef>

#include "taumix/rule/protocol.hpp"
#include "taumix/rule/random_scan.hpp"

namespace taumix {

/// Consecutive tickets for consecutive pairs.
struct Stretch {
  u64 first_ticket, first_pair;
};

/// The pairs that an executor has been dealt. Slots claim them by a ticket that counts from 0.
struct Tickets {
  const Stretch* stretches;
  u64 stretch_count;
  u64 count;

  TAUMIX_HD u64 pair_of(u64 ticket) const {
    TAUMIX_EXPECT(ticket < count);
    const Stretch* stretch = stretches;
    for (u64 span = stretch_count; span > 1; span -= span / 2) {
      if (stretch[span / 2].first_ticket <= ticket) stretch += span / 2;
    }
    return stretch->first_pair + (ticket - stretch->first_ticket);
  }
};

namespace gpu {

inline constexpr u32 warp_lanes = 32;
inline constexpr u32 max_block_threads = 256;
inline constexpr u32 max_window = 1024;
inline constexpr std::size_t max_rule_bytes = 256;

/// What a thread keeps between launches, besides its cells. All zeros is an idle slot.
struct Slot {
  Run run;
  u32 unsettled;       // only the thread kernel counts
  u32 words_to_reset;  // of the start state; stepping begins at 0
  bool busy;
};

/// What one thread of a block tells the others. The state may follow it.
struct alignas(16) WindowBroadcast {
  u64 ticket;
  u32 largest;
  u32 steps;  // of this launch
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
  RandomScan scan;
  const Leg* legs;
  u32 last_leg_number;
  Leg last_leg;  // again, since most steps are in it and a kernel reads its arguments for free
  Tickets tickets;
  u32 rounds;          // the budget, in Philox blocks for each thread
  u32 stamp_count;     // a power of 2
  u32 scratch_offset;  // of the moves and the stamps in shared memory, in units of 16 bytes
  bool keeps_state_shared;

  const void* start;
  u64 state_bytes;
  u32 cell_count, unsettled_at_start;

  u32 observations_per_run, bins;
  u32* observed;          // by each slot's run; counted once the run is over
  Counter* observations;  // null if the job has none

  u32 slot_count;
  Slot* slots;
  void* states;  // slot after slot
  u64* log;      // meeting times from the front, and the numbers of censored pairs from the back
  u64 log_size;
  Counters* counters;
};

using Kernel = void (*)(Launch);

struct Kernels {
  Kernel thread_in_shared_memory = nullptr, thread_in_global_memory = nullptr;
  Kernel block = nullptr;              // for Local methods
  Kernel block_with_claims = nullptr;  // for those with spare bits
};

}  // namespace gpu
}  // namespace taumix
