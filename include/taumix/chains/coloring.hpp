// Glauber dynamics on the proper colorings of a graph, all equally likely, with q > Δ colors.
// A second certificate is in coloring/color_sets.hpp.
#pragma once

#include "taumix/chains/coloring/neighbor_colors.hpp"
#include "taumix/chains/coloring/packed_pair.hpp"
#include "taumix/rule/adjacency.hpp"
#include "taumix/rule/identity.hpp"
#include "taumix/rule/rule.hpp"

namespace taumix::coloring {

enum class Dynamics : u8 { Metropolis, HeatBath };

/// Only heat-bath draws again.
constexpr u32 spare_blocks_for(Dynamics dynamics) { return dynamics == Dynamics::HeatBath ? 1 : 0; }

/// Pick a vertex and a color. Metropolis recolors the vertex unless a neighbor has that color;
/// heat-bath draws again until none has.
template <Dynamics Kind, class Graph, class Color>
struct Glauber {
  using Cell = Color;
  Graph graph;
  u32 colors;

  Ranges draws() const { return {graph.vertices, colors, spare_blocks_for(Kind)}; }
  TAUMIX_HD const auto& neighborhoods() const { return graph; }

  TAUMIX_HD Cell update(Move move, const auto& coloring, auto&& more) const {
    auto [v, color] = move;
    if constexpr (Kind == Dynamics::Metropolis) {
      color = choose(is_blocked(v, color, coloring), coloring[v], color);
    } else {
      while (is_blocked(v, color, coloring)) color = more.retry(colors);
    }
    return static_cast<Cell>(color);
  }

  TAUMIX_HD bool is_blocked(u32 v, u32 color, const auto& coloring) const {
    u32 clashes = 0;
    for_each_neighbor(graph, v, [&](u32 w) { clashes |= u32{coloring[w] == color}; });
    return clashes != 0;
  }
};

/// Identity<Glauber> with both copies in one word. A test holds the two equal, move for move.
template <Dynamics Kind, class Graph, class Color>
struct PackedIdentity {
  using Cell = Both<Color>;
  using Pair = PackedPair<Color>;
  // Only one-byte colors offer their spare bits: with wider ones the GPU runs out of registers.
  static constexpr u32 spare_bits = sizeof(Color) == 1 ? Pair::in_both : 0;
  static constexpr u32 hooks = spare_bits != 0 ? Hook::spare_bits : 0;
  Glauber<Kind, Graph, Color> chain;

  Ranges draws() const { return chain.draws(); }
  TAUMIX_HD static bool settled(Cell cell) { return cell.x == cell.y; }
  TAUMIX_HD const auto& neighborhoods() const { return chain.graph; }

  TAUMIX_HD Cell update(Move move, const auto& cells, auto more) const {
    const u32 v = move.a;
    u32 colors = move.b * Pair::ones;
    const auto acceptance = [&] { return Pair::free_in(chain.graph, v, colors, cells); };
    if constexpr (Kind == Dynamics::Metropolis) {
      colors = Pair::select(acceptance(), colors, Pair::packed(cells[v]));
    } else {
      for (u32 accepted = acceptance(); accepted != Pair::in_both; accepted = acceptance()) {
        colors = Pair::select(accepted, colors, more.retry(chain.colors) * Pair::ones);
      }
    }
    return Pair::unpacked(colors);
  }
};

/// Jerrum's coupling. Both copies update the same vertex.
template <Dynamics Kind>
struct Jerrum {
  using Cell = Both<u16>;
  Glauber<Kind, AnyAdjacency, u16> chain;

  Ranges draws() const { return chain.draws(); }
  TAUMIX_HD static bool settled(Cell cell) { return cell.x == cell.y; }
  TAUMIX_HD const auto& neighborhoods() const { return chain.graph; }

  TAUMIX_HD Cell update(Move move, const auto& cells, auto more) const {
    const u16 x = chain.update(move, copy_x(cells), more);
    if constexpr (Kind == Dynamics::Metropolis) {
      return {x, chain.update({move.a, proposal_in_y(move, cells)}, copy_y(cells), more)};
    } else {
      return {x, static_cast<u16>(closest_color_in_y(move.a, x, cells, more))};
    }
  }

