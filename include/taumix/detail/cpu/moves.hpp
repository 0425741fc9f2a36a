// What the CPU's executor and its loops for each rule agree on. Hundreds of moves are drawn at once
// in vector registers, by code that knows no chain.
#pragma once

#include "taumix/rule/protocol.hpp"
#include "taumix/rule/random_scan.hpp"

namespace taumix::cpu {

/// The fewest words that fill whole vectors on every target.
inline constexpr u32 word_granule = 128;

struct Moves {
  static constexpr u32 capacity = 512;
  static constexpr u32 most_spare_blocks = 4;
  static constexpr u32 lookahead = 32;  // `a` has valid vertices this far past any move
  alignas(64) std::array<u32, capacity + lookahead> a{};
  alignas(64) std::array<u32, capacity> b{};

  /// The first blocks of each step's `more`, for rules that ask for them.
  u32 prepared_words = 0;
  alignas(64) std::array<u32, std::size_t{PreparedWords::block_stride} * most_spare_blocks> spare;

  const u32* spare_of(u64 move) const {
    return spare.data() + 4 * (move % (PreparedWords::block_stride / 4));
  }
};

/// One run and its cells.
struct Slot {
  Run run;
  Leg leg;
  void* cells;
  u32 cell_count;
  /// An unsettled cell. Watching one is cheaper than counting all: a step rarely settles it, and
  /// the search for another costs O(1) a step on average.
  u32 witness;
  u32* observed;
};

struct Loops {
  /// Applies the moves from `begin` to `end`, and stops with true if the slot's leg meets.
  bool (*apply_moves)(const void* rule, const Moves&, u32 begin, u32 end, Slot&) = nullptr;
  /// Moves the witness on to an unsettled cell, and returns true if there is none.
  bool (*has_met)(Slot&) = nullptr;
  Outcome (*end_leg)(const void* rule, bool has_met, const void* start, Slot&) = nullptr;
};

/// Generates words [4 * first_block, 4 * first_block + count) of one pair's stream. `count` is a
/// multiple of the granule, and the blocks all have the same high half.
void generate_words(u64 key, u64 pair, u64 first_block, u32 count, u32* words);

/// The moves of `count` steps from `first` on, exactly as RandomScan::decode gives them. `count` is
/// a power of 2 from the granule to the capacity, and the first step is a multiple of it.
void draw_moves(const RandomScan& scan, Position first, u32 count, Moves& moves);

/// Whether the vectors that were chosen are AVX2 or wider.
bool has_avx2();

}  // namespace taumix::cpu
