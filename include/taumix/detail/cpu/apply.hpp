// The CPU's inner loop, the only part of its back end that is compiled for each rule.
#pragma once

#include <utility>

#include "taumix/detail/cpu/moves.hpp"
#include "taumix/rule/adjacency.hpp"

namespace taumix::cpu {

/// Moves the witness on to the next unsettled cell, if there is one.
template <Method R>
bool find_witness(const typename R::Cell* cells, u32 cell_count, u32& witness) {
  cell_count = watched_cells<R>(cell_count);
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

/// Past these sizes, a graph's rows and then the cells no longer stay in a core's own cache.
inline constexpr u32 most_cached_vertices = 12'000;
inline constexpr std::size_t most_cached_bytes = 400'000;

/// GCC deletes a function that only prefetches, unless it has some other effect.
inline void prefetch(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");
}

// These prefetch what vertex `later` indexes, and what has arrived by now for vertex `sooner`.
inline void prefetch_rows(const Adjacency& graph, u32 later, u32 sooner) {
  prefetch(graph.offsets + later);
  prefetch(graph.table + graph.offsets[sooner]);
  prefetch(graph.table + graph.offsets[sooner + 1]);
}

template <u32 Degree>
void prefetch_rows(const RegularAdjacency<Degree>& graph, u32 later, u32 /*sooner*/) {
  prefetch(graph.chunks + later);
  if (Degree % 4 != 0) prefetch(&graph.chunks[later].vertices.back());  // a second line
}

template <u32 Width>
void prefetch_rows(const PaddedAdjacency<Width>& graph, u32 later, u32 sooner) {
  prefetch(graph.offsets + later);
  prefetch(graph.second_chunks + later);
  prefetch(graph.chunks + later);
  prefetch(graph.chunks + graph.second_chunks[sooner]);
  prefetch(graph.chunks + graph.second_chunks[sooner + 1] - 1);
}

/// The moves are known ahead: fetch a later one's row, and a nearer one's cell. Fetching its
/// neighbors' cells too was 10 to 35% slower on a million vertices.
template <Local R>
void look_ahead(const R& rule, const typename R::Cell* cells, u32 cell_count, const u32* vertices) {
  const auto& graph = rule.neighborhoods();
  prefetch_rows(graph, vertices[Moves::lookahead], vertices[Moves::lookahead * 3 / 4]);
  if (cell_count * sizeof(*cells) > most_cached_bytes)
    prefetch(cells + vertices[Moves::lookahead / 2]);
}

/// The rule comes by value so that stores to the cells cannot alias it.
template <bool LooksAhead, Method R>
[[gnu::flatten]] bool apply_moves(const R rule, const Moves& __restrict moves, u32 begin, u32 end,
                                  Slot& __restrict slot) {
  const CellArray cells{static_cast<typename R::Cell*>(slot.cells), slot.cell_count};
  const Position first{slot.leg.seed, slot.run.pair, slot.run.step - begin};
  const u32 prepared_words = moves.prepared_words;
  u32 witness = slot.witness;
  u32 next_a = moves.a[begin];  // loaded a step early, which shortens each step's chain of loads
  for (u64 i = begin; i < end; ++i) {
    if constexpr (LooksAhead) look_ahead(rule, cells.data, cells.size, &moves.a[i]);
    const Move move{std::exchange(next_a, moves.a[i + 1]), moves.b[i]};
    const PreparedWords prepared{moves.spare_of(i), prepared_words};
    take_step(
        rule, move, cells,
        SpareWords<Philox>({first.seed, first.pair, first.step + i}, Purpose::More, prepared));

    if constexpr (Declares<R, Hook::first_cell_only>) witness = 0;
    const bool touched = !SingleSite<R> || move.a == witness;
    if (touched && R::settled(cells[witness]) && slot.leg.stops_on_meeting()) [[unlikely]] {
      if (!find_witness<R>(cells.data, cells.size, witness)) {
        slot.run.step = first.step + i + 1;
        return true;
      }
    }
  }
  slot.run.step = first.step + end;
  slot.witness = witness;
  return false;
}

#ifdef __x86_64__
/// The same with the bit counts, shifts and blends that every CPU with AVX2 has.
template <bool LooksAhead, Method R>
[[gnu::flatten, gnu::aligned(64), gnu::target("avx2,bmi,bmi2,popcnt")]] bool apply_moves_avx2(
    const R rule, const Moves& moves, u32 begin, u32 end, Slot& slot) {
  return apply_moves<LooksAhead>(rule, moves, begin, end, slot);
}
#endif

template <Method R, auto Near, auto Far>
bool apply_by_size(const void* rule, const Moves& moves, u32 begin, u32 end, Slot& slot) {
  const auto loop = slot.cell_count > most_cached_vertices ? Far : Near;
  return loop(*static_cast<const R*>(rule), moves, begin, end, slot);
}

template <Method R>
Loops loops_for() {
  using Cell = R::Cell;
  return {
#ifdef __x86_64__
      has_avx2() ? apply_by_size<R, apply_moves_avx2<false, R>, apply_moves_avx2<Local<R>, R>>
                 : apply_by_size<R, apply_moves<false, R>, apply_moves<false, R>>,
#else
      apply_by_size<R, apply_moves<false, R>, apply_moves<Local<R>, R>>,
#endif
      [](Slot& slot) {
        return !find_witness<R>(static_cast<const Cell*>(slot.cells), slot.cell_count,
                                slot.witness);
      },
      [](const void* rule, bool has_met, const void* start, Slot& slot) {
        const CellArray cells{static_cast<Cell*>(slot.cells), slot.cell_count};
        return end_leg(*static_cast<const R*>(rule), slot.leg, has_met, slot.run, cells,
                       static_cast<const Cell*>(start), {0, slot.cell_count, 1}, slot.observed);
      }};
}

}  // namespace taumix::cpu
