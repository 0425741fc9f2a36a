#pragma once

#include <bit>
#include <utility>
#include <vector>

#include "taumix/adjacency.hpp"
#include "taumix/identity.hpp"

namespace taumix::coloring {

/// The identity coupling of Metropolis colorings, for CPUs while its wide cells stay in cache (nvcc
/// cannot compile it). A cell is a vector of the two copies' colors, each as a single bit, so one
/// OR a neighbor finds the blocked colors of both. A test holds it equal to Identity<Glauber>, move
/// for move.
template <class Graph>
struct OneHotIdentity {
  using Cell = Both<u32>;
  Graph graph;
  u32 colors;

  Draws draws() const { return {graph.vertices, colors}; }
  static bool settled(Cell cell) { return cell.x == cell.y; }
  const Graph& neighborhoods() const { return graph; }

  Cell update(Move move, const auto& cells, auto /*more*/) const {
    using Lanes [[gnu::vector_size(sizeof(Cell))]] = u32;
    const auto [v, color] = move;
    Lanes blocked{};
    for_each_neighbor(graph, v, [&](u32 w) { blocked |= std::bit_cast<Lanes>(cells[w]); });
    const Lanes proposed{1U << color, 1U << color};
    return std::bit_cast<Cell>((blocked & proposed) == 0 ? proposed
                                                         : std::bit_cast<Lanes>(cells[v]));
  }

  static std::vector<Cell> cells_of(const std::vector<u32>& x, const std::vector<u32>& y) {
    std::vector<Cell> cells = side_by_side<u32>(x, y);
    for (Cell& cell : cells) cell = {1U << cell.x, 1U << cell.y};
    return padded<Graph>(std::move(cells));
  }
};

}  // namespace taumix::coloring
