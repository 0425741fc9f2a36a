// The views of a Graph that rules hold.
#pragma once

#include <cstddef>

#include "taumix/graph.hpp"
#include "taumix/memory.hpp"
#include "taumix/portable.hpp"

namespace taumix {

struct Neighbors {
  const u32* first;
  u32 count;

  TAUMIX_HD const u32* begin() const { return first; }
  TAUMIX_HD const u32* end() const { return first + count; }
};

/// Any graph.
struct Adjacency {
  static constexpr u32 degree_limit = ~u32{0};
  u32 vertices, min_degree, max_degree;
  const u32* offsets;
  const u32* table;

  Adjacency(const Graph& graph, Memory& memory)
      : vertices(graph.vertex_count()),
        min_degree(graph.min_degree()),
        max_degree(graph.max_degree()),
        offsets(memory.place(graph.offsets())),
        table(memory.place(graph.neighbor_table())) {}

  TAUMIX_HD u32 degree(u32 v) const { return offsets[v + 1] - offsets[v]; }
  TAUMIX_HD Neighbors neighbors(u32 v) const { return {table + offsets[v], degree(v)}; }
};

/// A regular graph whose degree is known when compiling, so that loops over neighbors unroll.
template <u32 Degree>
struct RegularAdjacency {
  static constexpr u32 degree_limit = Degree;
  static constexpr u32 min_degree = Degree;
  static constexpr u32 max_degree = Degree;
  u32 vertices;
  const u32* table;

  RegularAdjacency(const Graph& graph, Memory& memory)
      : vertices(graph.vertex_count()), table(memory.place(graph.neighbor_table())) {}

  TAUMIX_HD static u32 degree(u32 /*v*/) { return Degree; }
  TAUMIX_HD Neighbors neighbors(u32 v) const { return {table + std::size_t{v} * Degree, Degree}; }
};

/// Calls `use` with the fastest view of `graph`. Every view is a further kernel to compile, so
/// this is for the most used methods.
auto with_fastest_adjacency(const Graph& graph, Memory& memory, auto use) {
  switch (graph.is_regular() ? graph.max_degree() : 0) {
    case 3:
      return use(RegularAdjacency<3>(graph, memory));
    case 4:
      return use(RegularAdjacency<4>(graph, memory));
    case 6:
      return use(RegularAdjacency<6>(graph, memory));
    default:
      return use(Adjacency(graph, memory));
  }
}

/// The bitwise OR of the cells next to v.
TAUMIX_HD auto union_around(const auto& graph, u32 v, const auto& cells) {
  decltype(+cells[v]) bits = 0;
  for (const u32 w : graph.neighbors(v)) bits |= cells[w];
  return bits;
}

/// The sum of the cells next to v.
TAUMIX_HD u32 sum_around(const auto& graph, u32 v, const auto& cells) {
  u32 sum = 0;
  for (const u32 w : graph.neighbors(v)) sum += cells[w];
  return sum;
}

}  // namespace taumix
