// What a chain or a method must provide. A rule is a small struct that knows nothing of threads,
// memory spaces or Philox. Its state is an array of cells, read by `cells[i]` and written by
// `cells.set(i, value)`. Draws that depend on the state come from `more` (SpareWords).
// A rule with several layouts of one state has `tidy(cells)`, which picks one for enumerations.
#pragma once

#include <concepts>
#include <type_traits>

#include "taumix/portable.hpp"
#include "taumix/random/draws.hpp"
#include "taumix/random/stream.hpp"

namespace taumix {

/// Cells in one plain array.
template <class Cell>
struct CellArray {
  Cell* data;

  TAUMIX_HD Cell operator[](u32 i) const { return data[i]; }
  TAUMIX_HD void set(u32 i, Cell value) const { data[i] = value; }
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
concept Rule =
    std::is_trivially_copyable_v<R> && (SingleSite<R> || MultiSite<R>) && requires(const R rule) {
      { rule.draws() } -> std::same_as<Draws>;
    };

/// A coupling, or a process that stands for one. It has met once all its cells are settled.
/// If it defines `watched_cells`, only that many leading cells count, and the rest are scratch.
template <class R>
concept Method = Rule<R> && requires(typename R::Cell cell) {
  { R::settled(cell) } -> std::same_as<bool>;
};

/// One copy that is measured at given times, for lower bounds; see observed.hpp.
template <class R>
concept HasStatistic = requires(const R rule, CellArray<typename R::Cell> cells, u64 step) {
  { rule.statistic(cells, step) } -> std::same_as<u32>;
};

/// A method that can tell in which state its copies have met.
template <class R>
concept HasMeetingState = requires(const R rule, CellArray<typename R::Cell> cells) {
  { rule.meeting_state(cells) } -> std::same_as<u32>;
};

/// A single-site method whose step reads no cell but those of vertex `move.a` and its neighbors in
/// the view that `neighborhoods` gives. Steps at vertices that are not adjacent then commute.
template <class R>
concept Local = Method<R> && SingleSite<R> && !HasStatistic<R> && !HasMeetingState<R> &&
                requires(const R rule) { rule.neighborhoods().vertices; };

template <Method R>
TAUMIX_HD bool is_unsettled(u32 index, typename R::Cell cell) {
  if constexpr (requires { R::watched_cells; }) {
    if (index >= R::watched_cells) return false;
  }
  return !R::settled(cell);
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
