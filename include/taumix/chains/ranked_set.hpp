#pragma once

#include "taumix/rule/portable.hpp"

namespace taumix {

/// A subset of [0, universe) in a stretch of 32-bit cells, all zero when it is empty. A Fenwick
/// tree over the words of a bitmap gives rank and select in O(log universe).
class RankedSet {
 public:
  TAUMIX_HD RankedSet(u32 first_cell, u32 universe)
      : first_cell_(first_cell), words_((universe + word_bits - 1) / word_bits) {}

  /// One past its last cell.
  TAUMIX_HD u32 end_cell() const { return tree_cell(words_) + 1; }

  TAUMIX_HD u32 size(const auto& cells) const { return cells[size_cell()]; }

  TAUMIX_HD bool contains(u32 element, const auto& cells) const {
    return ((cells[bitmap_cell(element / word_bits)] >> (element % word_bits)) & 1) != 0;
  }

  TAUMIX_HD void assign(u32 element, bool member, auto& cells) const {
    if (contains(element, cells) == member) return;
    const u32 word = element / word_bits;
    cells.set(bitmap_cell(word), cells[bitmap_cell(word)] ^ (u32{1} << (element % word_bits)));
    const u32 change = member ? 1 : ~u32{0};
    cells.set(size_cell(), size(cells) + change);
    for (u32 node = word + 1; node <= words_; node += node & (0 - node)) {
      cells.set(tree_cell(node), cells[tree_cell(node)] + change);
    }
  }

  /// How many members are smaller than `element`.
  TAUMIX_HD u32 rank(u32 element, const auto& cells) const {
    const u32 word = element / word_bits;
    u32 smaller = count_bits(cells[bitmap_cell(word)] & bits_below(element % word_bits));
    for (u32 node = word; node > 0; node &= node - 1) smaller += cells[tree_cell(node)];
    return smaller;
  }

  /// The member of that rank, which must be below the size.
  TAUMIX_HD u32 select(u32 rank, const auto& cells) const {
    u32 stride = 1;
    while (2 * stride <= words_) stride *= 2;
    u32 word = 0;
    for (; stride > 0; stride /= 2) {
      if (word + stride <= words_ && cells[tree_cell(word + stride)] <= rank) {
        word += stride;
        rank -= cells[tree_cell(word)];
      }
    }
    return word * word_bits + select_bit(cells[bitmap_cell(word)], rank);
  }

 private:
  static constexpr u32 word_bits = 32;

  TAUMIX_HD u32 size_cell() const { return first_cell_; }
  TAUMIX_HD u32 bitmap_cell(u32 word) const { return first_cell_ + 1 + word; }
  TAUMIX_HD u32 tree_cell(u32 node) const { return first_cell_ + words_ + node; }

  u32 first_cell_;
  u32 words_;
};

/// Pairs the i-th smallest member of one set with the i-th smallest of another, disjoint one.
struct SortedMatching {
  RankedSet left, right;

  TAUMIX_HD SortedMatching(u32 first_cell, u32 universe)
      : left(first_cell, universe), right(left.end_cell(), universe) {}

  TAUMIX_HD u32 end_cell() const { return right.end_cell(); }

  /// Puts an element on the side that has it alone, or on neither.
  TAUMIX_HD void assign(u32 element, bool in_left, bool in_right, auto& cells) const {
    left.assign(element, in_left && !in_right, cells);
    right.assign(element, in_right && !in_left, cells);
  }

  /// An element without a partner is its own, which makes this a permutation.
  TAUMIX_HD u32 partner(u32 element, const auto& cells) const {
    const bool is_left = left.contains(element, cells);
    if (!is_left && !right.contains(element, cells)) return element;
    const RankedSet own = is_left ? left : right;
    const RankedSet other = is_left ? right : left;
    const u32 rank = own.rank(element, cells);
    return rank < other.size(cells) ? other.select(rank, cells) : element;
  }
};

}  // namespace taumix
