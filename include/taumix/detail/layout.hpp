// How states become a rule's cells, and cells become states again. A state is the same on every
// back end, whatever its cells are there.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "taumix/rule/identity.hpp"

namespace taumix {

/// One value for each vertex, coordinate or position; or the number of the state alone.
using State = std::vector<u32>;

/// The states of two copies. For one copy, or a certificate's process, the second is empty.
struct Starts {
  State from, to;

  bool operator==(const Starts&) const = default;
};

/// Encoding what was decoded must give the same cells, or a saved run would go on differently.
template <class Cell, class Value = State>
struct Layout {
  std::function<std::vector<Cell>(const Value&)> encode;
  std::function<Value(std::span<const Cell>)> decode;
  /// Where several arrays of cells stand for one state, this picks one for enumerations.
  std::function<void(Cell*)> tidy;
};

/// Each cell is one value, or two if it has eight bytes.
template <class Cell>
Layout<Cell> plain_layout() {
  static constexpr std::size_t values = (sizeof(Cell) + sizeof(u32) - 1) / sizeof(u32);
  return {[](const State& state) {
            std::vector<Cell> cells(state.size() / values);
            for (std::size_t i = 0; i < cells.size(); ++i) {
              std::memcpy(static_cast<void*>(&cells[i]), &state[i * values], sizeof(Cell));
            }
            return cells;
          },
          [](std::span<const Cell> cells) {
            State state(cells.size() * values);
            for (std::size_t i = 0; i < cells.size(); ++i) {
              std::memcpy(&state[i * values], &cells[i], sizeof(Cell));
            }
            return state;
          }};
}

/// For cells that hold other values than the state's own, such as a deck's links.
template <class Cell>
Layout<Cell> reshaped(const std::function<State(State)>& to_values,
                      const std::function<State(State)>& to_state) {
  return {
      [=](const State& state) { return plain_layout<Cell>().encode(to_values(state)); },
      [=](std::span<const Cell> cells) { return to_state(plain_layout<Cell>().decode(cells)); }};
}

/// For a padded view, one more cell stands for no neighbor.
template <class View, class Cell>
Layout<Cell> padded(Layout<Cell> layout, Cell no_neighbor = {}) {
  if (!View::is_padded) return layout;
  return {
      [=](const State& state) {
        std::vector<Cell> cells = layout.encode(state);
        cells.push_back(no_neighbor);
        return cells;
      },
      [=](std::span<const Cell> cells) { return layout.decode(cells.first(cells.size() - 1)); }};
}

/// Two copies in one array, so that one load fetches a site of both.
template <class Cell>
Layout<Both<Cell>, Starts> side_by_side(const Layout<Cell>& one) {
  return {[=](const Starts& pair) {
            const std::vector<Cell> x = one.encode(pair.from);
            const std::vector<Cell> y = one.encode(pair.to);
            std::vector<Both<Cell>> cells(x.size());
            for (std::size_t i = 0; i < cells.size(); ++i) cells[i] = {x[i], y[i]};
            return cells;
          },
          [=](std::span<const Both<Cell>> cells) {
            std::vector<Cell> x(cells.size());
            std::vector<Cell> y(cells.size());
            std::ranges::transform(cells, x.begin(), &Both<Cell>::x);
            std::ranges::transform(cells, y.begin(), &Both<Cell>::y);
            return Starts{one.decode(x), one.decode(y)};
          }};
}

}  // namespace taumix
