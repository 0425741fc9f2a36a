// Luby and Vigoda's edge moves on independent sets, all equally likely. Pick an edge; then clear
// both ends, or try to make one end the only one of the two in the set.
#pragma once

#include "taumix/chains/trit.hpp"
#include "taumix/rule/adjacency.hpp"
#include "taumix/rule/rule.hpp"

namespace taumix::independent_set_edge {

struct EdgeMoves {
  using Cell = u8;  // 1 if the vertex is in the set
  AnyAdjacency graph;
  u32 edge_count;
  const Edge* edges;

  Ranges draws() const { return {edge_count, 3}; }

  TAUMIX_HD void apply(Move move, auto& occupied, auto /*more*/) const {
    const auto [u, v] = oriented(move);
    const u32 at_u = occupied[u];
    const u32 blocked = rivals(u, v, occupied);
    const u32 kept = u32{!clears(move)};
    occupied.set(u, static_cast<Cell>(kept & at_u & blocked));
    occupied.set(v, static_cast<Cell>(kept & (occupied[v] | ~blocked)));
  }

  TAUMIX_HD static bool clears(Move move) { return move.b == 0; }

  /// The end to leave, then the end to enter.
  TAUMIX_HD Edge oriented(Move move) const {
    const Edge edge = edges[move.a];
    return {choose(move.b == 2, edge.v, edge.u), choose(move.b == 2, edge.u, edge.v)};
  }

  /// The OR of v's neighbors other than u, whose cell it clears.
  TAUMIX_HD u32 rivals(u32 u, u32 v, auto& occupied) const {
    occupied.set(u, Cell{0});
    return union_around(graph, v, occupied);
  }
};

/// The same step in three-valued logic: u stays in only if the move is blocked, and v is in if it
/// was or the move is not blocked. From all unknown it encloses every copy under the identity
/// coupling, so once no vertex is unknown all copies agree.
struct Bounding : trit::Cells {
  EdgeMoves chain;

  Ranges draws() const { return chain.draws(); }

  TAUMIX_HD void apply(Move move, auto& occupied, auto /*more*/) const {
    const auto [u, v] = chain.oriented(move);
    const u32 at_u = occupied[u];
    const u32 blocked = chain.rivals(u, v, occupied);
    const u32 kept = choose(EdgeMoves::clears(move), trit::zero, trit::one);
    occupied.set(u, static_cast<Cell>(kept & at_u & blocked));
    occupied.set(v, static_cast<Cell>(kept & (occupied[v] | trit::negate(blocked))));
  }
};

}  // namespace taumix::independent_set_edge
