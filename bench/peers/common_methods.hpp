// The methods that every peer has. The C++ loops and the CUDA kernel share these steps.
#pragma once

#include <cmath>
#include <cstdint>
#include <string>
#include <vector>

#include "bench/peers/cells.hpp"

namespace bench {

template <class Color>
PEER_FUNCTION Both<bool> is_free(Neighbors neighbors, const Both<Color>* cells, Both<Color> color) {
  Both<bool> free{true, true};
  for (const int w : neighbors) {
    free.x &= cells[w].x != color.x;
    free.y &= cells[w].y != color.y;
  }
  return free;
}

template <class Color>
struct ColoringIdentity {
  using Cell = Both<Color>;
  Graph graph;
  int colors;

  PEER_FUNCTION void step(Cell* cells, int& unsettled, auto& random) const {
    const int v = random.below(graph.n);
    const auto drawn = static_cast<Color>(random.below(colors));
    const Cell color{drawn, drawn};
    write(cells[v], where(is_free(graph[v], cells, color), color, cells[v]), unsettled);
  }
};

template <bool HeatBath>
struct DisagreementBits {
  using Cell = Byte;
  Graph graph;
  int colors;

  PEER_FUNCTION void step(Cell* bits, int& unsettled, auto& random) const {
    const int v = random.below(graph.n);
    const int degree = graph[v].size();
    int set = 0;
    for (const int w : graph[v]) set += bits[w];
    const int old = bits[v];
    const int bit = HeatBath ? int{random.below(colors - degree) < set}
                             : int{random.below(colors) < set + degree * old};
    bits[v] = bit;
    unsettled += bit - old;
  }
};

/// Flags, so that OR sums up a neighborhood.
enum Occupancy : std::uint8_t { Out = 0, In = 1, Unknown = 2 };

PEER_FUNCTION inline int is_unsettled(Occupancy cell) { return int{cell == Unknown}; }

struct HardCoreBounding {
  using Cell = Occupancy;
  Graph graph;
  double insertion;

  PEER_FUNCTION void step(Cell* cells, int& unsettled, auto& random) const {
    const int v = random.below(graph.n);
    const int inserts = int{random.real() < insertion};
    int seen = 0;
    for (const int w : graph[v]) seen |= cells[w];
    // Arithmetic, since a branch on the coin would be mispredicted half of the time.
    const int value = (inserts & ~seen & In) << (seen / Unknown);
    write(cells[v], static_cast<Occupancy>(value), unsettled);
  }
};

inline double insertion_probability(const Instance& instance) {
  const double fugacity = instance.real("--fugacity");
  return fugacity / (1 + fugacity);
}

/// All minus against all plus, which for β ≥ 0 is also the bounding chain. A cell is 1 for plus.
struct IsingSandwich {
  using Cell = Both<Byte>;
  Graph graph;
  const double* plus_probability;  // by the sum of the neighbors' spins, which may be negative

  PEER_FUNCTION void step(Cell* cells, int& unsettled, auto& random) const {
    const int v = random.below(graph.n);
    const double u = random.real();
    int plus_in_x = 0;
    int plus_in_y = 0;
    for (const int w : graph[v]) {
      plus_in_x += cells[w].x;
      plus_in_y += cells[w].y;
    }
    const int degree = graph[v].size();
    write(cells[v],
          {u < plus_probability[2 * plus_in_x - degree],
           u < plus_probability[2 * plus_in_y - degree]},
          unsettled);
  }
};

inline std::vector<double> plus_probabilities(double beta, int max_degree) {
  std::vector<double> table;
  for (int sum = -max_degree; sum <= max_degree; ++sum) {
    table.push_back(1 / (1 + std::exp(-2 * beta * sum)));
  }
  return table;
}

/// The n cards by position, and then the n positions by card.
struct TranspositionsIdentity {
  using Cell = Both<int>;
  int n;

  PEER_FUNCTION void step(Cell* cards, int& unsettled, auto& random) const {
    Cell* positions = cards + n;
    const int card = random.below(n);
    const int position = random.below(n);
    const Cell displaced = cards[position];
    const Cell origin = positions[card];
    write(cards[origin.x], {displaced.x, cards[origin.x].y}, unsettled);
    write(cards[origin.y], {cards[origin.y].x, displaced.y}, unsettled);
    write(cards[position], {card, card}, unsettled);
    positions[displaced.x].x = origin.x;
    positions[displaced.y].y = origin.y;
    positions[card] = {position, position};
  }

  static State<Cell> start(const Instance& instance) {
    State<Cell> state = side_by_side<int>(instance);
    const int n = instance.integer("-n");
    state.cells.resize(2 * state.cells.size());
    for (int i = 0; i < n; ++i) {
      state.cells[n + instance.from[i]].x = i;
      state.cells[n + instance.to[i]].y = i;
    }
    return state;
  }
};

struct Marking {
  using Cell = Byte;
  int n;

  PEER_FUNCTION void step(Cell* /*cells*/, int& unmarked, auto& random) const {
    const double size = n;
    if (random.real() * size * size < unmarked * (size - unmarked + 1)) --unmarked;
  }
};

/// `make(rule, start)` gives the runner of a rule.
Runner load_common_method(const Instance& instance, auto& place, const auto& make) {
  const std::string method = instance.method();
  if (method == "transpositions/identity") {
    return make(TranspositionsIdentity{instance.integer("-n")},
                TranspositionsIdentity::start(instance));
  }
  if (method == "transpositions/marking") {
    return make(Marking{instance.integer("-n")}, count_from(instance.integer("-n")));
  }

  const Graph graph = graph_of(instance, place);
  if (method == "coloring/identity") {
    const int colors = instance.integer("--colors");
    if (colors <= 256) {
      return make(ColoringIdentity<Byte>{graph, colors}, side_by_side<Byte>(instance));
    }
    return make(ColoringIdentity<std::uint16_t>{graph, colors},
                side_by_side<std::uint16_t>(instance));
  }
  if (method == "coloring/disagreement-bits") {
    return make(DisagreementBits<false>{graph, instance.integer("--colors")},
                all_unsettled(graph.n, Byte{1}));
  }
  if (method == "independent-set/bounding") {
    return make(HardCoreBounding{graph, insertion_probability(instance)},
                all_unsettled(graph.n, Unknown));
  }
  if (instance.chain == "ising") {
    const int degree = instance.max_degree();
    const double* table = place(plus_probabilities(instance.real("--beta"), degree));
    return make(IsingSandwich{graph, table + degree}, all_unsettled(graph.n, Both<Byte>{0, 1}));
  }
  return {};
}

}  // namespace bench
