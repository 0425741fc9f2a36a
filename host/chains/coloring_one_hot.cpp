#include "host/chains/coloring_one_hot.hpp"

#include <bit>

#include "taumix/detail/compile.hpp"
#include "taumix/detail/views.hpp"

namespace taumix::coloring {
namespace {

/// The identity coupling of Metropolis colorings, for CPUs while its wide cells stay in cache. A
/// cell is a vector of the two copies' colors, each as a single bit, so one OR a neighbor finds the
/// blocked colors of both. A test holds it equal to Identity<Glauber>, move for move.
template <class Graph>
struct OneHotIdentity {
  using Cell = Both<u32>;
  Graph graph;
  u32 colors;

  Ranges draws() const { return {graph.vertices, colors}; }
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
};

State to_bits(State coloring) {
  for (u32& color : coloring) color = 1U << color;
  return coloring;
}

State to_colors(State bits) {
  for (u32& bit : bits) bit = std::countr_zero(bit);
  return bits;
}

}  // namespace

Program one_hot_identity(const Graph& graph, u32 colors, Memory& host) {
  return with_fastest_adjacency(graph, host, [&]<class View>(View view) {
    return compile_pair<CpuOnly>(OneHotIdentity<View>{view, colors},
                                 padded<View>(reshaped<u32>(to_bits, to_colors)));
  });
}

}  // namespace taumix::coloring
