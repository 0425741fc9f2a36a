#pragma once

#include <optional>
#include <vector>

#include "taumix/detail/chain.hpp"

namespace taumix {

/// Lists the independent sets of that size in ascending order, as StateSpace::all does.
std::optional<std::vector<State>> independent_sets_of_size(const Graph& graph, u32 size, u32 limit);

}  // namespace taumix
