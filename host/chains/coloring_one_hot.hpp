// Keeps the one-hot form of the identity coupling, which is for CPUs alone, away from nvcc.
#pragma once

#include "taumix/detail/chain.hpp"

namespace taumix::coloring {

inline constexpr u32 max_one_hot_colors = 32;

Program one_hot_identity(const Graph& graph, u32 colors, Memory& host);

}  // namespace taumix::coloring
