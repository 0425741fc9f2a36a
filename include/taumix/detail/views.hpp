// Builds the views of a graph that rules hold, and picks the fastest.
#pragma once

#include <utility>
#include <vector>

#include "taumix/detail/graph.hpp"
#include "taumix/detail/memory.hpp"
#include "taumix/rule/adjacency.hpp"

namespace taumix {

/// Returns the chunks of a PaddedAdjacency, and where each vertex's second one is.
std::pair<std::vector<u32>, std::vector<u32>> padded_rows(const Graph& graph, u32 width);

bool prefers_wide_chunks(const Graph& graph);

/// Calls `use` with a regular view of `graph` if there is one, and else `otherwise`. Every view is
/// a further kernel to compile, so this is for the most used methods.
auto with_regular_adjacency(const Graph& graph, Memory& memory, auto use, auto otherwise) {
  const u32 degree = graph.is_regular() ? graph.max_degree() : 0;
  if (degree == 3) return use(RegularAdjacency<3>(graph, memory));
  if (degree == 4) return use(RegularAdjacency<4>(graph, memory));
  if (degree == 6) return use(RegularAdjacency<6>(graph, memory));
  return otherwise();
}

/// The same with a padded view for any other graph.
auto with_fastest_adjacency(const Graph& graph, Memory& memory, auto use) {
  return with_regular_adjacency(graph, memory, use, [&] {
    return memory.backend() == Backend::Cpu && prefers_wide_chunks(graph)
               ? use(WideAdjacency(graph, memory))
               : use(AnyAdjacency(graph, memory));
  });
}

}  // namespace taumix
