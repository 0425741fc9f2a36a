#include "taumix/chains/transpositions.hpp"

#include <algorithm>
#include <cmath>

#include "host/chains/built_in/shuffle_model.hpp"

namespace taumix::transpositions {
namespace {

State with_inverse(State deck) {
  State cells(2 * deck.size());
  for (u32 position = 0; position < deck.size(); ++position) {
    cells[Shuffle<u32>::card_at(position)] = deck[position];
    cells[Shuffle<u32>::position_of(deck[position])] = position;
  }
  return cells;
}

State without_inverse(State cells) {
  State deck(cells.size() / 2);
  for (u32 i = 0; i < deck.size(); ++i) deck[i] = cells[Shuffle<u32>::card_at(i)];
  return deck;
}

struct Model : ShuffleModel<Shuffle, with_inverse, without_inverse> {
  using ShuffleModel::ShuffleModel;

  Chain describe(Parameters& /*parameters*/) const {
    Chain chain = outline("transpositions", [this](Memory&) {
      const std::vector<double> law = rencontres_law(n);
      const auto most = static_cast<u32>(law.size() - 1);
      return Measure<FixedPoints>{"the number of fixed points", {n, most}, law.size(), law};
    });
    chain.states.far_from = [](State deck) {
      std::ranges::rotate(deck, deck.begin() + 1);
      return deck;
    };
    chain.theorems = [this](double eps) -> std::vector<Theorem> {
      return {{"identity coupling", "⌈log₂(1/ε)⌉·⌈2·Σ(n/k)²⌉",
               from_mean_coupling_time(identity_mean_bound(), eps)}};
    };
    return chain;
  }

  Program marking(Memory& /*memory*/) const {
    return compile_process(Marking{n}, {n == 1 ? 0 : n});
  }
  Outlook marking_outlook() const { return {1, 4 * coupon_collector(n, 0.01).steps}; }
  Outlook identity_outlook() const { return {3, 4 * identity_mean_bound()}; }

  /// With k cards out of place, a step puts one right with probability (k/n)².
  double identity_mean_bound() const {
    double sum = 0;
    for (u32 k = n; k >= 1; --k) sum += std::pow(static_cast<double>(n) / k, 2);
    return sum;
  }
};

}  // namespace

extern ChainType type() {
  return chain_type<Model>(
      {"transpositions", "shuffling by swapping two random cards", "-n 52", {cards_option}},
      {{{"marking", MethodKind::StrongStationaryTime, "Broder's marking of cards"},
        &Model::marking,
        &Model::marking_outlook},
       {{"identity", MethodKind::Pair, "the same card and position in both decks"},
        &Model::identity,
        &Model::identity_outlook}});
}

}  // namespace taumix::transpositions
