// Plain loops for the other shuffles, the hypercube and the cycle.
#pragma once

#include <algorithm>
#include <vector>

#include "bench/peers/cells.hpp"

namespace bench {

/// Each deck is a ring through a sentinel n: the card below each, and then the card above each.
struct MoveToTop {
  using Cell = Both<int>;
  int n;

  void step(Cell* below, int& unsettled, auto& random) const {
    Cell* above = below + n + 1;
    const int card = random.below(n);
    const Cell upper = above[card];
    const Cell lower = below[card];
    write(below[upper.x], {lower.x, below[upper.x].y}, unsettled);
    write(below[upper.y], {below[upper.y].x, lower.y}, unsettled);
    above[lower.x].x = upper.x;
    above[lower.y].y = upper.y;

    const Cell top = below[n];
    write(below[card], top, unsettled);
    write(below[n], {card, card}, unsettled);
    above[top.x].x = card;
    above[top.y].y = card;
    above[card] = {n, n};
  }

  static State<Cell> start(const Instance& instance) {
    const int n = instance.integer("-n");
    State<Cell> state{std::vector<Cell>(2 * (instance.from.size() + 1))};
    Cell upper{n, n};
    for (int i = 0; i <= n; ++i) {
      const Cell card = i < n ? Cell{instance.from[i], instance.to[i]} : Cell{n, n};
      state.cells[upper.x].x = card.x;
      state.cells[upper.y].y = card.y;
      state.cells[n + 1 + card.x].x = upper.x;
      state.cells[n + 1 + card.y].y = upper.y;
      upper = card;
    }
    for (int card = 0; card <= n; ++card) state.unsettled += is_unsettled(state.cells[card]);
    return state;
  }
};

struct AdjacentTranspositions {
  using Cell = Both<int>;
  int n;

  void step(Cell* cards, int& unsettled, auto& random) const {
    const int move = random.below(2 * (n - 1));
    const int i = move / 2;
    const int descending = move % 2;
    const Cell a = cards[i];
    const Cell b = cards[i + 1];
    write(cards[i + descending], {std::min(a.x, b.x), std::min(a.y, b.y)}, unsettled);
    write(cards[i + 1 - descending], {std::max(a.x, b.x), std::max(a.y, b.y)}, unsettled);
  }
};

struct RifflePair {
  std::vector<int> x, y;
  std::vector<Byte> bits = std::vector<Byte>(x.size());
  std::vector<int> ones = std::vector<int>(x.size());

  bool met() const { return x == y; }

  void step(auto& random) {
    constexpr int bits_per_draw = 30;
    int word = 0;
    for (std::size_t card = 0; card < bits.size(); ++card, word /= 2) {
      if (card % bits_per_draw == 0) word = random.below(1 << bits_per_draw);
      bits[card] = word % 2;
    }
    move_zeros_to_top(x);
    move_zeros_to_top(y);
  }

  void move_zeros_to_top(std::vector<int>& deck) {
    int zero_count = 0;
    int one_count = 0;
    for (const int card : deck) {
      deck[zero_count] = ones[one_count] = card;
      one_count += bits[card];
      zero_count += 1 - bits[card];
    }
    std::copy_n(ones.begin(), one_count, deck.begin() + zero_count);
  }
};

struct Hypercube {
  using Cell = Both<Byte>;
  int n;

  void step(Cell* cells, int& unsettled, auto& random) const {
    const int move = random.below(2 * n);
    const Byte bit = move % 2;
    write(cells[move / 2], {bit, bit}, unsettled);
  }
};

struct Cycle {
  using Cell = Both<int>;
  int n;

  void step(Cell* state, int& unsettled, auto& random) const {
    const int bit = random.below(2);
    const Cell next{state->x + bit, state->y + 1 - bit};
    write(*state, {next.x == n ? 0 : next.x, next.y == n ? 0 : next.y}, unsettled);
  }
};

}  // namespace bench
