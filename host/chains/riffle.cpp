#include "taumix/chains/riffle.hpp"

#include <cmath>

#include "host/chains/laws.hpp"
#include "host/chains/shuffle_chain.hpp"
#include "taumix/error.hpp"

namespace taumix::riffle {
namespace {

class Description final : public ShuffleChain<Shuffle> {
 public:
  using ShuffleChain::ShuffleChain;

  std::string title() const override { return concat("riffle, n = ", size()); }
  bool has_sweeps() const override { return false; }
  Outlook outlook(std::string_view /*method*/) const override {
    return {4.0 * size(), 2 * std::log2(size()) + 20};
  }

  Probe probe(const std::optional<Starts>& /*starts*/, Memory& /*memory*/) const override {
    return probe_from_sorted(
        Measure<Descents>{"the number of descents", {size()}, size(), eulerian_law(size())});
  }
};

}  // namespace

extern ChainType type() {
  return {.name = "riffle",
          .summary = "the riffle shuffle, through its inverse",
          .example = "-n 52",
          .options = {cards_option},
          .methods = {{"identity", MethodKind::ExtremalPair, "a deck against its reverse"}},
          .create = create_chain<Description>};
}

}  // namespace taumix::riffle
