#include "taumix/chains/move_to_top.hpp"

#include "host/chains/laws.hpp"
#include "host/chains/shuffle_chain.hpp"
#include "taumix/error.hpp"

namespace taumix::move_to_top {
namespace {

class Description final : public ShuffleChain<Shuffle> {
 public:
  using ShuffleChain::ShuffleChain;

  std::string title() const override { return concat("move-to-top, n = ", size()); }

  std::vector<Theorem> theorems(double eps) const override {
    return {coupon_collector(size(), eps)};
  }

  Probe probe(const std::optional<Starts>& /*starts*/, Memory& /*memory*/) const override {
    // Longer runs are so rare under π that they need not be told apart.
    const std::vector<double> law = end_run_law(size());
    const auto longest = static_cast<u32>(law.size() - 1);
    return probe_from_sorted(
        Measure<BottomRun>{"the ascending run at the bottom", {size(), longest}, law.size(), law});
  }
};

}  // namespace

extern ChainType type() {
  return {.name = "move-to-top",
          .summary = "shuffling by moving a random card to the top",
          .example = "-n 52",
          .options = {cards_option},
          .methods = {{"identity", MethodKind::ExtremalPair, "a deck against its reverse"}},
          .create = create_chain<Description>};
}

}  // namespace taumix::move_to_top
