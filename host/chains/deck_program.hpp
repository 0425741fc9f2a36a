#pragma once

#include <limits>

#include "kernels/compile.hpp"
#include "taumix/chain.hpp"
#include "taumix/identity.hpp"

namespace taumix {

/// The identity coupling of a shuffle, in cells no wider than the deck needs.
template <template <class> class Shuffle>
Program identity_of_decks(const Starts& starts) {
  const auto cards = static_cast<u32>(starts.from.size());
  const auto in_cells_of = [&]<class Card>(Card) {
    return compile(Identity<Shuffle<Card>>{{cards}},
                   side_by_side<Card>(Shuffle<Card>::cells_of(starts.from),
                                      Shuffle<Card>::cells_of(starts.to)));
  };
  return cards <= std::numeric_limits<u16>::max() ? in_cells_of(u16{}) : in_cells_of(u32{});
}

}  // namespace taumix
