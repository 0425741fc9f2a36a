// Plain loops for the other methods on independent sets.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include "bench/peers/common_methods.hpp"
#include "bench/peers/ordered_swap.hpp"

namespace bench {

inline Both<Byte> occupied_among(Neighbors neighbors, const Both<Byte>* cells, int except = -1) {
  Both<Byte> occupied{};
  for (const int w : neighbors) {
    occupied.x |= w == except ? 0 : cells[w].x;
    occupied.y |= w == except ? 0 : cells[w].y;
  }
  return occupied;
}

struct HardCoreIdentity {
  using Cell = Both<Byte>;
  Graph graph;
  double insertion;

  void step(Cell* cells, int& unsettled, auto& random) const {
    const int v = random.below(graph.n);
    const auto inserts = static_cast<Byte>(random.real() < insertion);
    const Cell blocked = occupied_among(graph[v], cells);
    write(cells[v],
          {static_cast<Byte>(inserts & ~blocked.x), static_cast<Byte>(inserts & ~blocked.y)},
          unsettled);
  }
};

using Edge = std::pair<int, int>;

inline std::vector<Edge> edges_of(Graph graph) {
  std::vector<Edge> edges;
  for (int u = 0; u < graph.n; ++u) {
    for (const int v : graph[u]) {
      if (u < v) edges.emplace_back(u, v);
    }
  }
  return edges;
}

/// The identity coupling on `Both<Byte>`, and the bounding chain on `Occupancy`.
template <class CellType>
struct EdgeMoves {
  using Cell = CellType;
  Graph graph;
  const Edge* edges;

  void step(Cell* cells, int& unsettled, auto& random) const {
    auto [u, v] = edges[random.below(graph.offsets[graph.n] / 2)];
    const int kind = random.below(3);
    if (kind == 2) std::swap(u, v);
    const auto [at_u, at_v] = kind == 0 ? std::pair<Cell, Cell>{} : moved(cells, u, v);
    write(cells[u], at_u, unsettled);
    write(cells[v], at_v, unsettled);
  }

  std::pair<Both<Byte>, Both<Byte>> moved(const Both<Byte>* cells, int u, int v) const {
    const Both<Byte> blocked = occupied_among(graph[v], cells, u);
    // A vertex that is blocked is not in the set.
    return {{static_cast<Byte>(cells[u].x & blocked.x), static_cast<Byte>(cells[u].y & blocked.y)},
            {static_cast<Byte>(1 - blocked.x), static_cast<Byte>(1 - blocked.y)}};
  }

  std::pair<Occupancy, Occupancy> moved(const Occupancy* cells, int u, int v) const {
    int seen = 0;
    for (const int w : graph[v]) seen |= w == u ? Out : cells[w];
    if ((seen & In) != 0) return {cells[u], cells[v]};
    if (seen == Out) return {Out, In};
    return {cells[u] == In ? Unknown : cells[u], cells[v] == Out ? Unknown : cells[v]};
  }
};

struct BirthDeath {
  using Cell = Byte;
  double n, size, max_degree;

  void step(Cell* /*cells*/, int& distance, auto& random) const {
    const double r = random.real() * size * n;
    const double up = distance * (size - distance) * (max_degree + 1);
    const double down = distance * (n - (max_degree + 1) * (size + distance - 2));
    distance += int{r < up} - int{r >= size * n - down};
  }
};

/// Two multisets of vertices, with sorted lists of what is in one of them only.
struct Difference {
  std::vector<Both<int>> counts;
  Both<std::vector<int>> only{};

  /// 1 for the first only, −1 for the second only, and otherwise 0.
  int side(int v) const { return int{counts[v].x > 0} - int{counts[v].y > 0}; }
  int swapped(int v) const { return side(v) == 0 ? v : ordered_swap(only, v); }

  void add(int v, Both<int> change) {
    const int before = side(v);
    counts[v] = {counts[v].x + change.x, counts[v].y + change.y};
    const int after = side(v);
    if (before == after) return;
    if (before != 0) list(before).erase(std::ranges::lower_bound(list(before), v));
    if (after != 0) list(after).insert(std::ranges::lower_bound(list(after), v), v);
  }

  std::vector<int>& list(int side) { return side > 0 ? only.x : only.y; }
};

/// The `matched` and `swapped` couplings of sets of a fixed size.
class FixedSizePair {
 public:
  FixedSizePair(Graph graph, const Instance& instance, bool swaps_targets)
      : graph_(graph),
        swaps_targets_(swaps_targets),
        sets_{std::vector<Both<int>>(graph.n)},
        blocked_{std::vector<Both<int>>(swaps_targets ? graph.n : 0)} {
    for (int v = 0; v < graph.n; ++v) {
      if (instance.from[v] == 1) members_of_x_.push_back(v);
      change(v, {instance.from[v], instance.to[v]});
    }
  }

  bool met() const { return sets_.only.x.empty(); }

  void step(auto& random) {
    int& member = members_of_x_[random.below(static_cast<int>(members_of_x_.size()))];
    const Both<int> origin{member, sets_.swapped(member)};
    const int w = random.below(graph_.n);
    const Both<int> target{w, swaps_targets_ && origin.x == origin.y ? blocked_.swapped(w) : w};
    const int x_moves = int{can_move(&Both<int>::x, origin.x, target.x)};
    const int y_moves = int{can_move(&Both<int>::y, origin.y, target.y)};
    change(origin, {-x_moves, -y_moves});
    change(target, {x_moves, y_moves});
    if (x_moves == 1) member = w;
  }

 private:
  bool can_move(int Both<int>::* copy, int origin, int target) const {
    const auto blocks = [&](int w) { return w != origin && sets_.counts[w].*copy > 0; };
    return !blocks(target) && std::ranges::none_of(graph_[target], blocks);
  }

  void change(Both<int> vertex, Both<int> by) {
    if (vertex.x == vertex.y) {
      change(vertex.x, by);
    } else {
      change(vertex.x, {by.x, 0});
      change(vertex.y, {0, by.y});
    }
  }

  void change(int v, Both<int> by) {
    const int before = sets_.side(v);
    sets_.add(v, by);
    const int after = sets_.side(v);
    if (!swaps_targets_ || before == after) return;
    const Both<int> cover{int{after > 0} - int{before > 0}, int{after < 0} - int{before < 0}};
    blocked_.add(v, cover);
    for (const int w : graph_[v]) blocked_.add(w, cover);
  }

  Graph graph_;
  bool swaps_targets_;
  std::vector<int> members_of_x_;
  Difference sets_;
  Difference blocked_;  // the closed neighborhoods of X∖Y and of Y∖X
};

}  // namespace bench
