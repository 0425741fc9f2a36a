// Shuffling by moving a random card to the top.
//
// Certificate: the identity coupling from a deck and its reverse. Drawn cards lie on top in the
// same order in every copy, so two decks agree exactly when their undrawn cards are in the same
// order. In this pair no two cards are, so it is the last to meet.
#pragma once

#include "taumix/rule/rule.hpp"

namespace taumix::move_to_top {

/// The deck is a ring of links, so a move costs O(1). Card number `cards` closes the ring: it is
/// above the top card and below the bottom one.
template <class Card>
struct Shuffle {
  using Cell = Card;
  u32 cards;

  Ranges draws() const { return {cards}; }

  TAUMIX_HD void apply(Move move, auto& links, auto /*more*/) const {
    const auto stack = [&](u32 upper, u32 lower) {
      links.set(below(upper), static_cast<Card>(lower));
      links.set(above(lower), static_cast<Card>(upper));
    };
    const u32 card = move.a;
    stack(links[above(card)], links[below(card)]);
    stack(card, links[below(cards)]);
    stack(cards, card);
  }

  TAUMIX_HD static u32 above(u32 card) { return 2 * card; }
  TAUMIX_HD static u32 below(u32 card) { return 2 * card + 1; }
};

/// The length of the ascending run at the bottom. From a sorted deck it holds every undrawn card.
struct BottomRun {
  u32 cards;
  u32 longest;  // it counts no further

  TAUMIX_HD u64 operator()(const auto& links, u64 /*step*/) const {
    u32 length = 0;
    for (u32 card = cards; length < longest && links[Shuffle<u32>::above(card)] < card; ++length) {
      card = links[Shuffle<u32>::above(card)];
    }
    return length;
  }
};

}  // namespace taumix::move_to_top
