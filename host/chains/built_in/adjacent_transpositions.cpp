#include "taumix/chains/adjacent_transpositions.hpp"

#include <cmath>
#include <numbers>

#include "host/chains/built_in/shuffle_model.hpp"

namespace taumix::adjacent_transpositions {
namespace {

struct Model : ShuffleModel<Shuffle> {
  using ShuffleModel::ShuffleModel;

  Chain describe(Parameters& /*parameters*/) const {
    return outline("adjacent-transpositions", [this](Memory& memory) {
      std::vector<std::int32_t> weights(n);
      std::int64_t largest = 0;
      for (u32 i = 0; i < n; ++i) {
        const std::int64_t weight = std::lround(1024 * std::cos(std::numbers::pi * (i + 0.5) / n));
        weights[i] = static_cast<std::int32_t>(weight);
        largest += weight * weight;
      }
      return Measure<Correlation>{"the correlation of cards with positions",
                                  {n, memory.place(std::move(weights)), largest},
                                  static_cast<u64>(2 * largest + 1)};
    });
  }

  Outlook outlook() const { return {2, std::pow(n, 3) * std::log(n + 1)}; }
};

}  // namespace

extern ChainType type() {
  return chain_type<Model>(
      {"adjacent-transpositions",
       "shuffling by putting two adjacent cards in random order",
       "-n 16",
       {cards_option}},
      {{{"identity", MethodKind::ExtremalPair, "the sorted deck against its reverse"},
        &Model::identity,
        &Model::outlook}});
}

}  // namespace taumix::adjacent_transpositions
