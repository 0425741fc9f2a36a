// A chain given by its transition matrix, in sparse rows of integer weights that add up to 2^64.
// The walk on a graph is one such. Copies that share a draw invert their rows' distribution
// functions by bisection; a copy with a draw of its own uses an alias table of the same weights,
// or on a graph picks a neighbor.
#pragma once

#include "taumix/rule/adjacency.hpp"
#include "taumix/rule/identity.hpp"

namespace taumix::matrix {

inline constexpr u64 last_fraction = ~u64{0};

/// An entry takes the values after the previous entry's `last`, up to its own.
struct Rows {
  const u32* offsets;
  const u32* columns;
  const u64* lasts;

  TAUMIX_HD u32 invert(u32 row, const auto& u) const {
    u32 first = offsets[row];
    for (u32 span = offsets[row + 1] - first; span > 1; span -= span / 2) {
      first += choose(u.at_most(lasts[first + span / 2 - 1]), 0, span / 2);
    }
    return columns[first];
  }

  /// One less than the entry's weight, so that 2^64 fits.
  TAUMIX_HD u64 span(u32 row, u32 entry) const {
    return entry == offsets[row] ? lasts[entry] : lasts[entry] - lasts[entry - 1] - 1;
  }
};

/// Walker's method, in exact integers: the values up to `last` lie in buckets of equal width, and
/// each bucket is split between two columns.
struct AliasRows {
  struct alignas(8) Row {
    u32 first_bucket, shift;
  };
  struct alignas(16) Bucket {
    u64 last_of_low;
    u32 low, high;
  };
  const Row* rows;
  const Bucket* buckets;
  u64 last;
  Rows on_host;  // for enumerations, to which every bucket would be a path of its own

  TAUMIX_HD u32 draw(u32 row, auto& more) const {
    const auto u = more.up_to(last);
    if constexpr (requires { u.shifted_right(0); }) {
      const Bucket bucket = buckets[rows[row].first_bucket + u.shifted_right(rows[row].shift)];
      return choose(u.at_most(bucket.last_of_low), bucket.low, bucket.high);
    } else {
      return on_host.invert(row, u);
    }
  }
};

struct WalkRows {
  Adjacency graph;
  u32 lazy;  // 1 to stay put half of the time

  TAUMIX_HD u32 draw(u32 v, auto& more) const {
    const Neighbors neighbors = graph.neighbors(v);
    const u32 r = more.below(neighbors.count << lazy);
    return choose((r & lazy) != 0, v, neighbors.first[r >> lazy]);
  }
};

struct Step {
  using Cell = u32;
  Rows rows;

  static Ranges draws() { return {.spare_blocks = 1}; }
  TAUMIX_HD Cell update(Move /*move*/, const auto& state, auto more) const {
    return rows.invert(state[0], more.up_to(last_fraction));
  }
};

/// A value for each state.
struct Score {
  const u32* values;

  TAUMIX_HD u64 operator()(const auto& state, u64 /*step*/) const { return values[state[0]]; }
};

/// Forward coupling of all states at once: every occupied state moves, and copies that land
/// together stay together. Every pair of starts is among them, so it is a certificate. Each state
/// has its own draw, which always ends on an ergodic chain, or all share one, which may never end.
template <class Table>
struct Grand {
  using Cell = u32;
  static constexpr u32 hooks =
      Hook::first_cell_only | Hook::observe;  // cell 0 counts the other occupied states
  static constexpr bool shared = std::is_same_v<Table, Rows>;
  Table rows;
  u32 states;

  static Ranges draws() { return {.spare_blocks = shared ? 1 : 3}; }
  TAUMIX_HD static bool settled(Cell others) { return others == 0; }
  TAUMIX_HD static u32 observe(const auto& cells, u64 /*step*/) { return cells[listed(0)]; }

  TAUMIX_HD void apply(Move /*move*/, auto& cells, auto more) const {
    const auto next = stepper(more);
    const u32 occupied = cells[0] + 1;
    // In a loop of their own, the copies' steps need not wait for each other.
    for (u32 i = 0; i < occupied; ++i) cells.set(listed(i), next(cells[listed(i)]));
    u32 distinct = 0;
    for (u32 i = 0; i < occupied; ++i) {
      const u32 to = cells[listed(i)];
      cells.set(listed(i), 0);
      if (cells[taken(to)] != 0) continue;
      cells.set(taken(to), 1);
      cells.set(listed(distinct++), to);
    }
    for (u32 i = 0; i < distinct; ++i) cells.set(taken(cells[listed(i)]), 0);
    cells.set(0, distinct - 1);
  }

