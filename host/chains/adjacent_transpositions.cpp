#include "taumix/chains/adjacent_transpositions.hpp"

#include <cmath>
#include <numbers>

#include "host/chains/shuffle_chain.hpp"
#include "taumix/error.hpp"

namespace taumix::adjacent_transpositions {
namespace {

class Description final : public ShuffleChain<Shuffle> {
 public:
  using ShuffleChain::ShuffleChain;

  std::string title() const override { return concat("adjacent-transpositions, n = ", size()); }

  Outlook outlook(std::string_view /*method*/) const override {
    return {2, std::pow(size(), 3) * std::log(size() + 1)};
  }

  Probe probe(const std::optional<Starts>& /*starts*/, Memory& memory) const override {
    std::vector<std::int32_t> weights(size());
    std::int64_t largest = 0;
    for (u32 i = 0; i < size(); ++i) {
      const std::int64_t weight =
          std::lround(1024 * std::cos(std::numbers::pi * (i + 0.5) / size()));
      weights[i] = static_cast<std::int32_t>(weight);
      largest += weight * weight;
    }
    return probe_from_sorted(
        Measure<Correlation>{"the correlation of cards with positions",
                             {size(), memory.place(std::move(weights)), largest},
                             static_cast<u64>(2 * largest + 1)});
  }
};

}  // namespace

extern ChainType type() {
  return {
      .name = "adjacent-transpositions",
      .summary = "shuffling by putting two adjacent cards in random order",
      .example = "-n 16",
      .options = {cards_option},
      .methods = {{"identity", MethodKind::ExtremalPair, "the sorted deck against its reverse"}},
      .create = create_chain<Description>};
}

}  // namespace taumix::adjacent_transpositions
