#include "bench/plain_loops.hpp"

#include <algorithm>
#include <cmath>
#include <random>

namespace plain {

std::uint64_t couple_colorings(const Neighbors& graph, int colors, const std::vector<int>& from,
                               const std::vector<int>& to, int pairs, unsigned seed) {
  const int n = static_cast<int>(graph.size());
  std::mt19937 random(seed);
  std::uniform_int_distribution<int> pick_vertex(0, n - 1);
  std::uniform_int_distribution<int> pick_color(0, colors - 1);

  std::uint64_t steps = 0;
  for (int pair = 0; pair < pairs; ++pair) {
    std::vector<int> x = from;
    std::vector<int> y = to;
    int disagreements = 0;
    for (int v = 0; v < n; ++v) disagreements += int{x[v] != y[v]};
    for (; disagreements > 0; ++steps) {
      const int v = pick_vertex(random);
      const int color = pick_color(random);
      bool free_in_x = true;
      bool free_in_y = true;
      for (const int w : graph[v]) {
        free_in_x &= x[w] != color;
        free_in_y &= y[w] != color;
      }
      disagreements -= int{x[v] != y[v]};
      if (free_in_x) x[v] = color;
      if (free_in_y) y[v] = color;
      disagreements += int{x[v] != y[v]};
    }
  }
  return steps;
}

std::uint64_t couple_ising(const Neighbors& graph, double beta, int pairs, unsigned seed) {
  const int n = static_cast<int>(graph.size());
  const int limit = static_cast<int>(std::ranges::max(graph, {}, &std::vector<int>::size).size());
  std::vector<double> plus_probability;
  for (int m = -limit; m <= limit; ++m)
    plus_probability.push_back(1 / (1 + std::exp(-2 * beta * m)));
  std::mt19937 random(seed);
  std::uniform_int_distribution<int> pick_vertex(0, n - 1);
  std::uniform_real_distribution<double> uniform;

  std::uint64_t steps = 0;
  for (int pair = 0; pair < pairs; ++pair) {
    std::vector<int> x(n, 1);
    std::vector<int> y(n, -1);
    for (int disagreements = n; disagreements > 0; ++steps) {
      const int v = pick_vertex(random);
      const double u = uniform(random);
      int sum_x = limit;
      int sum_y = limit;
      for (const int w : graph[v]) {
        sum_x += x[w];
        sum_y += y[w];
      }
      disagreements -= int{x[v] != y[v]};
      x[v] = u < plus_probability[sum_x] ? 1 : -1;
      y[v] = u < plus_probability[sum_y] ? 1 : -1;
      disagreements += int{x[v] != y[v]};
    }
  }
  return steps;
}

}  // namespace plain
