#include "taumix/adjacency.hpp"

namespace taumix {

Padding best_padding(const Graph& graph, u32 width) {
  // A loop of unforeseen length ends in a mispredicted branch, which is worth this many idle reads.
  constexpr u64 surprise = 32;
  const auto chunks_for = [&](u32 degree) { return std::max((degree + width - 1) / width, 1U); };

  std::vector<u32> vertices_with(chunks_for(graph.max_degree()) + 1);
  u64 reads = 0;
  for (u32 v = 0; v < graph.vertex_count(); ++v) {
    ++vertices_with[chunks_for(graph.degree(v))];
    reads += u64{chunks_for(graph.degree(v))} * width;
  }

  Padding best{1, ~u64{0}};
  u64 longer = graph.vertex_count();
  for (u32 chunks = 1; chunks < vertices_with.size(); ++chunks) {
    longer -= vertices_with[chunks];
    if (reads + surprise * longer < best.cost) best = {chunks, reads + surprise * longer};
    reads += (graph.vertex_count() - longer) * width;
  }
  return best;
}

}  // namespace taumix
