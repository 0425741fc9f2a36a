#pragma once

#include "taumix/rule/adjacency.hpp"
#include "taumix/rule/identity.hpp"

namespace taumix::coloring {

/// Both copies' colors as the two halves of one word, so that three operations compare a neighbor
/// in both. Each half needs its top bit spare, and the largest value left stands for no neighbor.
template <class Color>
struct PackedPair {
  using Cell = Both<Color>;
  using Word = std::conditional_t<sizeof(Color) == 1, u16, u32>;
  static constexpr u32 bits = 8 * sizeof(Color);
  static constexpr u32 max_colors = (1U << (bits - 1)) - 1;
  static constexpr u32 ones = 1 | 1U << bits;
  static constexpr u32 in_both = ones << (bits - 1);

  TAUMIX_HD static u32 packed(Cell cell) {
    Word word = 0;
    memcpy(&word, &cell, sizeof word);
    return word;
  }
  TAUMIX_HD static Cell unpacked(u32 halves) {
    const auto word = static_cast<Word>(halves);
    Cell cell;
    memcpy(&cell, &word, sizeof cell);
    return cell;
  }

  /// The top bit of each half in which no neighbor has that half's color. A half that differs is
  /// positive after the XOR, and so carries into its top bit.
  TAUMIX_HD static u32 free_in(const auto& graph, u32 v, u32 colors, const auto& cells) {
    u32 differ = in_both;
    for_each_neighbor(graph, v,
                      [&](u32 w) { differ &= (packed(cells[w]) ^ colors) + max_colors * ones; });
    return differ;
  }

  /// The halves of `colors` that have their top bit in `chosen`, and the others of `otherwise`.
  TAUMIX_HD static u32 select(u32 chosen, u32 colors, u32 otherwise) {
    return otherwise ^ ((colors ^ otherwise) & (chosen - (chosen >> (bits - 1))));
  }
};

}  // namespace taumix::coloring
