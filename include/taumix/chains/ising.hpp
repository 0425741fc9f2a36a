// Heat-bath dynamics for the Ising model, π ∝ exp(β Σ s_u s_v + h Σ s_v).
#pragma once

#include "taumix/chains/trit.hpp"
#include "taumix/rule/adjacency.hpp"
#include "taumix/rule/rule.hpp"

namespace taumix::ising {

/// Pick a vertex, and make it plus with probability 1 / (1 + exp(−2(βm + h))), where m is the sum
/// of its neighbors' spins.
template <class Graph>
struct HeatBath {
  using Cell = u8;  // 1 for plus, 0 for minus
  Graph graph;
  u32 disfavored;  // the spin that plus neighbors make less likely

  /// The description adds a cut for each level of m, at the probability of the other spin. So the
  /// cuts ascend for either sign of β.
  Ranges draws() const { return {graph.vertices}; }
  TAUMIX_HD const auto& neighborhoods() const { return graph; }

  TAUMIX_HD Cell update(Move move, const auto& spins, auto /*more*/) const {
    return static_cast<Cell>(new_spin(move, sum_around(graph, move.a, spins)));
  }

  TAUMIX_HD u32 new_spin(Move move, u32 plus_neighbors) const {
    return u32{move.b <= level_of(plus_neighbors, graph.degree(move.a))} ^ disfavored;
  }

  /// The index of m among its possible values, which on a regular graph all have one parity.
  TAUMIX_HD u32 level_of(u32 plus_neighbors, u32 degree) const {
    return (2 * plus_neighbors + graph.max_degree - degree) >>
           u32{graph.min_degree == graph.max_degree};
  }
};

/// The new spin is monotone in m, whatever the sign of β. So if it is the same with all unknown
/// neighbors minus as with all of them plus, every copy gets it under the identity coupling. From
/// all unknown, once no spin is unknown all copies agree.
template <class Graph>
struct Bounding : trit::Cells {
  static constexpr u32 hooks = Hook::spare_bits;
  static constexpr u32 spare_bits = trit::spare_bits;
  HeatBath<Graph> chain;

  Ranges draws() const { return chain.draws(); }
  TAUMIX_HD const auto& neighborhoods() const { return chain.graph; }

  TAUMIX_HD Cell update(Move move, const auto& spins, auto /*more*/) const {
    if constexpr (Graph::degree_limit <= trit::most_in_a_sum) {
      // A regular graph's level is the count of plus neighbors, so one sum tests both extremes.
      const u8 favored = trit::at_least(sum_around(chain.graph, move.a, spins), move.b);
      return chain.disfavored == 0 ? favored : trit::negate(favored);
    } else {
      u32 fewest_plus = 0;
      u32 most_plus = 0;
      chain.graph.for_each_chunk(move.a, [&](const auto& chunk) {
        u8 sum = 0;
        for (const u32 w : chunk) sum += spins[w];
        fewest_plus += trit::surely(sum);
        most_plus += trit::possibly(sum);
      });
      const u32 one_extreme = chain.new_spin(move, fewest_plus);
      const u32 other_extreme = chain.new_spin(move, most_plus);
      return trit::make(one_extreme & other_extreme, one_extreme | other_extreme);
    }
  }
};

}  // namespace taumix::ising
