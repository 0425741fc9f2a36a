// The CPU's inner loop, the only part of its back end that is compiled for each rule.
#pragma once

#include "kernels/cpu/moves.hpp"
#include "taumix/identity.hpp"
#include "taumix/rule.hpp"

namespace taumix::cpu {

struct Slot {
  Position at;
  void* cells;
  /// An unsettled cell. Watching one is cheaper than counting all: a step rarely settles it, and
  /// the search for another costs O(1) a step on average.
  u32 witness;

  const u64* next_test_time;
  u32* observed;  // where the next statistic, or the meeting state, is noted
};

/// Moves the witness on to the next unsettled cell, if there is one.
template <Method R>
bool find_witness(const typename R::Cell* cells, u32 cell_count, u32& witness) {
  if constexpr (requires { R::watched_cells; }) cell_count = R::watched_cells;
  const auto find_in = [&](u32 begin, u32 end) {
    for (u32 i = begin; i < end; ++i) {
      if (!R::settled(cells[i])) {
        witness = i;
        return true;
      }
    }
    return false;
  };
  return find_in(witness, cell_count) || find_in(0, witness);
}

/// One copy alone never meets.
template <Rule R>
bool has_met(const typename R::Cell* cells, u32 cell_count) {
  if constexpr (Method<R>) {
    u32 witness = 0;
    return !find_witness<R>(cells, cell_count, witness);
  } else {
    return false;
  }
}

/// Stops early, and returns true, at the step where the slot meets. The rule comes by value so that
/// stores to the cells cannot alias it.
template <bool CanMeet, Method R>
[[gnu::flatten]] bool apply_moves(const R rule, u32 cell_count, const Moves& moves, u32 count,
                                  Slot& slot) {
  const CellArray cells{static_cast<typename R::Cell*>(slot.cells)};
  const Position first = slot.at;
  u32 witness = slot.witness;
  for (u64 i = 0; i < count; ++i) {
    if constexpr (HasStatistic<R>) {
      if (first.step + i == *slot.next_test_time) {
        *slot.observed++ = rule.statistic(cells, *slot.next_test_time++);
      }
    }
    const Move move{moves.a[i], moves.b[i]};
    take_step(rule, move, cells,
              SpareWords<Philox>({first.seed, first.pair, first.step + i}, Purpose::More));

    const bool touched = !SingleSite<R> || move.a == witness;
    if (CanMeet && touched && R::settled(cells[witness])) [[unlikely]] {
      if (!find_witness<R>(cells.data, cell_count, witness)) {
        if constexpr (HasMeetingState<R>) *slot.observed++ = rule.meeting_state(cells);
        slot.at.step += i + 1;
        return true;
      }
    }
  }
  slot.at.step += count;
  slot.witness = witness;
  return false;
}

/// Ends the first copy's lead, and says whether the two copies are together.
template <TwoCopies R>
bool end_lead(const R& rule, u32 cell_count, const void* start, Slot& slot) {
  const CellArray cells{static_cast<typename R::Cell*>(slot.cells)};
  restart_y(rule, cells, static_cast<const typename R::Cell*>(start), cell_count);
  return !find_witness<R>(cells.data, cell_count, slot.witness);
}

}  // namespace taumix::cpu
