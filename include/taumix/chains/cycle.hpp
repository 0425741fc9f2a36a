// The lazy walk around a directed cycle: stay, or go one step on, with equal probability.
#pragma once

#include "taumix/rule/identity.hpp"

namespace taumix::cycle {

struct Walk {
  using Cell = u32;
  u32 length;

  static Ranges draws() { return {1, 2}; }

  TAUMIX_HD Cell update(Move move, const auto& position, auto /*more*/) const {
    const u32 next = position[0] + move.b;
    return next == length ? 0 : next;
  }
};

/// One copy moves exactly when the other stays, so their gap is a simple random walk until it
/// closes. P[T > t] is symmetric and concave in the gap, since averaging keeps it so. Opposite
/// starts are therefore the slowest, and a certificate.
struct Opposite {
  using Cell = Both<u32>;
  static constexpr u32 hooks = Hook::first_cell_only;
  Walk walk;

  static Ranges draws() { return Walk::draws(); }
  TAUMIX_HD static bool settled(Cell cell) { return cell.x == cell.y; }

  TAUMIX_HD Cell update(Move move, const auto& cells, auto more) const {
    return {walk.update(move, copy_x(cells), more),
            walk.update({move.a, 1 - move.b}, copy_y(cells), more)};
  }
};

/// The distance from where a walk from 0 is expected to be.
struct DistanceFromCenter {
  u32 length;

  TAUMIX_HD u64 operator()(const auto& position, u64 step) const {
    const u64 ahead = (position[0] + length - step / 2 % length) % length;
    return least_of(ahead, length - ahead);
  }
};

}  // namespace taumix::cycle
