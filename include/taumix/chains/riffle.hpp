// The inverse riffle shuffle, which mixes exactly as fast as the riffle: give each card a random
// bit, and move the cards with 0 to the top, in their order.
//
// Certificate: the identity coupling from a deck and its reverse. Cards with different histories of
// bits are in the same order in every copy, and the others are as they began. So this pair meets
// only when all histories differ, and then all copies agree.
#pragma once

#include "taumix/rule/rule.hpp"

namespace taumix::riffle {

/// The cells are the deck, a pile, and the cards' bits. All but the deck are 0 between steps.
template <class Card>
struct Shuffle {
  using Cell = Card;
  u32 cards;

  static Ranges draws() { return {.spare_blocks = 1}; }

  TAUMIX_HD void apply(Move /*move*/, auto& cells, auto more) const {
    const u32 pile = cards;
    const u32 bits = 2 * cards;
    for (u32 i = 0; i < bit_cells(cards); ++i) {
      cells.set(
          bits + i,
          static_cast<Card>(more.below(1U << least_of(cards - i * bits_per_cell, +bits_per_cell))));
    }

    // A card goes to both places, and is then overwritten in the wrong one.
    u32 ones = 0;
    for (u32 position = 0; position < cards; ++position) {
      const Card card = cells[position];
      cells.set(position - ones, card);
      cells.set(pile + ones, card);
      ones += (cells[bits + card / bits_per_cell] >> (card % bits_per_cell)) & 1;
    }
    for (u32 i = 0; i < ones; ++i) {
      cells.set(cards - ones + i, cells[pile + i]);
      cells.set(pile + i, Card{0});
    }
    cells.set(pile + ones, Card{0});
    for (u32 i = 0; i < bit_cells(cards); ++i) cells.set(bits + i, Card{0});
  }

  static constexpr u32 bits_per_cell = 16;
  TAUMIX_HD static u32 bit_cells(u32 count) { return (count + bits_per_cell - 1) / bits_per_cell; }
};

/// From a sorted deck, t shuffles leave fewer than 2^t descents.
struct Descents {
  u32 cards;

  TAUMIX_HD u64 operator()(const auto& deck, u64 /*step*/) const {
    u32 count = 0;
    for (u32 i = 1; i < cards; ++i) count += u32{deck[i - 1] > deck[i]};
    return count;
  }
};

}  // namespace taumix::riffle
