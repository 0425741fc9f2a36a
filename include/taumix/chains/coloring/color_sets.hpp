// A bounding chain for colorings: each vertex has a mask of the colors that some copy may have
// there. All masks are full at first, and all copies agree once each has a single bit.
//
// Under the identity coupling such a chain would never finish: while the neighbors are unknown, no
// proposal is surely accepted. So each copy reads the drawn *slot* through its own permutation of
// the colors. Every undecided neighbor is assigned one slot, and a copy swaps that neighbor's color
// into it, unless the color is known to be blocked or an earlier neighbor has it too. A permuted
// uniform draw is uniform, so every copy still runs the stated chain; but now each neighbor can
// block only one slot, and every other slot is surely accepted.
#pragma once

#include "taumix/chains/coloring.hpp"
#include "taumix/rule/adjacency.hpp"
#include "taumix/rule/rule.hpp"

namespace taumix::coloring {

/// What the copies may do with one slot.
struct SlotOutcome {
  u64 accepted;     // every color that a copy may take
  bool may_reject;  // whether a copy may find it blocked
};

TAUMIX_HD constexpr bool is_decided(u64 mask) { return (mask & (mask - 1)) == 0; }

/// The masks around one vertex, of degree at most `Capacity`.
template <class Mask, u32 Capacity>
class NeighborMasks {
 public:
  TAUMIX_HD void add(Mask mask) {
    known_ |= is_decided(mask) ? mask : 0;
    possible_ |= mask;
    undecided_[count_] = mask;
    count_ += u32{!is_decided(mask)};
  }

  TAUMIX_HD SlotOutcome outcome(u64 slot) {
    if ((slot & possible_ & ~known_) == 0) return {slot & ~known_, (slot & known_) != 0};
    sort_by_size();

    std::array<Mask, Capacity> displaced;  // what neighbor j's swap may push out of its slot
    u64 assigned = known_;
    u64 seen = known_;
    SlotOutcome result{slot, false};
    for (u32 j = 0; j < count_; ++j) {
      const u64 colors = undecided_[j];
      const u64 own_slot = lowest_bit(((colors & ~assigned) != 0 ? colors : possible_) & ~assigned);
      assigned |= own_slot;

      u64 pushed = own_slot;
      for (u32 i = 0; i < j; ++i) pushed |= (pushed & undecided_[i]) != 0 ? displaced[i] : 0;
      displaced[j] = static_cast<Mask>(pushed);

      if (own_slot == slot) {
        // A color that cannot be a repeat is surely swapped in, and blocks the slot.
        if ((colors & seen) == 0) return {0, true};
        result.may_reject = true;
      } else if ((result.accepted & colors) != 0) {
        result.accepted |= pushed;
      }
      seen |= colors;
    }
    return result;
  }

 private:
  /// Stable, with the fewest colors first: those neighbors have the least choice of slot.
  TAUMIX_HD void sort_by_size() {
    for (u32 j = 1; j < count_; ++j) {
      const Mask mask = undecided_[j];
      const u32 size = count_bits(mask);
      u32 i = j;
      for (; i > 0 && count_bits(undecided_[i - 1]) > size; --i) undecided_[i] = undecided_[i - 1];
      undecided_[i] = mask;
    }
  }

  u64 known_ = 0;     // the colors of decided neighbors
  u64 possible_ = 0;  // the colors of all neighbors
  u32 count_ = 0;
  std::array<Mask, Capacity> undecided_;
};

template <class Graph, class Mask>
struct ColorSets {
  using Cell = Mask;
  static constexpr u32 max_colors = 8 * sizeof(Mask);
  static constexpr u32 hooks = Hook::long_step;
  Graph graph;
  u32 colors;
  Dynamics dynamics;

  Ranges draws() const { return {graph.vertices, colors, spare_blocks_for(dynamics)}; }
  TAUMIX_HD static bool settled(Cell mask) { return is_decided(mask); }
  TAUMIX_HD const auto& neighborhoods() const { return graph; }

  TAUMIX_HD Cell update(Move move, const auto& masks, auto more) const {
    auto [v, slot] = move;
    NeighborMasks<Mask, least_of(Graph::degree_limit, max_colors - 1)> around;
    for (const u32 w : graph.neighbors(v)) around.add(masks[w]);

    u64 mask = 0;
    while (true) {
      const SlotOutcome outcome = around.outcome(u64{1} << slot);
      mask |= outcome.accepted;
      if (dynamics == Dynamics::Metropolis || !outcome.may_reject) {
        return static_cast<Cell>(mask | (masks[v] * u64{outcome.may_reject}));
      }
      slot = more.retry(colors);
    }
  }
};

}  // namespace taumix::coloring
