// The identity coupling of any chain: both copies are given the same draws.
#pragma once

#include "taumix/rule/rule.hpp"

namespace taumix {

/// One site of both copies, side by side so that one load fetches them.
template <class T>
struct alignas(2 * sizeof(T)) Both {
  T x, y;
};

enum class Copy : u8 { X, Y };

/// Shows one copy of a pair's cells to a rule written for a single chain.
template <Copy Which, class Cells>
struct OneCopy {
  Cells& pair;

  TAUMIX_HD auto operator[](u32 i) const { return Which == Copy::X ? pair[i].x : pair[i].y; }
  TAUMIX_HD void set(u32 i, auto value) const {
    if constexpr (requires { pair.at(i); }) {
      (Which == Copy::X ? pair.at(i).x : pair.at(i).y) = value;
    } else {
      auto both = pair[i];
      (Which == Copy::X ? both.x : both.y) = value;
      pair.set(i, both);
    }
  }
};

template <class Cells>
TAUMIX_HD OneCopy<Copy::X, Cells> copy_x(Cells& pair) {
  return {pair};
}

template <class Cells>
TAUMIX_HD OneCopy<Copy::Y, Cells> copy_y(Cells& pair) {
  return {pair};
}

/// A chain's cells must be a function of its state, so that equal states have equal cells.
/// `Chain` is unconstrained, so that model.hpp can say what a faulty rule lacks.
template <class Chain>
struct Identity {
  using Cell = Both<typename Chain::Cell>;
  Chain chain;

  auto draws() const { return chain.draws(); }
  TAUMIX_HD static bool settled(Cell cell) { return cell.x == cell.y; }
  TAUMIX_HD const auto& neighborhoods() const
    requires requires { chain.neighborhoods(); }
  {
    return chain.neighborhoods();
  }

  TAUMIX_HD Cell update(Move move, const auto& cells, auto more) const
    requires SingleSite<Chain>
  {
    auto same_more = more;
    return {chain.update(move, copy_x(cells), more), chain.update(move, copy_y(cells), same_more)};
  }

  TAUMIX_HD void apply(Move move, auto& cells, auto more) const
    requires MultiSite<Chain>
  {
    const auto x = copy_x(cells);
    const auto y = copy_y(cells);
    auto same_more = more;
    chain.apply(move, x, more);
    chain.apply(move, y, same_more);
  }
};

}  // namespace taumix
