// What a chain or a method must provide. A rule is a small struct that knows nothing of threads,
// memory spaces or Philox. Its state is an array of cells, read by `cells[i]` and written by
// `cells.set(i, value)`. Draws that depend on the state come from `more` (SpareWords).
#pragma once

#include "taumix/rule/portable.hpp"
#include "taumix/rule/stream.hpp"

namespace taumix {

/// The two uniform integers that a rule draws at every step. A description may add cuts to these,
/// which make `b` a coin: see Draws.
struct Ranges {
  u32 a_range = 1, b_range = 1;
  /// A hint that changes no result: most steps take about this many blocks of four words from
  /// `more`, so a CPU should prepare them in its vectors.
  u32 spare_blocks = 0;
};

/// The outcome of one step's draws.
struct Move {
  u32 a, b;

  bool operator==(const Move&) const = default;
};

/// Cells in one plain array.
template <class Cell>
struct CellArray {
  Cell* data;
  u32 size = ~u32{0};

  TAUMIX_HD Cell& at(u32 i) const {
    TAUMIX_EXPECT(i < size);
    return data[i];
  }
  TAUMIX_HD Cell operator[](u32 i) const { return at(i); }
  TAUMIX_HD void set(u32 i, Cell value) const { at(i) = value; }
};

/// `update` gives the new value of cell `move.a`, and a step changes no other cell.
template <class R>
concept SingleSite =
    requires(const R rule, Move move, CellArray<typename R::Cell> cells, SpareWords<Philox> more) {
      { rule.update(move, cells, more) } -> std::same_as<typename R::Cell>;
    };

/// `apply` writes whichever cells it must.
template <class R>
concept MultiSite = requires(const R rule, Move move, CellArray<typename R::Cell> cells,
                             SpareWords<Philox> more) { rule.apply(move, cells, more); };

template <class R>
concept Rule = std::is_trivially_copyable_v<R> && (SingleSite<R> || MultiSite<R>) &&
               requires(const R rule) { rule.draws().a_range; };

/// A coupling, or a process that stands for one. It has met once all its cells are settled.
template <class R>
concept Method = Rule<R> && requires(typename R::Cell cell) {
  { R::settled(cell) } -> std::same_as<bool>;
};

/// A method lists its optional features in `static constexpr u32 hooks`. The list and the members
/// must agree, so that a misspelling of either is an error.
struct Hook {
  static constexpr u32 first_cell_only = 1;  // the other cells are scratch, and need not settle
  static constexpr u32 observe = 2;          // `observe(cells, step)` gives a number to count
  static constexpr u32 restart_y = 4;        // `restart_y(cells, start)` resets the second copy
  static constexpr u32 long_step = 8;        // a kernel gains nothing by unrolling its steps
  static constexpr u32 spare_bits = 16;      // no cell ever has either of the two `spare_bits`
};

template <class R, u32 Feature>
concept Declares = (R::hooks & Feature) != 0;

template <class R>
concept HasSoundHooks =
    Declares<R, Hook::observe> == requires(const R rule, CellArray<typename R::Cell> cells) {
      rule.observe(cells, u64{});
    } && Declares<R, Hook::restart_y> == requires(const R rule, CellArray<typename R::Cell> cells) {
      rule.restart_y(cells, cells.data);
    } && Declares<R, Hook::spare_bits> == requires { requires R::spare_bits != 0; };

/// A single-site method whose step reads no cell but those of vertex `move.a` and its neighbors in
/// the view that `neighborhoods` gives. Steps at vertices that are not adjacent then commute.
template <class R>
concept Local = Method<R> && SingleSite<R> && !Declares<R, Hook::observe> &&
                requires(const R rule) { rule.neighborhoods().vertices; };

/// Says how many leading cells must settle.
template <Method R>
TAUMIX_HD constexpr u32 watched_cells(u32 cell_count) {
  return Declares<R, Hook::first_cell_only> ? 1 : cell_count;
}

template <Method R>
TAUMIX_HD bool is_unsettled(u32 index, typename R::Cell cell) {
  return (index == 0 || !Declares<R, Hook::first_cell_only>) && !R::settled(cell);
}

template <Rule R>
TAUMIX_HD void take_step(const R& rule, Move move, auto& cells, auto more) {
  if constexpr (SingleSite<R>) {
    cells.set(move.a, rule.update(move, cells, more));
  } else {
    rule.apply(move, cells, more);
  }
}

}  // namespace taumix
