#include "host/chains/common.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/output/numbers.hpp"

namespace taumix {

GraphChain::GraphChain(Parameters& parameters)
    : graph_(parameters.graph()), graph_name_(parameters.graph_name()) {}

std::string GraphChain::title() const {
  return fmt::format("{} on {} ({}, {}, maximum degree {})", model(), graph_name_,
                     counted(size(), "vertex", "vertices"), counted(graph_->edge_count(), "edge"),
                     grouped(graph_->max_degree()));
}

Outlook GraphChain::outlook(std::string_view /*method*/) const {
  // On an irregular graph the loop over neighbors ends in a mispredicted branch.
  return {.step_cost = (graph_->is_regular() ? 1 : 4) + graph_->mean_degree() / 3};
}

State IndependentSetChain::far_from(const State& state) const {
  State set(size());
  grow(set, size(), state, 0);
  return set;
}

std::string IndependentSetChain::fault_in(const State& state) const {
  for (const auto [u, v] : graph()->edges()) {
    if (state[u] == 1 && state[v] == 1) {
      return fmt::format("it has the neighbors {} and {} (counting from 0)", u, v);
    }
  }
  return fault_unless_below(2, state);
}

u32 IndependentSetChain::grow(State& set, u32 limit, const State& other, u32 wanted) const {
  std::vector<u32> order(size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](u32 v) { return graph()->degree(v); });

  auto members = static_cast<u32>(std::ranges::count(set, 1));
  for (const u32 v : order) {
    if (members < limit && other[v] == wanted &&
        std::ranges::none_of(graph()->neighbors(v), [&](u32 w) { return set[w] == 1; })) {
      set[v] = 1;
      ++members;
    }
  }
  return members;
}

DeckChain::DeckChain(Parameters& parameters)
    : cards_(parameters.integer(cards_option.name, 1, max_vertices)) {}

State DeckChain::default_start() const {
  State deck(cards_);
  std::iota(deck.begin(), deck.end(), 0);
  return deck;
}

std::string DeckChain::fault_in(const State& state) const {
  State sorted = state;
  std::ranges::sort(sorted);
  const auto repeat = std::ranges::adjacent_find(sorted);
  return repeat == sorted.end() ? fault_unless_below(cards_, state)
                                : fmt::format("it has card {} twice", *repeat);
}

std::string fault_unless_below(u32 limit, const State& state) {
  const auto value = std::ranges::find_if(state, [&](u32 x) { return x >= limit; });
  if (value == state.end()) return {};
  return fmt::format("its values must be from 0 to {}, not {}", limit - 1, *value);
}

State complement(State state) {
  for (u32& bit : state) bit ^= 1;
  return state;
}

Theorem coupon_collector(u32 n, double eps) {
  return {"coupon collector", "n·ln(n/ε)", n * (std::log(n) - std::log(eps))};
}

double from_mean_coupling_time(double mean, double eps) {
  return std::ceil(-std::log2(eps)) * std::ceil(2 * mean);
}

}  // namespace taumix
