// Independent sets of a fixed size k, all equally likely. Pick a member v and a vertex w, and move
// v to w unless w is in or next to the rest of the set.
#pragma once

#include "taumix/chains/ranked_set.hpp"
#include "taumix/rule/adjacency.hpp"
#include "taumix/rule/rule.hpp"

namespace taumix::independent_set_fixed {

/// The OR of what `holds` says of w and its neighbors other than v: nonzero if v cannot move to w.
TAUMIX_HD u32 blockers(const Adjacency& graph, u32 v, u32 w, auto holds) {
  u32 taken = holds(w);
  for (const u32 u : graph.neighbors(w)) taken |= u == v ? 0 : holds(u);
  return taken;
}

struct Relocation {
  using Cell = u32;  // for each vertex whether it is in the set; then the members
  Adjacency graph;
  u32 size;

  Ranges draws() const { return {size, graph.vertices}; }

  TAUMIX_HD void apply(Move move, auto& cells, auto /*more*/) const {
    const u32 v = cells[graph.vertices + move.a];
    const u32 w = move.b;
    if (blockers(graph, v, w, [&](u32 u) { return cells[u]; }) != 0) return;
    cells.set(v, 0);
    cells.set(w, 1);
    cells.set(graph.vertices + move.a, w);
  }
};

/// Bubley and Dyer's couplings. Y moves the same v if it has it, and otherwise v's partner when
/// X∖Y is matched with Y∖X. Under `matched` Y aims at the same w. Under `swapped`, and only when v
/// is shared, it aims at w's partner when N[X∖Y] is matched with N[Y∖X], so that a target which is
/// blocked only in X is paired with one that is blocked only in Y.
class Coupling {
 public:
  using Cell = u32;
  static constexpr u32 hooks =
      Hook::first_cell_only | Hook::restart_y;  // cell 0 is the size of X∖Y

  Coupling(Adjacency graph, u32 size, bool swapped)
      : graph_(graph),
        size_(size),
        swapped_(swapped),
        differences_(0, graph.vertices),
        blocked_(differences_.end_cell(), swapped ? graph.vertices : 0) {}

  Ranges draws() const { return {size_, graph_.vertices}; }
  TAUMIX_HD static bool settled(Cell distance) { return distance == 0; }

  TAUMIX_HD void apply(Move move, auto& cells, auto /*more*/) const {
    const u32 v = cells[member_cell(move.a)];
    const u32 w = move.b;
    const u32 v_in_y = differences_.partner(v, cells);
    const u32 w_in_y = swapped_ && v_in_y == v ? blocked_.partner(w, cells) : w;

    const u32 x_moves = can_move(in_x, v, w, cells) ? in_x : 0;
    const u32 y_moves = can_move(in_y, v_in_y, w_in_y, cells) ? in_y : 0;
    if (x_moves != 0) cells.set(member_cell(move.a), w);
    toggle_each(v, x_moves, v_in_y, y_moves, cells);
    toggle_each(w, x_moves, w_in_y, y_moves, cells);
  }

  TAUMIX_HD void restart_y(auto& cells, const Cell* start) const {
    for (u32 v = 0; v < graph_.vertices; ++v) {
      toggle(v, (owners(v, cells) ^ owners(v, start)) & in_y, cells);
    }
  }

  /// The copies that have v, as a mask of `in_x` and `in_y`.
  TAUMIX_HD u32 owners(u32 v, const auto& cells) const { return cells[owners_cell(v)]; }
  static constexpr u32 in_x = 1;
  static constexpr u32 in_y = 2;

  /// Moves v into or out of those copies.
  TAUMIX_HD void toggle(u32 v, u32 copies, auto& cells) const {
    const u32 before = owners(v, cells);
    const u32 after = before ^ copies;
    cells.set(owners_cell(v), after);
    const u32 x_change = u32{after == in_x} - u32{before == in_x};
    const u32 y_change = u32{after == in_y} - u32{before == in_y};
    if (x_change == 0 && y_change == 0) return;

    differences_.assign(v, after == in_x, after == in_y, cells);
    if (!swapped_) return;
    const auto recount = [&](u32 u) {
      const u32 near_x = cells[near_cell(u, in_x)] + x_change;
      const u32 near_y = cells[near_cell(u, in_y)] + y_change;
      cells.set(near_cell(u, in_x), near_x);
      cells.set(near_cell(u, in_y), near_y);
      blocked_.assign(u, near_x != 0, near_y != 0, cells);
    };
    recount(v);
    for (const u32 u : graph_.neighbors(v)) recount(u);
  }

  // After the two matchings come X's members, each vertex's owners, and for `swapped` how many
  // vertices of X∖Y and of Y∖X are at or next to each vertex.
  TAUMIX_HD u32 member_cell(u32 i) const { return blocked_.end_cell() + i; }
  TAUMIX_HD u32 owners_cell(u32 v) const { return member_cell(size_) + v; }
  TAUMIX_HD u32 near_cell(u32 v, u32 copy) const {
    return owners_cell(graph_.vertices) + 2 * v + (copy - in_x);
  }

  TAUMIX_HD u32 cell_count() const {
    return swapped_ ? near_cell(graph_.vertices, in_x) : owners_cell(graph_.vertices);
  }

 private:
  TAUMIX_HD bool can_move(u32 copy, u32 v, u32 w, const auto& cells) const {
    return (blockers(graph_, v, w, [&](u32 u) { return owners(u, cells); }) & copy) == 0;
  }

  /// Where both copies change at one vertex the sets' difference does not, which spares its upkeep.
  TAUMIX_HD void toggle_each(u32 at_x, u32 x_moves, u32 at_y, u32 y_moves, auto& cells) const {
    toggle(at_x, at_x == at_y ? x_moves | y_moves : x_moves, cells);
    if (at_x != at_y) toggle(at_y, y_moves, cells);
  }

  Adjacency graph_;
  u32 size_;
  bool swapped_;
  SortedMatching differences_;  // X∖Y with Y∖X
  SortedMatching blocked_;      // N[X∖Y] with N[Y∖X]
};

/// Under `swapped`, of the kn moves at most D(k−D)(Δ+1) raise the distance D = |X∖Y| and at least
/// D(n − (Δ+1)(k+D−2)) lower it. This walk moves at exactly those rates. If n > 2(Δ+1)(k−1), a rise
/// from D and a fall from D+1 fit in disjoint moves, so no pair's distance need ever cross above
/// the walk, and every pair has met when the walk from k reaches 0.
struct BirthDeath {
  using Cell = u32;
  static constexpr u32 hooks = Hook::first_cell_only;
  u32 vertices, size, max_degree;

  Ranges draws() const { return {size, vertices}; }
  TAUMIX_HD static bool settled(Cell distance) { return distance == 0; }

  TAUMIX_HD void apply(Move move, auto& cells, auto /*more*/) const {
    const u64 distance = cells[0];
    const u64 reach = max_degree + 1;
    const u64 rising = distance * (size - distance) * reach;
    const u64 falling = distance * (vertices - reach * (size + distance - 2));
    const u64 r = u64{move.a} * vertices + move.b;
    const u64 next = distance + u64{r < rising} - u64{r >= u64{size} * vertices - falling};
    cells.set(0, static_cast<Cell>(next));
  }
};

}  // namespace taumix::independent_set_fixed
