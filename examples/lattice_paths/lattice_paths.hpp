// Heat-bath dynamics on paths of n steps up and n steps down, with weight bias^(area below).
#pragma once

#include <taumix/model.hpp>

namespace lattice_paths {
using namespace taumix;

/// Pick an inner point. If it is a peak or a valley, make it a peak with odds of `bias` to 1.
struct HeatBath {
  using Cell = u16;  // the height of a point; both ends stay at n
  u32 n;
  double bias;

  Draws draws() const { return {.a_range = 2 * n - 1, .cuts = {cut_with_odds(1, bias)}}; }

  TAUMIX_HD void apply(Move move, auto& heights, auto /*more*/) const {
    const u32 left = heights[move.a];
    const u32 right = heights[move.a + 2];
    const u32 height = choose(left == right, left - 1 + 2 * move.b, (left + right) / 2);
    heights.set(move.a + 1, static_cast<Cell>(height));
  }
};

struct Model {
  static constexpr auto name = "lattice-paths";
  static constexpr auto summary = "heat-bath dynamics on lattice paths";
  static constexpr auto example = "-n 16";
  static constexpr std::array options{
      OptionInfo{"n", "N", "the steps up, and also down"},
      OptionInfo{"bias", "B", "the weight of each square below the path", "1"}};

  // The same move keeps a lower path below a higher one. So every copy stays between the lowest
  // path and the highest, and once those two have met all have.
  static constexpr std::tuple methods{
      extremal_pair<Identity<HeatBath>>("monotone", "the lowest path against the highest")};

  u32 n;
  double bias;

  explicit Model(Parameters& parameters)
      : n(parameters.integer("n", 1, 30'000)), bias(parameters.real("bias", 0, 1e9)) {}

  HeatBath rule(Memory& /*memory*/) const { return {n, bias}; }

  Starts starts() const {
    Starts extremes;
    for (u32 i = 0; i <= 2 * n; ++i) {
      extremes.from.push_back(n - std::min(i, 2 * n - i));
      extremes.to.push_back(n + std::min(i, 2 * n - i));
    }
    return extremes;
  }

  bool is_state(const State& heights) const {
    const auto is_no_step = [](u32 x, u32 y) { return x + 1 != y && y + 1 != x; };
    return heights.front() == n && heights.back() == n &&
           std::ranges::adjacent_find(heights, is_no_step) == heights.end();
  }
};

}  // namespace lattice_paths
