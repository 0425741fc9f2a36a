#include "taumix/chains/move_to_top.hpp"

#include "host/chains/common.hpp"
#include "host/chains/deck_program.hpp"
#include "taumix/error.hpp"

namespace taumix::move_to_top {
namespace {

class Description final : public DeckChain {
 public:
  using DeckChain::DeckChain;

  std::string title() const override { return concat("move-to-top, n = ", size()); }
  State far_from(const State& deck) const override { return {deck.rbegin(), deck.rend()}; }

  std::vector<Theorem> theorems(double eps) const override {
    return {coupon_collector(size(), eps)};
  }

  Program program(std::string_view /*method*/, const Starts& starts,
                  Memory& /*memory*/) const override {
    return identity_of_decks<Shuffle>(starts);
  }
};

}  // namespace

ChainType type() {
  return {.name = "move-to-top",
          .summary = "shuffling by moving a random card to the top",
          .example = "-n 52",
          .options = {cards_option},
          .methods = {{"identity", MethodKind::ExtremalPair, "a deck against its reverse"}},
          .create = create_chain<Description>};
}

}  // namespace taumix::move_to_top
