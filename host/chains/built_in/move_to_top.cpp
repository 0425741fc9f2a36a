#include "taumix/chains/move_to_top.hpp"

#include <utility>

#include "host/chains/built_in/shuffle_model.hpp"

namespace taumix::move_to_top {
namespace {

using Links = Shuffle<u32>;

State links_of(State deck) {
  const auto ring = static_cast<u32>(deck.size());
  State links(Links::below(ring) + 1);
  deck.push_back(ring);
  for (u32 upper = ring; const u32 lower : deck) {
    links[Links::below(upper)] = lower;
    links[Links::above(lower)] = std::exchange(upper, lower);
  }
  return links;
}

State deck_of(State links) {
  State deck(links.size() / 2 - 1);
  for (auto upper = static_cast<u32>(deck.size()); u32& card : deck)
    card = upper = links[Links::below(upper)];
  return deck;
}

struct Model : ShuffleModel<Shuffle, links_of, deck_of> {
  using ShuffleModel::ShuffleModel;

  Chain describe(Parameters& /*parameters*/) const {
    Chain chain = outline("move-to-top", [this](Memory&) {
      // Longer runs are so rare under π that they need not be told apart.
      const std::vector<double> law = end_run_law(n);
      const auto longest = static_cast<u32>(law.size() - 1);
      return Measure<BottomRun>{"the ascending run at the bottom", {n, longest}, law.size(), law};
    });
    chain.theorems = [this](double eps) { return std::vector{coupon_collector(n, eps)}; };
    return chain;
  }
};

}  // namespace

extern ChainType type() {
  return chain_type<Model>(
      {"move-to-top", "shuffling by moving a random card to the top", "-n 52", {cards_option}},
      {{{"identity", MethodKind::ExtremalPair, "a deck against its reverse"}, &Model::identity}});
}

}  // namespace taumix::move_to_top
