// The baseline: what a capable researcher would write without taumix.
#pragma once

#include <cstdint>
#include <vector>

namespace plain {

using Neighbors = std::vector<std::vector<int>>;

/// The identity coupling of Metropolis colorings. Returns the steps of all pairs together.
std::uint64_t couple_colorings(const Neighbors& graph, int colors, const std::vector<int>& from,
                               const std::vector<int>& to, int pairs, unsigned seed);

/// All plus against all minus under heat-bath dynamics, likewise.
std::uint64_t couple_ising(const Neighbors& graph, double beta, int pairs, unsigned seed);

}  // namespace plain
