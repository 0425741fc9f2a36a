// Shuffling by putting two random adjacent cards in a random order.
//
// Certificate: the identity coupling from the sorted and the reversed deck. A step is monotone in
// each count #{j <= i : deck[j] >= k}, and these two decks are the extremes, so every other copy
// stays between them.
#pragma once

#include "taumix/rule/rule.hpp"

namespace taumix::adjacent_transpositions {

template <class Card>
struct Shuffle {
  using Cell = Card;
  u32 cards;

  Ranges draws() const { return {cards > 1 ? cards - 1 : 1, 2}; }

  TAUMIX_HD void apply(Move move, auto& deck, auto /*more*/) const {
    if (cards == 1) return;
    const auto [position, descending] = move;
    const u32 upper = deck[position];
    const u32 lower = deck[position + 1];
    const u32 exchange = (upper ^ lower) * (u32{upper > lower} ^ descending);
    deck.set(position, static_cast<Card>(upper ^ exchange));
    deck.set(position + 1, static_cast<Card>(lower ^ exchange));
  }
};

/// Wilson's statistic Σ w[i]·w[deck[i]], the slowest to decay when w is half a period of a cosine.
struct Correlation {
  u32 cards;
  const std::int32_t* weights;
  std::int64_t largest;  // Σ w[i]², which is added so that no value is negative

  TAUMIX_HD u64 operator()(const auto& deck, u64 /*step*/) const {
    std::int64_t sum = largest;
    for (u32 i = 0; i < cards; ++i) sum += std::int64_t{weights[i]} * weights[deck[i]];
    return sum;
  }
};

}  // namespace taumix::adjacent_transpositions
