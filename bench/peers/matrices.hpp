// Plain loops for an explicit matrix and for the lazy walk on a graph.
#pragma once

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <numeric>
#include <sstream>
#include <string>
#include <vector>

#include "bench/peers/cells.hpp"

namespace bench {

/// Weights on ascending states.
struct Row {
  struct Entry {
    int state;
    double weight, cumulative;
  };
  std::vector<Entry> entries;

  double total() const { return entries.empty() ? 0 : entries.back().cumulative; }
  void add(int state, double weight) {
    if (weight > 0) entries.push_back({state, weight, total() + weight});
  }
  int quantile(double u) const {
    return std::ranges::upper_bound(entries.begin(), entries.end() - 1, u * total(), {},
                                    &Entry::cumulative)
        ->state;
  }
};

/// From rows of weights between spaces.
inline std::vector<Row> read_matrix(const std::string& path) {
  std::vector<Row> rows;
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    std::istringstream words(line);
    Row weights;
    for (int state = 0, weight = 0; words >> weight; ++state) weights.add(state, weight);
    Row& row = rows.emplace_back();
    for (const auto& entry : weights.entries) row.add(entry.state, entry.weight / weights.total());
  }
  return rows;
}

inline std::vector<Row> lazy_walk_matrix(Graph graph) {
  std::vector<Row> rows(graph.n);
  for (int v = 0; v < graph.n; ++v) {
    std::vector<int> states(graph[v].begin(), graph[v].end());
    states.insert(std::ranges::lower_bound(states, v), v);
    for (const int w : states) rows[v].add(w, w == v ? 0.5 : 0.5 / graph[v].size());
  }
  return rows;
}

/// Two rows as their minimum, and what is left of each.
struct Overlap {
  Row common, rest_of_x, rest_of_y;

  void split(const Row& x, const Row& y) {
    for (Row* row : {&common, &rest_of_x, &rest_of_y}) row->entries.clear();
    auto other = y.entries.begin();
    for (const Row::Entry& entry : x.entries) {
      for (; other != y.entries.end() && other->state < entry.state; ++other) {
        rest_of_y.add(other->state, other->weight);
      }
      const bool shared = other != y.entries.end() && other->state == entry.state;
      const double weight = shared ? (other++)->weight : 0;
      common.add(entry.state, std::min(entry.weight, weight));
      rest_of_x.add(entry.state, entry.weight - weight);
      rest_of_y.add(entry.state, weight - entry.weight);
    }
    for (; other != y.entries.end(); ++other) rest_of_y.add(other->state, other->weight);
  }
};

inline Row column_minima(const std::vector<Row>& rows) {
  Row minima = rows.front();
  Overlap overlap;
  for (const Row& row : rows) {
    overlap.split(minima, row);
    minima = overlap.common;
  }
  return minima;
}

inline std::vector<Row> subtract(std::vector<Row> rows, const Row& minima) {
  Overlap overlap;
  for (Row& row : rows) {
    overlap.split(row, minima);
    row = overlap.rest_of_x;
  }
  return rows;
}

struct MatrixStep {
  const Row* rows;

  int operator()(int x, auto& random) const { return rows[x].quantile(random.real()); }
};

struct LazyWalkStep {
  Graph graph;

  int operator()(int x, auto& random) const {
    const Neighbors neighbors = graph[x];
    const int r = random.below(2 * neighbors.size());
    const int neighbor = neighbors.begin()[r / 2];
    return r % 2 == 0 ? x : neighbor;
  }
};

/// Stands in for a generator, and gives every copy the same draw.
struct SharedDraw {
  double u;

  double real() const { return u; }
};

template <class Step, bool Shares>
struct SteppedPair {
  using Cell = Both<int>;
  Step next;

  void step(Cell* state, int& unsettled, auto& random) const {
    if constexpr (Shares) {
      const SharedDraw draw{random.real()};
      write(*state, {next(state->x, draw), next(state->y, draw)}, unsettled);
    } else {
      write(*state, {next(state->x, random), next(state->y, random)}, unsettled);
    }
  }
};

/// Together with the weight of `common`, and otherwise independently.
Both<int> draw_coupled(const Row& common, const Row& rest_of_x, const Row& rest_of_y,
                       auto& random) {
  if (random.real() < common.total() || rest_of_x.entries.empty() || rest_of_y.entries.empty()) {
    const int state = common.quantile(random.real());
    return {state, state};
  }
  return {rest_of_x.quantile(random.real()), rest_of_y.quantile(random.real())};
}

struct Optimal {
  using Cell = Both<int>;
  const Row* rows;
  Overlap overlap{};

  void step(Cell* state, int& unsettled, auto& random) {
    overlap.split(rows[state->x], rows[state->y]);
    write(*state, draw_coupled(overlap.common, overlap.rest_of_x, overlap.rest_of_y, random),
          unsettled);
  }
};

struct Doeblin {
  using Cell = Both<int>;
  const Row* minima;
  const Row* rests;

  void step(Cell* state, int& unsettled, auto& random) const {
    write(*state, draw_coupled(*minima, rests[state->x], rests[state->y], random), unsettled);
  }
};

/// The cells list the occupied states, of which there are `surplus` + 1.
template <class Step, bool Shares>
struct Grand {
  using Cell = int;
  Step next;
  int n;
  std::vector<std::int64_t> reached_at = std::vector<std::int64_t>(n);
  std::int64_t now = 0;

  void step(Cell* occupied, int& surplus, auto& random) {
    if constexpr (Shares) {
      const SharedDraw draw{random.real()};
      move_all(occupied, surplus, draw);
    } else {
      move_all(occupied, surplus, random);
    }
  }

  void move_all(Cell* occupied, int& surplus, auto& random) {
    ++now;
    int kept = 0;
    for (int i = 0; i <= surplus; ++i) {
      const int state = next(occupied[i], random);
      if (reached_at[state] != now) occupied[kept++] = state;
      reached_at[state] = now;
    }
    surplus = kept - 1;
  }
};

inline State<int> all_occupied(int n) {
  State<int> state{std::vector<int>(n), n - 1};
  std::ranges::iota(state.cells, 0);
  return state;
}

}  // namespace bench
