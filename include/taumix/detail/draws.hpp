// The random choices that a rule makes at every step, declared as data.
#pragma once

#include <algorithm>
#include <cmath>
#include <vector>

#include "taumix/rule/rule.hpp"

namespace taumix {

/// The cut with odds of `below` to `above` of lying above the fraction. The rarer side is scaled
/// directly: near 1, a probability would round to 1, overflow, and come out as 0. Both sides round
/// alike, so a model keeps its symmetries; and neither is ever empty, so no state is cut off.
inline u64 cut_with_odds(double below, double above) {
  const double rarer = std::min(below, above) / (below + above);
  const u64 width = std::max<u64>(static_cast<u64>(std::ldexp(rarer, 64)), 1);
  return below <= above ? width : 0 - width;
}

/// The probabilities on the two sides of a cut. Each keeps its precision where it is tiny.
struct CutSides {
  double below, above;
};

/// Two uniform integers, or one and a coin with any number of faces.
struct Draws {
  u32 a_range = 1;
  u32 b_range = 1;
  /// Ascending points of [0, 1), in units of 2^-64. With cuts, `b_range` stays 1 and b is the
  /// number of cuts that a uniform fraction has passed: P[b <= i] = cuts[i] / 2^64.
  std::vector<u64> cuts;
  u32 spare_blocks = 0;  // as in Ranges
  /// The cuts before rounding, if they came from `add_cut`. The exact solver prefers these.
  std::vector<CutSides> unrounded_cuts;

  Draws& add_cut(double below, double above) {
    cuts.push_back(cut_with_odds(below, above));
    unrounded_cuts.push_back({below / (below + above), above / (below + above)});
    return *this;
  }

  /// Says what is wrong with these draws, or returns null.
  const char* fault() const {
    if (a_range == 0 || b_range == 0) return "a_range and b_range must be 1 or more";
    if (!cuts.empty() && b_range > 1) return "there may be cuts or a b_range, but not both";
    return std::ranges::is_sorted(cuts) ? nullptr : "the cuts must ascend";
  }
};

inline Draws to_draws(Draws draws) { return draws; }
inline Draws to_draws(Ranges ranges) {
  return {
      .a_range = ranges.a_range, .b_range = ranges.b_range, .spare_blocks = ranges.spare_blocks};
}

}  // namespace taumix
