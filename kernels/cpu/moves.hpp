// Draws and decodes hundreds of moves at once in vector registers. It knows no chain.
#pragma once

#include <array>

#include "taumix/portable.hpp"
#include "taumix/random/decoder.hpp"
#include "taumix/random/stream.hpp"

namespace taumix::cpu {

/// The fewest steps that fill whole vectors on every target.
inline constexpr u32 step_granule = 128;

struct Moves {
  static constexpr u32 capacity = 4 * step_granule;
  alignas(64) std::array<u32, capacity> a, b;
};

/// Words [4 * first_block, 4 * first_block + count) of one pair's stream. `count` is a multiple of
/// the granule, and the blocks all have the same high half.
void generate_words(u64 key, u64 pair, u64 first_block, u32 count, u32* words);

/// The moves of `count` steps from `first` on, exactly as Decoder::decode gives them. `count` is
/// the granule or the capacity, and the first step is a multiple of it.
void draw_moves(const Decoder& decoder, Position first, u32 count, Moves& moves);

}  // namespace taumix::cpu
