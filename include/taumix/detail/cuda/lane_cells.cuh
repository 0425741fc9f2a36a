// One thread's cells, in shared or in global memory.
#pragma once

#include "taumix/detail/cuda/launch.hpp"

namespace taumix::gpu {

/// As many cells as fill a bank's four bytes, or one wider cell.
template <class Cell>
struct alignas(sizeof(Cell) < 4 ? 4 : sizeof(Cell)) Word {
  static_assert(8 % sizeof(Cell) == 0, "a cell has 1, 2, 4 or 8 bytes");
  static constexpr u32 capacity = sizeof(Cell) < 4 ? 4 / sizeof(Cell) : 1;
  std::array<Cell, capacity> cells;
};

/// A thread's words lie `Stride` apart. With a stride of one warp, each lane has a shared-memory
/// bank to itself, whichever cells the lanes ask for.
///
/// Writes keep a count of the unsettled cells. The CPU's search for a witness would diverge here.
template <Method R, u32 Stride>
struct LaneCells {
  using Cell = R::Cell;
  Word<Cell>* words;
  u32 unsettled;

  // NOLINTNEXTLINE(bugprone-implicit-widening-of-multiplication-result): 64 bits cost a GPU more
  TAUMIX_HD Word<Cell>& word(u32 index) const { return words[index * Stride]; }
  TAUMIX_HD Cell operator[](u32 i) const { return cell(i); }

  TAUMIX_HD void set(u32 i, Cell value) {
    unsettled += u32{is_unsettled<R>(i, value)} - u32{is_unsettled<R>(i, cell(i))};
    cell(i) = value;
  }

 private:
  TAUMIX_HD Cell& cell(u32 i) const {
    // Cell i, and those of the other lanes in the words before it. This takes fewer instructions.
    constexpr u32 capacity = Word<Cell>::capacity;
    return reinterpret_cast<Cell*>(words)[i + i / capacity * (capacity * (Stride - 1))];
  }
};

}  // namespace taumix::gpu
