#include "taumix/detail/views.hpp"

#include "taumix/detail/huge_pages.hpp"

namespace taumix {

namespace {

/// The number of chunks to which every vertex's are filled up, so that reading all costs least.
struct Padding {
  u32 chunks = 1;
  u64 cost = 0;  // in reads
};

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

}  // namespace

/// A read from a wide chunk was measured at 7/8 of one from a narrow chunk.
bool prefers_wide_chunks(const Graph& graph) {
  return best_padding(graph, 4).cost >= best_padding(graph, 8).cost * 7 / 8;
}

std::pair<std::vector<u32>, std::vector<u32>> padded_rows(const Graph& graph, u32 width) {
  const u32 vertices = graph.vertex_count();
  const u32 least_chunks = best_padding(graph, width).chunks;
  std::vector<u32> seconds;
  reserve_in_huge_pages(seconds, vertices + 1);
  seconds.push_back(vertices);
  for (u32 v = 0; v < vertices; ++v) {
    const u32 own_chunks = std::max((graph.degree(v) + width - 1) / width, least_chunks);
    seconds.push_back(seconds[v] + own_chunks - 1);
  }

  std::vector<u32> table;
  reserve_in_huge_pages(table, u64{seconds.back()} * width);
  table.resize(u64{seconds.back()} * width, vertices);
  for (u32 v = 0; v < vertices; ++v) {
    for (u64 i = 0; const u32 w : graph.neighbors(v)) {
      table[i < width ? u64{v} * width + i : (seconds[v] - u64{1}) * width + i] = w;
      ++i;
    }
  }
  return {std::move(table), std::move(seconds)};
}

}  // namespace taumix