  TAUMIX_HD auto stepper(auto& more) const {
    if constexpr (shared) {
      return [this, common = more.up_to(last_fraction)](u32 from) {
        return rows.invert(from, common);
      };
    } else {
      return [this, &more](u32 from) { return rows.draw(from, more); };
    }
  }

  TAUMIX_HD static u32 listed(u32 i) { return 1 + i; }
  TAUMIX_HD u32 taken(u32 state) const { return listed(states) + state; }
};

/// Makes a method of a joint law for the next two states.
template <class JointLaw>
struct Pair {
  using Cell = Both<u32>;
  static constexpr u32 hooks = Hook::first_cell_only | Hook::observe;
  JointLaw next;

  static Ranges draws() { return {.spare_blocks = JointLaw::spare_blocks}; }
  TAUMIX_HD static bool settled(Cell cell) { return cell.x == cell.y; }
  TAUMIX_HD static u32 observe(const auto& cells, u64 /*step*/) { return cells[0].x; }
  TAUMIX_HD Cell update(Move /*move*/, const auto& cells, auto more) const {
    return next(cells[0].x, cells[0].y, more);
  }
};

template <class Table>
struct Independent {
  static constexpr u32 spare_blocks = 1;
  Table rows;

  TAUMIX_HD Both<u32> operator()(u32 x, u32 y, auto& more) const {
    return {rows.draw(x, more), rows.draw(y, more)};
  }
};

struct Shared {
  static constexpr u32 spare_blocks = 1;
  Rows rows;

  TAUMIX_HD Both<u32> operator()(u32 x, u32 y, auto& more) const {
    const auto u = more.up_to(last_fraction);
    return {rows.invert(x, u), rows.invert(y, u)};
  }
};

/// With the total weight of the column minima, both take one draw from those. Otherwise each draws
/// from what is left of its own row.
struct Doeblin {
  static constexpr u32 spare_blocks = 2;
  Rows minima;  // one row, which is not empty
  AliasRows rest;

  TAUMIX_HD Both<u32> operator()(u32 x, u32 y, auto& more) const {
    const auto u = more.up_to(last_fraction);
    if (!u.at_most(minima.lasts[minima.offsets[1] - 1]))
      return Independent<AliasRows>{rest}(x, y, more);
    const u32 common = minima.invert(0, u);
    return {common, common};
  }
};

/// The same with the minima of just the two rows, which meets as often as any coupling can.
struct Optimal {
  static constexpr u32 spare_blocks = 2;
  Rows rows;

  TAUMIX_HD Both<u32> operator()(u32 x, u32 y, auto& more) const {
    const auto u = more.up_to(last_fraction);
    u64 overlap = 0;
    for (Cursor own{rows, x}, other{rows, y}; !own.done(); ++own.entry) {
      if (!other.seek(own.column())) continue;
      overlap += least_of(own.span(), other.span());
      if (u.at_most(overlap++)) return {own.column(), own.column()};
    }
    return {from_excess(x, y, more.up_to(~overlap)), from_excess(y, x, more.up_to(~overlap))};
  }

 private:
  struct Cursor {
    const Rows& rows;
    u32 row;
    u32 entry = rows.offsets[row];

    TAUMIX_HD bool done() const { return entry == rows.offsets[row + 1]; }
    TAUMIX_HD u32 column() const { return rows.columns[entry]; }
    TAUMIX_HD u64 span() const { return rows.span(row, entry); }
    TAUMIX_HD bool seek(u32 wanted) {
      while (!done() && column() < wanted) ++entry;
      return !done() && column() == wanted;
    }
  };

  /// Inverts what one row has beyond another.
  TAUMIX_HD u32 from_excess(u32 row, u32 other_row, const auto& u) const {
    u64 passed = 0;
    for (Cursor own{rows, row}, other{rows, other_row};; ++own.entry) {
      const bool in_both = other.seek(own.column());
      if (in_both && own.span() <= other.span()) continue;
      passed += in_both ? own.span() - other.span() - 1 : own.span();
      if (u.at_most(passed++)) return own.column();
    }
  }
};

}  // namespace taumix::matrix
