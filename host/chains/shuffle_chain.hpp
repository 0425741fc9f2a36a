#pragma once

#include <limits>

#include "host/chains/common.hpp"
#include "kernels/compile_probe.hpp"
#include "taumix/identity.hpp"

namespace taumix {

/// A shuffle whose rule takes the type of a card, and has `cells_of` a deck.
template <template <class> class Shuffle>
class ShuffleChain : public DeckChain {
 public:
  using DeckChain::DeckChain;

  /// The identity coupling, in cells no wider than the deck needs.
  Program program(std::string_view /*method*/, const Starts& starts,
                  Memory& /*memory*/) const override {
    const auto in_cells_of = [&]<class Card>(Card) {
      const Starts cells = cells_of(starts);
      return compile(Identity<Shuffle<Card>>{{size()}}, side_by_side<Card>(cells.from, cells.to));
    };
    return size() <= std::numeric_limits<u16>::max() ? in_cells_of(u16{}) : in_cells_of(u32{});
  }

  Program one_copy(const State& start, Memory& /*memory*/) const override {
    return compile_for_enumeration(Shuffle<u32>{size()}, Shuffle<u32>::cells_of(start));
  }

 protected:
  Probe probe_from_sorted(const auto& measure) const {
    return make_probe(Shuffle<u32>{size()}, measure, cells_of(read_starts(*this)));
  }

 private:
  static Starts cells_of(const Starts& decks) {
    return {Shuffle<u32>::cells_of(decks.from), Shuffle<u32>::cells_of(decks.to)};
  }
};

}  // namespace taumix
