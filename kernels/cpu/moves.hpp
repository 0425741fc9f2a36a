// Draws and decodes hundreds of moves at once in vector registers. It knows no chain.
#pragma once

#include <array>

#include "taumix/portable.hpp"
#include "taumix/random/decoder.hpp"
#include "taumix/random/stream.hpp"

namespace taumix::cpu {

/// The fewest words that fill whole vectors on every target.
inline constexpr u32 word_granule = 128;

struct Moves {
  static constexpr u32 capacity = 512;
  static constexpr u32 lookahead = 32;  // `a` has valid vertices this far past any move
  alignas(64) std::array<u32, capacity + lookahead> a{};
  alignas(64) std::array<u32, capacity> b{};

  /// The first blocks of each step's `more`, for rules that ask for them.
  u32 prepared_words = 0;
  alignas(64)
      std::array<u32, std::size_t{PreparedWords::block_stride} * Draws::most_spare_blocks> spare;

  const u32* spare_of(u64 move) const {
    return spare.data() + 4 * (move % (PreparedWords::block_stride / 4));
  }
};

/// Words [4 * first_block, 4 * first_block + count) of one pair's stream. `count` is a multiple of
/// the granule, and the blocks all have the same high half.
void generate_words(u64 key, u64 pair, u64 first_block, u32 count, u32* words);

/// The moves of `count` steps from `first` on, exactly as Decoder::decode gives them. `count` is a
/// power of 2 from the granule to the capacity, and the first step is a multiple of it.
void draw_moves(const Decoder& decoder, Position first, u32 count, Moves& moves);

/// Whether the vectors that were chosen are AVX2 or wider.
bool has_avx2();

}  // namespace taumix::cpu
