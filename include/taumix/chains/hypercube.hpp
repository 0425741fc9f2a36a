// The lazy random walk on {0,1}^n: set a random coordinate to a random bit.
//
// Certificate: the identity coupling from all zeros and all ones. Any pair has met once its
// differing coordinates have been drawn, and this pair differs in all of them.
#pragma once

#include "taumix/rule/rule.hpp"

namespace taumix::hypercube {

struct Walk {
  using Cell = u8;
  u32 coordinates;

  Ranges draws() const { return {coordinates, 2}; }
  TAUMIX_HD static Cell update(Move move, const auto& /*bits*/, auto /*more*/) {
    return static_cast<Cell>(move.b);
  }
};

struct Weight {
  u32 coordinates;

  TAUMIX_HD u64 operator()(const auto& bits, u64 /*step*/) const {
    u32 ones = 0;
    for (u32 i = 0; i < coordinates; ++i) ones += bits[i];
    return ones;
  }
};

}  // namespace taumix::hypercube
