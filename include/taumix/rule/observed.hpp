// One copy of a chain with a statistic, which the executors count at given times for lower bounds.
#pragma once

#include "taumix/rule/rule.hpp"

namespace taumix {

template <Rule Chain, class Statistic>
struct Observed {
  using Cell = Chain::Cell;
  static constexpr u32 hooks = Hook::observe;
  Chain chain;
  Statistic measure;
  u64 bin_width;

  auto draws() const { return chain.draws(); }
  TAUMIX_HD static bool settled(Cell /*cell*/) { return false; }

  TAUMIX_HD void apply(Move move, auto& cells, auto more) const {
    take_step(chain, move, cells, more);
  }
  TAUMIX_HD u32 observe(const auto& cells, u64 step) const {
    return static_cast<u32>(measure(cells, step) / bin_width);
  }
};

/// The sites that agree with x, plus those that disagree with y: from 0 to twice their number. From
/// all plus and all minus, this is the magnetization.
template <class Cell>
struct Agreement {
  u32 sites;
  const Cell* x;
  const Cell* y;

  TAUMIX_HD u64 operator()(const auto& cells, u64 /*step*/) const {
    u32 score = 0;
    for (u32 v = 0; v < sites; ++v) score += u32{cells[v] == x[v]} + u32{cells[v] != y[v]};
    return score;
  }
};

}  // namespace taumix
