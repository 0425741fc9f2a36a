#include "host/chains/common.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/output/numbers.hpp"
#include "taumix/error.hpp"

namespace taumix {

u32 Chain::distance(const State& x, const State& y) const {
  return std::inner_product(x.begin(), x.end(), y.begin(), 0U, std::plus(), std::not_equal_to());
}

std::vector<State> Chain::remote_states(const State& start) const {
  std::vector<State> states;
  try {
    states.push_back(far_from(start));
    states.push_back(default_start());
    states.push_back(far_from(states.back()));
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a greedy search may find only some
  }
  return states;
}

GraphChain::GraphChain(Parameters& parameters)
    : graph_(parameters.graph()), on_graph_(on_graph(parameters)) {}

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

std::optional<std::vector<State>> IndependentSetChain::all_states(u32 limit) const {
  return enumerate_states(size(), 2, limit, [&](const State& set, u32 v) {
    return set[v] == 0 ||
           std::ranges::none_of(graph()->neighbors(v), [&](u32 w) { return w < v && set[w] == 1; });
  });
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

std::optional<std::vector<State>> DeckChain::all_states(u32 limit) const {
  if (std::tgamma(cards_ + 1) > limit + 0.5) return std::nullopt;
  std::vector<State> decks{default_start()};
  for (State deck = decks[0]; std::ranges::next_permutation(deck).found;) decks.push_back(deck);
  return decks;
}

std::string NumberedChain::fault_in(const State& state) const {
  return fault_unless_below(size(), state);
}

std::optional<std::vector<State>> NumberedChain::all_states(u32 limit) const {
  return enumerate_states(1, size(), limit);
}

std::string on_graph(Parameters& parameters) {
  const Graph& graph = *parameters.graph();
  return fmt::format(" on {} ({}, {}, maximum degree {})", parameters.graph_name(),
                     counted(graph.vertex_count(), "vertex", "vertices"),
                     counted(graph.edge_count(), "edge"), grouped(graph.max_degree()));
}

void require_simple(Parameters& parameters, std::initializer_list<std::string_view> features) {
  const auto* feature = std::ranges::find_if_not(features, &std::string_view::empty);
  if (parameters.flag("simplify") || feature == features.end()) return;
  throw InputError(fmt::format(
      "{} has {}; --simplify ignores that, and answers for another chain on the bare graph",
      parameters.graph_name(), *feature));
}

std::string_view uneven_weights(const Graph& graph) {
  if (graph.dropped().weights == Weights::Unnamed) {
    return "numbers on its edges that may be weights; call the one that is the weight 'weight'";
  }
  return graph.dropped().weights == Weights::Unequal
             ? "unequal edge weights or parallel edges, which this chain cannot take"
             : "";
}

std::optional<std::vector<State>> enumerate_states(u32 length, u32 values, u32 limit,
                                                   const Admits& admits) {
  // Each site of these chains can change, so there are at least as many states as sites.
  if (values > 1 && length > limit) return std::nullopt;

  std::vector<State> states;
  State state(length);
  for (u32 position = 0; states.size() <= limit;) {
    if (state[position] == values) {
      if (position == 0) return states;
      state[position--] = 0;
    } else if (!admits || admits(state, position)) {
      if (++position < length) continue;
      states.push_back(state);
      --position;
    }
    ++state[position];
  }
  return std::nullopt;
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
