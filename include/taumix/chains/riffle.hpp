// The inverse riffle shuffle, which mixes exactly as fast as the riffle: give each card a random
// bit, and move the cards with 0 to the top, in their order.
//
// Certificate: the identity coupling from a deck and its reverse. Cards with different histories of
// bits are in the same order in every copy, and the others are as they began. So this pair meets
// only when all histories differ, and then all copies agree.
#pragma once

#include <algorithm>
#include <vector>

#include "taumix/rule.hpp"

namespace taumix::riffle {

/// The cells are the deck, then scratch for each card and each position, which is 0 between steps.
template <class Card>
struct Shuffle {
  using Cell = Card;
  u32 cards;

  static Draws draws() { return {}; }

  TAUMIX_HD void apply(Move /*move*/, auto& cells, auto more) const {
    const auto bit_of = [&](u32 card) { return cards + card; };
    const auto next_at = [&](u32 position) { return 2 * cards + position; };

    constexpr u32 bits_per_draw = 31;
    u32 zeros = cards;
    for (u32 card = 0, bits = 0; card < cards; ++card, bits >>= 1) {
      if (card % bits_per_draw == 0)
        bits = more.below(1U << std::min(cards - card, +bits_per_draw));
      cells.set(bit_of(card), static_cast<Card>(bits & 1));
      zeros -= bits & 1;
    }
    for (u32 position = 0, ones_above = 0; position < cards; ++position) {
      const u32 bit = cells[bit_of(cells[position])];
      const u32 destination = bit * (zeros + ones_above) + (1 - bit) * (position - ones_above);
      cells.set(next_at(destination), cells[position]);
      ones_above += bit;
    }
    for (u32 i = 0; i < cards; ++i) {
      cells.set(i, cells[next_at(i)]);
      cells.set(next_at(i), Card{0});
      cells.set(bit_of(i), Card{0});
    }
  }

  static std::vector<u32> cells_of(std::vector<u32> deck) {
    deck.resize(3 * deck.size());
    return deck;
  }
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
