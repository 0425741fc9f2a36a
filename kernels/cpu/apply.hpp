// The CPU's inner loop, the only part of its back end that is compiled for each rule.
#pragma once

#include <utility>

#include "kernels/cpu/moves.hpp"
#include "taumix/adjacency.hpp"
#include "taumix/identity.hpp"
#include "taumix/rule.hpp"

namespace taumix::cpu {

struct Slot {
  Position at;
  void* cells;
  /// An unsettled cell. Watching one is cheaper than counting all: a step rarely settles it, and
  /// the search for another costs O(1) a step on average.
  u32 witness;
  bool leading;  // the first copy is running alone, so the two cannot meet

  const u64* next_test_time;
  u32* observed;  // where the next statistic, or the meeting state, is noted
};

/// Moves the witness on to the next unsettled cell, if there is one.
template <Method R>
bool find_witness(const typename R::Cell* cells, u32 cell_count, u32& witness) {
  if constexpr (requires { R::watched_cells; }) cell_count = R::watched_cells;
  const auto find_in = [&](u32 begin, u32 end) {
    // Near a meeting nearly all are settled, and a loop with no exit runs in vectors.
    constexpr u32 stride = 32;
    for (; begin + stride <= end; begin += stride) {
      u8 any_unsettled = 0;
      for (std::size_t i = 0; i < stride; ++i) any_unsettled |= u8{!R::settled((cells + begin)[i])};
      if (any_unsettled != 0) break;
    }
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

/// Past these sizes, a graph's rows and then the cells no longer stay in a core's own cache.
inline constexpr u32 most_cached_vertices = 12'000;
inline constexpr std::size_t most_cached_bytes = 400'000;

/// The moves are known ahead: fetch a later one's row, and the cells that a nearer one's row names.
template <Local R>
void look_ahead(const R& rule, const typename R::Cell* cells, u32 cell_count, const u32* vertices) {
  const auto& graph = rule.neighborhoods();
  graph.prefetch(vertices[Moves::lookahead]);
  graph.prefetch_further(vertices[Moves::lookahead * 3 / 4]);
  if (cell_count * sizeof(*cells) <= most_cached_bytes) return;
  const u32 v = vertices[Moves::lookahead / 2];
  __builtin_prefetch(cells + v);
  for_each_neighbor(graph, v, [&](u32 w) { __builtin_prefetch(cells + w); });
}

/// Stops early, and returns true, at the step where the slot meets. The rule comes by value so that
/// stores to the cells cannot alias it.
template <bool LooksAhead, Method R>
[[gnu::flatten]] bool apply_moves(const R rule, u32 cell_count, const Moves& __restrict moves,
                                  u32 count, Slot& __restrict slot) {
  const CellArray cells{static_cast<typename R::Cell*>(slot.cells)};
  const Position first = slot.at;
  const u32 prepared_words = moves.prepared_words;
  u32 witness = slot.witness;
  u32 next_a = moves.a[0];  // loaded a step early, which shortens each step's chain of loads
  for (u64 i = 0; i < count; ++i) {
    if constexpr (LooksAhead) look_ahead(rule, cells.data, cell_count, &moves.a[i]);
    if constexpr (HasStatistic<R>) {
      if (first.step + i == *slot.next_test_time) {
        *slot.observed++ = rule.statistic(cells, *slot.next_test_time++);
      }
    }
    const Move move{std::exchange(next_a, moves.a[i + 1]), moves.b[i]};
    const PreparedWords prepared{moves.spare_of(i), prepared_words};
    take_step(
        rule, move, cells,
        SpareWords<Philox>({first.seed, first.pair, first.step + i}, Purpose::More, prepared));

    if constexpr (requires { R::watched_cells; }) {
      if (R::watched_cells == 1) witness = 0;
    }
    const bool touched = !SingleSite<R> || move.a == witness;
    if (touched && R::settled(cells[witness]) && !slot.leading) [[unlikely]] {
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

#ifdef __x86_64__
/// The same with the bit counts, shifts and blends that every CPU with AVX2 has.
template <bool LooksAhead, Method R>
[[gnu::flatten, gnu::target("avx2,bmi,bmi2,popcnt")]] bool apply_moves_modern(
    const R rule, u32 cell_count, const Moves& moves, u32 count, Slot& slot) {
  return apply_moves<LooksAhead>(rule, cell_count, moves, count, slot);
}
#endif

/// The loop that suits this machine and this many cells.
template <Method R>
auto loop_for(u32 cell_count) {
  const bool looks_ahead = cell_count > most_cached_vertices;
#ifdef __x86_64__
  if (has_avx2())
    return looks_ahead ? apply_moves_modern<Local<R>, R> : apply_moves_modern<false, R>;
  return apply_moves<false, R>;
#else
  return looks_ahead ? apply_moves<Local<R>, R> : apply_moves<false, R>;
#endif
}

/// Ends the first copy's lead, and says whether the two copies are together.
template <TwoCopies R>
bool end_lead(const R& rule, u32 cell_count, const void* start, Slot& slot) {
  const CellArray cells{static_cast<typename R::Cell*>(slot.cells)};
  restart_y(rule, cells, static_cast<const typename R::Cell*>(start), cell_count);
  return !find_witness<R>(cells.data, cell_count, slot.witness);
}

}  // namespace taumix::cpu
