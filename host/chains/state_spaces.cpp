#include "host/chains/state_spaces.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "host/chains/fixed_size_sets.hpp"
#include "taumix/detail/error.hpp"

namespace taumix {
namespace {

/// Says whether the values up to a position can begin a state, given that those before it can.
using Admits = std::function<bool(const State&, u32 position)>;

/// Lists the admitted states in ascending order, unless there are more than `limit`. Every admitted
/// beginning must lead to a state, so that the search has no dead ends.
std::optional<std::vector<State>> enumerate_states(u32 length, u32 values, u32 limit,
                                                   const Admits& admits = {}) {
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

/// Any list of values below `values` is a state.
StateSpace lists(u32 length, u32 values) {
  return {.length = length,
          .default_start = [=] { return State(length); },
          .fault_in = [=](const State& state) { return fault_unless_below(values, state); },
          .all = [=](u32 limit) { return enumerate_states(length, values, limit); },
          .has_one_state = values == 1};
}

/// The same on a graph, where `clash` forbids some values at the two ends of an edge, and `explain`
/// says why.
StateSpace without_clashes(const Graph& graph, u32 values, auto clash, auto explain) {
  StateSpace states = lists(graph.vertex_count(), values);
  states.fault_in = [=, &graph](const State& state) {
    for (const auto [u, v] : graph.edges()) {
      if (clash(state[u], state[v]))
        return explain(fmt::format("the neighbors {} and {} (counting from 0)", u, v), state[u]);
    }
    return fault_unless_below(values, state);
  };
  states.all = [=, &graph](u32 limit) {
    return enumerate_states(graph.vertex_count(), values, limit, [&](const State& state, u32 v) {
      return std::ranges::none_of(graph.neighbors(v),
                                  [&](u32 w) { return w < v && clash(state[v], state[w]); });
    });
  };
  return states;
}

/// Adds vertices to `set` while it has fewer than `limit`, those of low degree first, and only
/// those that have the value `wanted` in `other`. Returns its size.
u32 grow(const Graph& graph, State& set, u32 limit, const State& other, u32 wanted) {
  std::vector<u32> order(set.size());
  std::ranges::iota(order, 0);
  std::ranges::stable_sort(order, {}, [&](u32 v) { return graph.degree(v); });

  auto members = static_cast<u32>(std::ranges::count(set, 1));
  for (const u32 v : order) {
    if (members < limit && other[v] == wanted &&
        std::ranges::none_of(graph.neighbors(v), [&](u32 w) { return set[w] == 1; })) {
      set[v] = 1;
      ++members;
    }
  }
  return members;
}

}  // namespace

Starts StateSpace::default_starts() const {
  State from = default_start();
  State to = far_from(from);
  return {std::move(from), std::move(to)};
}

StateSpace bit_vectors(u32 length) {
  StateSpace states = lists(length, 2);
  states.far_from = [](State state) {
    for (u32& bit : state) bit ^= 1;
    return state;
  };
  return states;
}

StateSpace numbered_states(u32 count) { return lists(1, count); }

StateSpace decks(u32 cards) {
  const auto sorted_deck = [=] {
    State deck(cards);
    std::ranges::iota(deck, 0);
    return deck;
  };
  const auto fault_in = [=](const State& deck) {
    State sorted = deck;
    std::ranges::sort(sorted);
    const auto repeat = std::ranges::adjacent_find(sorted);
    return repeat == sorted.end() ? fault_unless_below(cards, deck)
                                  : fmt::format("it has card {} twice", *repeat);
  };
  const auto all = [=](u32 limit) -> std::optional<std::vector<State>> {
    if (std::tgamma(cards + 1) > limit + 0.5) return std::nullopt;
    std::vector<State> list{sorted_deck()};
    for (State deck = list[0]; std::ranges::next_permutation(deck).found;) list.push_back(deck);
    return list;
  };
  const auto reversed = [](const State& deck) { return State(deck.rbegin(), deck.rend()); };
  StateSpace states{cards, sorted_deck, reversed, fault_in, all};
  states.bytes_per_site = 16;
  states.has_one_state = cards == 1;
  states.is_transitive = true;
  return states;
}

StateSpace independent_sets(const Graph& graph) {
  StateSpace states = without_clashes(
      graph, 2, [](u32 x, u32 y) { return x == 1 && y == 1; },
      [](const std::string& neighbors, u32) { return "it has " + neighbors; });
  states.far_from = [&graph](const State& other) {
    State set(other.size());
    grow(graph, set, graph.vertex_count(), other, 0);
    return set;
  };
  states.default_start = [&graph, far = states.far_from] {
    return far(State(graph.vertex_count()));
  };
  return states;
}

StateSpace independent_sets(const Graph& graph, u32 size) {
  StateSpace states = independent_sets(graph);
  states.far_from = [&graph, size](const State& other) {
    State set(other.size());
    grow(graph, set, size, other, 0);
    if (grow(graph, set, size, other, 1) == size) return set;
    throw InputError(concat("a greedy search found no two independent sets of size ", size,
                            "; if there are, give them with --from and --to"));
  };
  states.default_start = [&graph, far = states.far_from] {
    return far(State(graph.vertex_count()));
  };
  states.fault_in = [size, fault_in_any = states.fault_in](const State& set) {
    const std::string fault = fault_in_any(set);
    const auto members = static_cast<u32>(std::ranges::count(set, 1));
    return !fault.empty() || members == size ? fault
                                             : concat("its size is ", members, ", not ", size);
  };
  states.all = [&graph, size](u32 limit) { return independent_sets_of_size(graph, size, limit); };
  states.places_per_move = 2;
  states.has_one_state = size == graph.vertex_count() && graph.edge_count() == 0;
  return states;
}

StateSpace proper_colorings(const Graph& graph, u32 colors) {
  StateSpace states =
      without_clashes(graph, colors, std::equal_to(), [](const std::string& neighbors, u32 color) {
        return concat(neighbors, " both have color ", color);
      });
  // Each vertex in turn takes the smallest color that no earlier neighbor has.
  states.default_start = [&graph, colors] {
    State coloring(graph.vertex_count());
    std::vector<u32> blocked_for(colors, graph.vertex_count());
    for (u32 v = 0; v < coloring.size(); ++v) {
      for (const u32 w : graph.neighbors(v)) {
        if (w < v) blocked_for[coloring[w]] = v;
      }
      while (blocked_for[coloring[v]] == v) ++coloring[v];
    }
    return coloring;
  };
  states.far_from = [colors](State coloring) {
    for (u32& color : coloring) color = (color + 1) % colors;
    return coloring;
  };
  return states;
}

}  // namespace taumix
