#include "taumix/chains/riffle.hpp"

#include <algorithm>
#include <cmath>

#include "host/chains/built_in/shuffle_model.hpp"

namespace taumix::riffle {
namespace {

State with_scratch(State deck) {
  deck.resize(2 * deck.size() + Shuffle<u32>::bit_cells(static_cast<u32>(deck.size())));
  return deck;
}

/// The scratch cells are 0 between steps, so the highest card gives the deck's size.
State without_scratch(State cells) {
  cells.resize(std::ranges::max(cells) + 1);
  return cells;
}

struct Model : ShuffleModel<Shuffle, with_scratch, without_scratch> {
  using ShuffleModel::ShuffleModel;

  Chain describe(Parameters& /*parameters*/) const {
    Chain chain = outline("riffle", [this](Memory&) {
      return Measure<Descents>{"the number of descents", {n}, n, eulerian_law(n)};
    });
    chain.has_sweeps = false;
    return chain;
  }

  Outlook outlook() const { return {4.0 * n, 2 * std::log2(n) + 20}; }
};

}  // namespace

extern ChainType type() {
  return chain_type<Model>(
      {"riffle", "the riffle shuffle, through its inverse", "-n 52", {cards_option}},
      {{{"identity", MethodKind::ExtremalPair, "a deck against its reverse"},
        &Model::identity,
        &Model::outlook}});
}

}  // namespace taumix::riffle
