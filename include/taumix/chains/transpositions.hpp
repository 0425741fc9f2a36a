// Shuffling by random transpositions: swap a random card with the one at a random position.
//
// Under the identity coupling no one pair of decks is slowest at all times, so it certifies
// nothing. The certificate is a strong stationary time.
#pragma once

#include "taumix/rule/rule.hpp"

namespace taumix::transpositions {

/// Keeps the deck and its inverse, so a move costs O(1).
template <class Card>
struct Shuffle {
  using Cell = Card;
  u32 cards;

  Ranges draws() const { return {cards, cards}; }

  TAUMIX_HD static void apply(Move move, auto& deck, auto /*more*/) {
    const auto put = [&](u32 card, u32 position) {
      deck.set(card_at(position), static_cast<Card>(card));
      deck.set(position_of(card), static_cast<Card>(position));
    };
    const auto [card, position] = move;
    put(deck[card_at(position)], deck[position_of(card)]);
    put(card, position);
  }

  TAUMIX_HD static u32 card_at(u32 position) { return 2 * position; }
  TAUMIX_HD static u32 position_of(u32 card) { return 2 * card + 1; }
};

/// How many cards are where a sorted deck has them.
struct FixedPoints {
  u32 cards;
  u32 most;  // it counts no further

  TAUMIX_HD u64 operator()(const auto& deck, u64 /*step*/) const {
    u32 count = 0;
    for (u32 i = 0; i < cards && count < most; ++i)
      count += u32{deck[Shuffle<u32>::card_at(i)] == i};
    return count;
  }
};

/// Broder's marking. Of the two cards swapped, mark the first if it is unmarked and the second is
/// marked or the same card. The marked cards are always in uniformly random order, so from every
/// start P^t >= (1 - P[T > t]) π, where T is when all are marked. Hence dbar(t) <= P[T > t].
struct Marking {
  using Cell = u32;  // the number of unmarked cards
  static constexpr u32 hooks = Hook::first_cell_only;
  u32 cards;

  Ranges draws() const { return {cards, cards}; }
  TAUMIX_HD static bool settled(Cell unmarked) { return unmarked == 0; }

  /// Only the count matters: `unmarked` first cards times `marked + 1` second ones add a mark.
  TAUMIX_HD void apply(Move move, auto& cells, auto /*more*/) const {
    const u32 unmarked = cells[0];
    const u32 marks = u32{move.a < unmarked} & u32{move.b <= cards - unmarked};
    cells.set(0, unmarked - marks);
  }
};

}  // namespace taumix::transpositions