 private:
  /// Where the copies agree at v, the i-th color blocked only in X trades places with the i-th
  /// blocked only in Y, so that their bad proposals fall in the same steps.
  TAUMIX_HD u32 proposal_in_y(Move move, const auto& cells) const {
    const auto [v, color] = move;
    const bool blocked_in_x = chain.is_blocked(v, color, copy_x(cells));
    if (blocked_in_x == chain.is_blocked(v, color, copy_y(cells)) || !settled(cells[v]))
      return color;
    const NeighborColors around(chain.graph.neighbors(v), cells);
    const Census smaller = around.census_below(color);
    return blocked_in_x ? around.select_only_in(Copy::Y, smaller.only_x, color)
                        : around.select_only_in(Copy::X, smaller.only_y, color);
  }

  /// The optimal coupling of two uniform laws. Y keeps X's color with probability
  /// min(1, P_Y / P_X), and otherwise draws from what is left of its own law.
  TAUMIX_HD u32 closest_color_in_y(u32 v, u32 x, const auto& cells, auto& more) const {
    u32 differences = 0;
    for_each_neighbor(chain.graph, v, [&](u32 w) { differences += u32{!settled(cells[w])}; });
    if (differences == 0) return x;

    // Y drops a color that it could keep with probability at most `doubts` / `least_free`, so a
    // first coin with those odds spares most steps the census.
    const bool could_keep = !chain.is_blocked(v, x, copy_y(cells));
    const u32 least_free = chain.colors - chain.graph.degree(v);
    const u32 doubts = least_of(differences, least_free);
    if (could_keep && more.below(least_free) >= doubts) return x;

    const NeighborColors around(chain.graph.neighbors(v), cells);
    const Census blocked = around.census_below(chain.colors);
    const u32 free_in_both = chain.colors - blocked.both - blocked.only_x - blocked.only_y;
    const u32 free_in_x = free_in_both + blocked.only_y;
    const u32 free_in_y = free_in_both + blocked.only_x;
    if (could_keep &&
        (free_in_x >= free_in_y || !more.up_to(u64{free_in_y} * doubts - 1)
                                        .at_most(u64{free_in_y - free_in_x} * least_free - 1))) {
      return x;
    }

    // What is left of P_Y, in units of 1 / (free_in_x * free_in_y).
    const u32 left_where_x_is_blocked = blocked.only_x * free_in_x;
    const u32 left_elsewhere = free_in_x > free_in_y ? free_in_both * (free_in_x - free_in_y) : 0;
    const u32 r = more.below(left_where_x_is_blocked + left_elsewhere);
    if (r < left_where_x_is_blocked) return around.select_only_in(Copy::X, r / free_in_x, x);
    while (true) {
      const u32 color = more.retry(chain.colors);
      if (!chain.is_blocked(v, color, copy_x(cells)) &&
          !chain.is_blocked(v, color, copy_y(cells))) {
        return color;
      }
    }
  }
};

/// One bit a vertex, which says that two copies may disagree there. All are set at first.
///
/// Take any two colorings under Jerrum's coupling, with their disagreements among the set bits, and
/// let d neighbors of v have theirs set. Under Metropolis at most d of the q proposals make an
/// agreeing v disagree, and at most d + deg(v) leave a disagreeing v so. Under heat-bath the two
/// laws of v's color are within d / (q − deg(v)). The bit is set with exactly those probabilities,
/// so the disagreements can be kept among the set bits, and when none is set the pair has met.
template <Dynamics Kind, class Graph>
struct DisagreementBits {
  using Cell = u8;
  static constexpr u32 hooks = Hook::spare_bits;
  static constexpr u32 spare_bits = 0xC0;
  Graph graph;
  u32 colors;

  Ranges draws() const {
    return {graph.vertices, Kind == Dynamics::Metropolis ? colors : colors - graph.min_degree};
  }
  TAUMIX_HD static bool settled(Cell bit) { return bit == 0; }
  TAUMIX_HD const auto& neighborhoods() const { return graph; }

  TAUMIX_HD Cell update(Move move, const auto& bits, auto more) const {
    auto [v, r] = move;
    const u32 d = sum_around(graph, v, bits);
    if constexpr (Kind == Dynamics::Metropolis) return r < d + graph.degree(v) * bits[v];
    const u32 free_colors = colors - graph.degree(v);
    if (graph.min_degree != graph.max_degree && r >= free_colors) r = more.below(free_colors);
    return r < d;
  }
};

}  // namespace taumix::coloring
