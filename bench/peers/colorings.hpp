// Plain loops for the other methods on colorings.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <iterator>
#include <utility>
#include <vector>

#include "bench/peers/common_methods.hpp"
#include "bench/peers/ordered_swap.hpp"

namespace bench {

using Colors = Both<std::uint16_t>;

inline Colors twice(int color) {
  return {static_cast<std::uint16_t>(color), static_cast<std::uint16_t>(color)};
}

/// Each copy takes the first color of one sequence that is free for it.
struct HeatBathIdentity {
  using Cell = Colors;
  Graph graph;
  int colors;

  void step(Cell* cells, int& unsettled, auto& random) const {
    const int v = random.below(graph.n);
    Colors next{};
    for (Both<bool> done{false, false}; !done.x || !done.y;) {
      const Colors drawn = twice(random.below(colors));
      next = {done.x ? next.x : drawn.x, done.y ? next.y : drawn.y};
      done = is_free(graph[v], cells, next);
    }
    write(cells[v], next, unsettled);
  }
};

struct Jerrum {
  using Cell = Colors;
  Graph graph;
  int colors;
  Both<std::vector<int>> blocked{}, only{};

  void step(Cell* cells, int& unsettled, auto& random) {
    const int v = random.below(graph.n);
    Colors color = twice(random.below(colors));
    Both<bool> free = is_free(graph[v], cells, color);
    if (cells[v].x == cells[v].y && free.x != free.y) {
      find_blocked_in_one_copy(graph[v], cells);
      color.y = ordered_swap(only, color.x);
      free = is_free(graph[v], cells, color);
    }
    write(cells[v], where(free, color, cells[v]), unsettled);
  }

  void find_blocked_in_one_copy(Neighbors neighbors, const Cell* cells) {
    for (auto* list : {&blocked.x, &blocked.y, &only.x, &only.y}) list->clear();
    for (const int w : neighbors) {
      blocked.x.push_back(cells[w].x);
      blocked.y.push_back(cells[w].y);
    }
    for (auto* list : {&blocked.x, &blocked.y}) {
      std::ranges::sort(*list);
      list->erase(std::ranges::unique(*list).begin(), list->end());
    }
    std::ranges::set_difference(blocked.x, blocked.y, std::back_inserter(only.x));
    std::ranges::set_difference(blocked.y, blocked.x, std::back_inserter(only.y));
  }
};

/// The optimal coupling of the two uniform laws, by rejection.
struct HeatBathJerrum {
  using Cell = Colors;
  Graph graph;
  int colors;
  std::vector<Both<std::int64_t>> blocked_at = std::vector<Both<std::int64_t>>(colors);
  std::int64_t now = 0;

  void step(Cell* cells, int& unsettled, auto& random) {
    const int v = random.below(graph.n);
    ++now;
    Both<int> choices{colors, colors};
    for (const int w : graph[v]) {
      choices.x -= int{std::exchange(blocked_at[cells[w].x].x, now) != now};
      choices.y -= int{std::exchange(blocked_at[cells[w].y].y, now) != now};
    }
    // Whether a color that one copy drew, from `own` choices, falls in the overlap of the laws.
    const auto in_overlap = [&](std::int64_t blocked_in_other, int own, int other) {
      return blocked_in_other != now && (other <= own || random.below(other) < own);
    };
    Colors next{};
    do {
      next = twice(random.below(colors));
    } while (blocked_at[next.x].x == now);
    if (!in_overlap(blocked_at[next.x].y, choices.x, choices.y)) {
      do {
        next.y = random.below(colors);
      } while (blocked_at[next.y].y == now ||
               in_overlap(blocked_at[next.y].x, choices.y, choices.x));
    }
    write(cells[v], next, unsettled);
  }
};

template <bool HeatBath>
struct ColorSets {
  using Cell = std::uint64_t;
  Graph graph;
  int colors;
  Cell known = 0, possible = 0;  // on the neighbors; `possible` leaves out what is known
  std::vector<Cell> open;        // the neighbors with several colors, the fewest first
  std::vector<Cell> reach;

  ColorSets(Graph graph, int colors) : graph(graph), colors(colors) {}

  struct Slot {
    Cell accepted;
    bool may_stay;
  };

  void step(Cell* sets, int& unsettled, auto& random) {
    const int v = random.below(graph.n);
    survey(graph[v], sets);
    Cell next = 0;
    Slot drawn{};
    do {
      drawn = slot(Cell{1} << random.below(colors));
      next |= drawn.accepted;
    } while (HeatBath && drawn.may_stay);
    if (drawn.may_stay) next |= sets[v];
    unsettled += int{std::has_single_bit(sets[v])} - int{std::has_single_bit(next)};
    sets[v] = next;
  }

  void survey(Neighbors neighbors, const Cell* sets) {
    known = possible = 0;
    open.clear();
    for (const int w : neighbors) {
      if (std::has_single_bit(sets[w])) {
        known |= sets[w];
      } else {
        possible |= sets[w];
        open.push_back(sets[w]);
      }
    }
    possible &= ~known;
  }

  Slot slot(Cell color) {
    if ((color & known) != 0) return {0, true};
    if ((color & possible) == 0) return {color, false};
    sort_open();
    reach.resize(open.size());
    Slot result{color, false};
    Cell taken = 0;
    Cell seen = known;
    for (std::size_t j = 0; j < open.size(); ++j) {
      const Cell own = open[j] & ~known & ~taken;
      const Cell candidates = own != 0 ? own : possible & ~taken;
      const Cell assigned = candidates & -candidates;
      taken |= assigned;
      reach[j] = assigned;
      for (std::size_t i = 0; i < j; ++i) reach[j] |= (reach[j] & open[i]) != 0 ? reach[i] : 0;
      if (assigned == color) {
        if ((open[j] & seen) == 0) return {0, true};
        result.may_stay = true;
      } else if ((result.accepted & open[j]) != 0) {
        result.accepted |= reach[j];
      }
      seen |= open[j];
    }
    return result;
  }

  /// By insertion, because std::stable_sort allocates.
  void sort_open() {
    for (std::size_t j = 1; j < open.size(); ++j) {
      for (auto i = j; i > 0 && std::popcount(open[i]) < std::popcount(open[i - 1]); --i) {
        std::swap(open[i], open[i - 1]);
      }
    }
  }
};

}  // namespace bench
