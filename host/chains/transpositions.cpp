#include "taumix/chains/transpositions.hpp"

#include <algorithm>

#include "host/chains/laws.hpp"
#include "host/chains/shuffle_chain.hpp"
#include "taumix/error.hpp"

namespace taumix::transpositions {
namespace {

class Description final : public ShuffleChain<Shuffle> {
 public:
  using ShuffleChain::ShuffleChain;

  std::string title() const override { return concat("transpositions, n = ", size()); }

  State far_from(const State& deck) const override {
    State shifted = deck;
    std::ranges::rotate(shifted, shifted.begin() + 1);
    return shifted;
  }

  std::vector<Theorem> theorems(double eps) const override {
    return {{"identity coupling", "⌈log₂(1/ε)⌉·⌈2·Σ(n/k)²⌉",
             from_mean_coupling_time(identity_mean_bound(), eps)}};
  }

  Outlook outlook(std::string_view method) const override {
    return method == "identity" ? Outlook{3, 4 * identity_mean_bound()}
                                : Outlook{1, 4 * coupon_collector(size(), 0.01).steps};
  }

  Program program(std::string_view method, const Starts& starts, Memory& memory) const override {
    if (method == "identity") return ShuffleChain::program(method, starts, memory);
    return compile(Marking{size()}, {has_one_state() ? 0 : size()});
  }

  Probe probe(const std::optional<Starts>& /*starts*/, Memory& /*memory*/) const override {
    const std::vector<double> law = rencontres_law(size());
    const auto most = static_cast<u32>(law.size() - 1);
    return probe_from_sorted(
        Measure<FixedPoints>{"the number of fixed points", {size(), most}, law.size(), law});
  }

 private:
  /// With k cards out of place, a step puts one right with probability (k/n)².
  double identity_mean_bound() const {
    double sum = 0;
    for (u32 k = size(); k >= 1; --k) {
      const double ratio = static_cast<double>(size()) / k;
      sum += ratio * ratio;
    }
    return sum;
  }
};

}  // namespace

extern ChainType type() {
  return {.name = "transpositions",
          .summary = "shuffling by swapping two random cards",
          .example = "-n 52",
          .options = {cards_option},
          .methods = {{"marking", MethodKind::StrongStationaryTime, "Broder's marking of cards"},
                      {"identity", MethodKind::Pair, "the same card and position in both decks"}},
          .create = create_chain<Description>};
}

}  // namespace taumix::transpositions
