#pragma once

#include <span>
#include <vector>

#include "taumix/detail/sample.hpp"
#include "taumix/rule/portable.hpp"

namespace taumix::gpu {

/// The device memory that a pair needs at most: its time, the sort's copy and the reduced arrays.
inline constexpr u64 reduction_bytes_per_pair = 5 * sizeof(u64);

/// The survival curve of that many pairs, from the times of those that met. The times are in device
/// memory, and are reordered.
std::vector<SurvivalPoint> reduce_times(std::span<u64> times, u64 pairs);

/// The set of the pairs' numbers, which are in device memory, and are overwritten.
PairSet reduce_pairs(std::span<u64> numbers);

}  // namespace taumix::gpu
