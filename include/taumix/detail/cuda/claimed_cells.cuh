// Cells whose two spare bits show where a window's steps are. A step loads its neighbors anyway, so
// it learns for free whether another step is beside it. Writing a cell clears its claims.
#pragma once

#include <cuda_runtime.h>

#include "taumix/rule/adjacency.hpp"
#include "taumix/rule/rule.hpp"

namespace taumix::gpu {

template <Local R>
struct ClaimedCells {
  using Cell = R::Cell;
  static_assert(sizeof(Cell) <= sizeof(u32));
  CellArray<Cell> cells;

  TAUMIX_HD Cell operator[](u32 i) const {
    const auto value = static_cast<Bits>(bits(i) & ~R::spare_bits);
    Cell cell;
    memcpy(&cell, &value, sizeof cell);
    return cell;
  }
  TAUMIX_HD void set(u32 i, Cell value) const { cells.set(i, value); }

  __device__ void claim(u32 v) const {
    constexpr u32 per_word = sizeof(u32) / sizeof(Cell);
    u32* word = reinterpret_cast<u32*>(cells.data) + v / per_word;
    const u32 shift = v % per_word * (32 / per_word);
    if ((atomicOr(word, claimed << shift) & claimed << shift) != 0)
      atomicOr(word, claimed_twice << shift);
  }

  /// Says whether v's claim is the only one on it and around it.
  __device__ bool is_alone(const auto& graph, u32 v) const {
    u32 around = 0;
    for_each_neighbor(graph, v, [&](u32 w) { around |= bits(w); });
    return ((around & claimed) | (bits(v) & claimed_twice)) == 0;
  }

 private:
  using Bits =
      std::conditional_t<sizeof(Cell) == 1, u8, std::conditional_t<sizeof(Cell) == 2, u16, u32>>;
  static constexpr u32 claimed = lowest_bit(R::spare_bits);
  static constexpr u32 claimed_twice = R::spare_bits - claimed;

  TAUMIX_HD u32 bits(u32 i) const {
    const Cell cell = cells[i];
    Bits value = 0;
    memcpy(&value, &cell, sizeof cell);
    return value;
  }
};

}  // namespace taumix::gpu
