// The cell of a bounding chain over two-valued sites: every copy has 0, every copy has 1, or it is
// unknown. The low nibble says "surely 1" and the high nibble "possibly 1", so that one OR, or one
// sum of a few cells, serves both questions.
#pragma once

#include "taumix/rule/portable.hpp"

namespace taumix::trit {

inline constexpr u8 zero = 0x00;
inline constexpr u8 unknown = 0x10;
inline constexpr u8 one = 0x11;
inline constexpr u8 spare_bits = 0x88;

TAUMIX_HD constexpr u32 surely(u32 trits) { return trits & 0xF; }
TAUMIX_HD constexpr u32 possibly(u32 trits) { return trits >> 4; }

/// Both arguments are 0 or 1.
TAUMIX_HD constexpr u8 make(u32 surely_one, u32 possibly_one) {
  return static_cast<u8>(surely_one | (possibly_one << 4));
}

TAUMIX_HD constexpr u8 negate(u32 trit) { return static_cast<u8>(~(trit << 4 | trit >> 4) & one); }

inline constexpr u32 most_in_a_sum = 7;

/// Whether at least `count` of the trits in `sum` are 1. `count` is at most 8.
TAUMIX_HD constexpr u8 at_least(u32 sum, u32 count) {
  return static_cast<u8>(((sum + (8 - count) * one) >> 3) & one);
}

/// A base for rules whose cells are trits.
struct Cells {
  using Cell = u8;
  TAUMIX_HD static bool settled(Cell cell) { return cell != unknown; }
};

}  // namespace taumix::trit
