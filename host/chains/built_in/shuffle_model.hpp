// What the descriptions of shuffles share.
#pragma once

#include <functional>
#include <limits>

#include "host/chains/laws.hpp"
#include "host/chains/state_spaces.hpp"
#include "taumix/detail/error.hpp"
#include "taumix/detail/probe.hpp"

namespace taumix {

inline constexpr OptionInfo cards_option{"n", "N", "the number of cards"};

inline State unchanged(State deck) { return deck; }

/// The rule takes the type of a card. The two functions turn a deck into its cells and back.
template <template <class> class Shuffle, State (*CellsOf)(State) = unchanged,
          State (*DeckOf)(State) = unchanged>
struct ShuffleModel {
  u32 n;

  explicit ShuffleModel(Parameters& parameters) : n(parameters.integer("n", 1, max_vertices)) {}

  /// `measure_in(memory)` gives the statistic for lower bounds, which begin from the sorted deck.
  Chain outline(const char* name, auto measure_in) const {
    return {concat(name, ", n = ", n), n, decks(n),
            [this](Memory&) { return compile_for_enumeration(Shuffle<u32>{n}, layout<u32>()); },
            [=, this](const std::optional<Starts>&, Memory& memory) {
              return make_probe(Shuffle<u32>{n}, layout<u32>(), measure_in(memory),
                                decks(n).default_starts());
            }};
  }

  /// Its cells are no wider than the deck needs.
  Program identity(Memory& /*memory*/) const {
    return n <= std::numeric_limits<u16>::max()
               ? compile_pair(Identity<Shuffle<u16>>{{n}}, layout<u16>())
               : compile_pair(Identity<Shuffle<u32>>{{n}}, layout<u32>());
  }

  template <class Card>
  static Layout<Card> layout() {
    return reshaped<Card>(CellsOf, DeckOf);
  }
};

}  // namespace taumix
