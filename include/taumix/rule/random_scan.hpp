// The random scan: the schedule in which every step draws its own site. It knows where a step's
// random words lie, and turns them into a Move with exactly the declared law.
//
// Multiplying a word by a range gives a draw in the high half and leaves the low half for the next
// draw. Rejecting the few smallest leftovers makes both exactly uniform (Lemire, 2019). A coin
// compares the leftover with its cuts, and takes 64 more bits only if it is too close to call.
#pragma once

#include "taumix/rule/rule.hpp"

namespace taumix {

struct RandomScan {
  u32 a_range, b_range;
  u32 words_per_step;    // 1 if a and b share a word, else 2
  u32 a_floor, b_floor;  // a leftover below its floor is rejected
  u32 cut_count;
  u32 tie_width;          // a leftover in [edge, edge + tie_width) is too close to call
  const u32* edges;       // the cuts, on the leftover's scale
  const u64* remainders;  // how far into its tie each cut lies
  /// For many cuts: b by the leftover's leading bits, unless a cut or a tie makes that unsure.
  const u32* guide;
  u32 guide_shift;
  static constexpr u32 unsure = ~u32{0};

  /// A Philox block holds the words of this many steps, which is a power of 2.
  TAUMIX_HD u32 steps_per_block() const { return 4 >> (words_per_step - 1); }
  TAUMIX_HD u64 block_of(u64 step) const { return step >> (3 - words_per_step); }
  TAUMIX_HD u32 place_in_block(u64 step) const { return low_half(step) & (steps_per_block() - 1); }

  /// Consumes this step's share of `words`.
  template <class Generator>
  TAUMIX_HD Move decode(Words& words, Position at) const {
    SpareWords<Generator> spare(at, Purpose::Redraw);
    u32 first = words.take();
    u32 second = words_per_step == 2 ? words.take() : 0;
    while (true) {
      const u64 a = u64{first} * a_range;
      const u64 b = u64{words_per_step == 2 ? second : low_half(a)} * b_range;
      if (low_half(a) >= a_floor && low_half(b) >= b_floor) [[likely]] {
        return {high_half(a), cut_count == 0 ? high_half(b) : cuts_passed(low_half(b), spare)};
      }
      const u64 redrawn = spare.double_word();
      first = low_half(redrawn);
      second = high_half(redrawn);
    }
  }

  /// The same for four steps of one word each, with no branch but for a rejection or a tie.
  template <class Generator>
  TAUMIX_HD std::array<Move, 4> decode_four(const Words& block, Position at) const {
    const std::array<u32, 4> words{block.w0, block.w1, block.w2, block.w3};
    std::array<Move, 4> moves;
    std::array<u32, 4> leftovers;
    for (u32 i = 0; i < 4; ++i) {
      const u64 a = u64{words[i]} * a_range;
      const u64 b = u64{low_half(a)} * b_range;
      moves[i] = {high_half(a), high_half(b)};
      leftovers[i] = low_half(b);
    }
    u32 nearest = tie_width;
    if (guide != nullptr) {
      for (u32 i = 0; i < 4; ++i) {
        moves[i].b = guide[leftovers[i] >> guide_shift];
        if (moves[i].b == unsure) nearest = 0;
      }
    } else {
      TAUMIX_NO_UNROLL
      for (u32 cut = 0; cut < cut_count; ++cut) {
        for (u32 i = 0; i < 4; ++i) {
          moves[i].b += u32{leftovers[i] >= edges[cut]};
          nearest = least_of(nearest, leftovers[i] - edges[cut]);
        }
      }
    }
    const u32 least =
        least_of(least_of(leftovers[0], leftovers[1]), least_of(leftovers[2], leftovers[3]));
    if (least < b_floor || nearest < tie_width) [[unlikely]] {
      for (u32 i = 0; i < 4; ++i)
        moves[i] = decode_apart<Generator>(words[i], at.seed, at.pair, at.step + i);
    }
    return moves;
  }

 private:
  template <class Generator>
  TAUMIX_HD TAUMIX_NOINLINE Move decode_apart(u32 word, u64 seed, u64 pair, u64 step) const {
    Words words{word, 0, 0, 0};
    return decode<Generator>(words, {seed, pair, step});
  }

  TAUMIX_HD u32 cuts_passed(u32 leftover, auto& spare) const {
    if (guide != nullptr && guide[leftover >> guide_shift] != unsure)
      return guide[leftover >> guide_shift];
    u32 passed = 0;
    for (u32 span = cut_count; span > 0; span /= 2) {
      passed += edges[passed + (span - 1) / 2] <= leftover ? (span + 1) / 2 : 0;
    }
    const auto tied = [&] { return passed > 0 && leftover - edges[passed - 1] < tie_width; };
    if (tied()) [[unlikely]] {
      const u64 fraction = spare.double_word();
      while (tied() && fraction < remainders[passed - 1]) --passed;
    }
    return passed;
  }
};

}  // namespace taumix
