// The sets of states that several chains share.
#pragma once

#include <functional>
#include <string>

#include "taumix/detail/chain.hpp"

namespace taumix {

StateSpace bit_vectors(u32 length);
/// A state is one number below `count`. The chain must add `far_from`.
StateSpace numbered_states(u32 count);
/// A state lists the cards from the top down.
StateSpace decks(u32 cards);
/// A state has a 1 for each vertex in the set. These two refer to the graph.
StateSpace independent_sets(const Graph& graph);
StateSpace independent_sets(const Graph& graph, u32 size);
StateSpace proper_colorings(const Graph& graph, u32 colors);

}  // namespace taumix
