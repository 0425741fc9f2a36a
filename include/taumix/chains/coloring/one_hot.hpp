#pragma once

#include <cstddef>
#include <vector>

#include "taumix/adjacency.hpp"
#include "taumix/rule.hpp"

namespace taumix::coloring {

/// The identity coupling of Metropolis colorings, packed for CPUs. Each half of a cell is one
/// copy's color as a single bit, so one OR a neighbor finds the blocked colors of both. A test
/// holds it equal to Identity<Glauber>, move for move.
template <class Graph>
struct OneHotIdentity {
  using Cell = u64;
  static constexpr u32 max_colors = 32;
  Graph graph;
  u32 colors;

  Draws draws() const { return {graph.vertices, colors}; }
  TAUMIX_HD static bool settled(Cell cell) { return low_half(cell) == high_half(cell); }

  TAUMIX_HD Cell update(Move move, const auto& cells, auto /*more*/) const {
    const auto [v, color] = move;
    constexpr u64 color_zero = join_halves(1, 1);
    const u64 blocked = (union_around(graph, v, cells) >> color) & color_zero;
    const u64 blocked_halves = (blocked << 32) - blocked;
    const u64 proposed = color_zero << color;
    return proposed ^ ((proposed ^ cells[v]) & blocked_halves);
  }

  static std::vector<Cell> cells_of(const std::vector<u32>& x, const std::vector<u32>& y) {
    std::vector<Cell> cells(x.size());
    for (std::size_t v = 0; v < cells.size(); ++v) cells[v] = join_halves(1U << x[v], 1U << y[v]);
    return cells;
  }
};

}  // namespace taumix::coloring
