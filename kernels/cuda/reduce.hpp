#pragma once

#include "taumix/portable.hpp"
#include "taumix/sample.hpp"

namespace taumix::gpu {

/// The device memory that a pair needs at most: its time, the sort's copy and the reduced arrays.
inline constexpr u64 reduction_bytes_per_pair = 5 * sizeof(u64);

/// Reduces the batch's meeting times, in device memory, to its survival curve. Reorders them.
Sample reduce_times(u64* times, PairRange batch);

}  // namespace taumix::gpu
