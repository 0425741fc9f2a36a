// Glauber dynamics for the hard-core model: independent sets X with weight fugacity^|X|.
#pragma once

#include "taumix/chains/trit.hpp"
#include "taumix/rule/adjacency.hpp"
#include "taumix/rule/rule.hpp"

namespace taumix::independent_set {

/// Pick a vertex. With odds of 1 to the fugacity remove it; else insert it if no neighbor is in.
template <class Graph>
struct Glauber {
  using Cell = u8;  // 1 if the vertex is in the set
  Graph graph;

  /// The description adds one cut, so that b is 1 with odds of the fugacity to 1.
  Ranges draws() const { return {graph.vertices}; }
  TAUMIX_HD const auto& neighborhoods() const { return graph; }

  TAUMIX_HD Cell update(Move move, const auto& occupied, auto /*more*/) const {
    const auto [v, insert] = move;
    return static_cast<Cell>(insert & ~union_around(graph, v, occupied));
  }
};

/// The same step in three-valued logic. From all unknown it encloses every copy under the identity
/// coupling, so once no vertex is unknown all copies agree.
template <class Graph>
struct Bounding : trit::Cells {
  static constexpr u32 hooks = Hook::spare_bits;
  static constexpr u32 spare_bits = trit::spare_bits;
  Glauber<Graph> chain;

  Ranges draws() const { return chain.draws(); }
  TAUMIX_HD const auto& neighborhoods() const { return chain.graph; }

  TAUMIX_HD Cell update(Move move, const auto& occupied, auto /*more*/) const {
    const auto [v, insert] = move;
    return static_cast<Cell>(insert * trit::negate(union_around(chain.graph, v, occupied)));
  }
};

}  // namespace taumix::independent_set
