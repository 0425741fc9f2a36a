// The shape that most plain loops share: an array of cells, and a running count of the unsettled.
//
// A rule has `step(cells, unsettled, random)`. A generator has `below(m)`, uniform on
// [0, m), and `real()`, uniform on [0, 1).
#pragma once

#include <vector>

#include "bench/peers/instance.hpp"

#ifdef __CUDACC__
#define PEER_FUNCTION __host__ __device__
#else
#define PEER_FUNCTION
#endif

namespace bench {

#ifdef __CUDACC__
using Byte = unsigned char;  // nvcc cannot launch a kernel whose template argument is char8_t
#else
/// Unlike unsigned char it aliases nothing, so a store does not make the compiler reload pointers.
using Byte = char8_t;
#endif

struct Neighbors {
  const int* first;
  const int* last;

  PEER_FUNCTION const int* begin() const { return first; }
  PEER_FUNCTION const int* end() const { return last; }
  PEER_FUNCTION int size() const { return static_cast<int>(last - first); }
};

struct Graph {
  int n;
  const int* offsets;
  const int* neighbors;

  PEER_FUNCTION Neighbors operator[](int v) const {
    return {neighbors + offsets[v], neighbors + offsets[v + 1]};
  }
};

/// `place` copies a table to where the steps run, and keeps it there.
Graph graph_of(const Instance& instance, auto& place) {
  return {instance.vertices(), place(instance.offsets), place(instance.neighbors)};
}

/// One site in the two copies.
template <class Value>
struct Both {
  Value x, y;
};

template <class Value>
PEER_FUNCTION int is_unsettled(Both<Value> cell) {
  return int{cell.x != cell.y};
}

template <class Cell>
PEER_FUNCTION void write(Cell& cell, Cell value, int& unsettled) {
  unsettled += is_unsettled(value) - is_unsettled(cell);
  cell = value;
}

/// Arithmetic, because compilers make a branch of `?:` here, and it is mispredicted.
template <class Value>
PEER_FUNCTION Both<Value> where(Both<bool> condition, Both<Value> then, Both<Value> otherwise) {
  return {static_cast<Value>(otherwise.x + int{condition.x} * (then.x - otherwise.x)),
          static_cast<Value>(otherwise.y + int{condition.y} * (then.y - otherwise.y))};
}

template <class Cell>
struct State {
  std::vector<Cell> cells;
  int unsettled = 0;
};

template <class Cell>
State<Cell> all_unsettled(int n, Cell cell) {
  return {std::vector<Cell>(n, cell), n};
}

/// For a rule whose whole state is its count. The one cell is idle.
inline State<Byte> count_from(int count) { return {std::vector<Byte>(1), count}; }

template <class Value>
State<Both<Value>> side_by_side(const Instance& instance) {
  State<Both<Value>> state;
  for (std::size_t i = 0; i < instance.from.size(); ++i) {
    state.cells.push_back(
        {static_cast<Value>(instance.from[i]), static_cast<Value>(instance.to[i])});
    state.unsettled += is_unsettled(state.cells.back());
  }
  return state;
}

}  // namespace bench
