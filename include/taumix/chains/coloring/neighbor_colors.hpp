#pragma once

#include "taumix/rule/adjacency.hpp"
#include "taumix/rule/identity.hpp"

namespace taumix::coloring {

/// How many distinct colors the neighbors have in X alone, in Y alone, and in both copies.
struct Census {
  u32 only_x = 0, only_y = 0, both = 0;
};

/// The colors around one vertex in the two copies of a pair. It needs no scratch memory for any
/// number of colors: it reads the neighbors once for each window of 64 colors that they occupy.
template <class Cells>
class NeighborColors {
 public:
  TAUMIX_HD NeighborColors(Neighbors neighbors, const Cells& cells)
      : neighbors_(neighbors), cells_(cells) {}

  TAUMIX_HD Census census_below(u32 limit) const {
    Census census;
    for (u32 base = 0; base < limit;) {
      const Window window = window_at(base);
      const u64 counted = limit - base < width ? bits_below(limit - base) : ~u64{0};
      census.only_x += count_bits(window.x & ~window.y & counted);
      census.only_y += count_bits(window.y & ~window.x & counted);
      census.both += count_bits(window.x & window.y & counted);
      base = window.next_color;
    }
    return census;
  }

  /// The color of that rank among those which only `copy` has, or `otherwise` if it has too few.
  TAUMIX_HD u32 select_only_in(Copy copy, u32 rank, u32 otherwise) const {
    for (u32 base = 0; base != no_color;) {
      const Window window = window_at(base);
      const u64 own = copy == Copy::X ? window.x & ~window.y : window.y & ~window.x;
      if (rank < count_bits(own)) return base + select_bit(own, rank);
      rank -= count_bits(own);
      base = window.next_color;
    }
    return otherwise;
  }

 private:
  static constexpr u32 width = 64;
  static constexpr u32 no_color = ~u32{0};

  struct Window {
    u64 x = 0, y = 0;
    u32 next_color = no_color;  // the smallest one past this window
  };

  TAUMIX_HD Window window_at(u32 base) const {
    Window window;
    const auto note = [&](u32 color, u64& mask) {
      mask |= u64{color - base < width} << ((color - base) % width);
      window.next_color = least_of(window.next_color, color < base + width ? u32{no_color} : color);
    };
    for (const u32 w : neighbors_) {
      note(cells_[w].x, window.x);
      note(cells_[w].y, window.y);
    }
    return window;
  }

  Neighbors neighbors_;
  const Cells& cells_;
};

}  // namespace taumix::coloring
