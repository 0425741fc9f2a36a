#include "taumix/chains/coloring.hpp"

#include <gtest/gtest.h>

#include <map>
#include <set>

#include "host/chains/coloring_one_hot.hpp"
#include "taumix/detail/views.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/stepping.hpp"

namespace taumix::coloring {
namespace {

using test::Stepper;
using Colors = std::vector<u32>;

/// A star whose center is vertex 0, so that its leaves may have any colors.
class Star {
 public:
  explicit Star(u32 leaves) : graph_(load_graph("bipartite:1x" + std::to_string(leaves))) {}
  AnyAdjacency view() { return {graph_, memory_}; }

 private:
  Graph graph_;
  Memory memory_;
};

template <class Color, class View = Adjacency>
std::vector<Both<Color>> pair_cells(const Colors& x, const Colors& y, Color none = 0) {
  return side_by_side(padded<View>(plain_layout<Color>(), none)).encode({x, y});
}

std::vector<Both<u16>> star_cells(const Colors& x, const Colors& y) {
  return pair_cells<u16, AnyAdjacency>(x, y, 65'535);
}

std::set<u32> leaf_colors(const Colors& star) { return {star.begin() + 1, star.end()}; }

template <Dynamics Kind, class View, class Color>
void expect_packed_like_generic(u32 colors) {
  const Graph graph = load_graph("gnp:30,0.3");
  Memory memory;
  Colors x(30);
  Colors y(30);
  for (u32 v = 0; v < 30; ++v) y[v] = colors - 1 - (x[v] = v);
  constexpr Color none = PackedPair<Color>::max_colors;
  Stepper packed(PackedIdentity<Kind, View, Color>{{{graph, memory}, colors}},
                 pair_cells<Color, View>(x, y, none));
  Stepper generic(Identity<Glauber<Kind, Adjacency, u16>>{{{graph, memory}, colors}},
                  pair_cells<u16>(x, y));
  for (int step = 0; step < 5000; ++step) {
    // A neighbor's color, in either copy, is the proposal that matters.
    Move move = generic.random_move();
    if (step % 2 == 0)
      move.b = step % 4 == 0 ? generic.cells()[move.b % 30].x : generic.cells()[move.b % 30].y;
    generic.apply(move);
    packed.apply(move);
    ASSERT_EQ(packed.cells()[move.a].x, generic.cells()[move.a].x);
    ASSERT_EQ(packed.cells()[move.a].y, generic.cells()[move.a].y);
  }
}

TEST(Coloring, OneHotEqualsTheGenericIdentityMoveForMove) {
  const Graph graph = load_graph("gnp:30,0.3");
  Memory memory;
  Colors x(30);
  Colors y(30);
  for (u32 v = 0; v < 30; ++v) y[v] = 31 - (x[v] = v);
  test::ProgramStepper one_hot(one_hot_identity(graph, 32, memory), {x, y});
  Stepper generic(Identity<Glauber<Dynamics::Metropolis, Adjacency, u8>>{{{graph, memory}, 32}},
                  pair_cells<u8>(x, y));
  for (int step = 0; step < 5000; ++step) {
    const Move move = generic.random_move();
    generic.apply(move);
    one_hot.apply(move);
    const auto [in_x, in_y] = generic.cells()[move.a];
    ASSERT_EQ(one_hot.states().from[move.a], in_x);
    ASSERT_EQ(one_hot.states().to[move.a], in_y);
  }
}

TEST(Coloring, ThePackedPairEqualsTheGenericOneMoveForMove) {
  for (const u32 colors : {30, 127}) {
    expect_packed_like_generic<Dynamics::Metropolis, PaddedAdjacency<8>, u8>(colors);
  }
  for (const u32 colors : {30, 32'767}) {
    expect_packed_like_generic<Dynamics::Metropolis, AnyAdjacency, u16>(colors);
    expect_packed_like_generic<Dynamics::HeatBath, AnyAdjacency, u16>(colors);
  }
}

TEST(Coloring, JerrumSwapsBlockedColorsInOrderForAnyNumberOfColors) {
  Star star(40);
  std::mt19937 random(2);
  for (const u32 colors : {45, 64, 65, 200, 65'535}) {
    for (const bool centers_agree : {true, false}) {
      Colors x{colors - 1};
      Colors y{colors - (centers_agree ? 1 : 2)};
      for (int leaf = 0; leaf < 40; ++leaf) {
        x.push_back(random() % (colors - 2));
        y.push_back(leaf % 4 == 0 ? x.back() : random() % (colors - 2));
      }
      const auto blocked_x = leaf_colors(x);
      const auto blocked_y = leaf_colors(y);
      for (u32 color = 0; color < colors; ++color) {
        Stepper pair(Jerrum<Dynamics::Metropolis>{{star.view(), colors}}, star_cells(x, y));
        pair.apply({0, color});
        const u32 image = centers_agree ? test::swapped_image(color, blocked_x, blocked_y) : color;
        ASSERT_EQ(pair.cells()[0].x, blocked_x.contains(color) ? x[0] : color);
        ASSERT_EQ(pair.cells()[0].y, blocked_y.contains(image) ? y[0] : image);
      }
    }
  }
}

std::vector<double> heat_bath_law(const Colors& star, u32 colors) {
  const auto blocked = leaf_colors(star);
  std::vector<double> law(colors, 1.0 / static_cast<double>(colors - blocked.size()));
  for (const u32 color : blocked) law[color] = 0;
  return law;
}

void expect_optimal_coupling(const Colors& x, const Colors& y) {
  constexpr u32 colors = 6;
  constexpr u64 trials = 100'000;
  Star star(4);
  Stepper pair(Jerrum<Dynamics::HeatBath>{{star.view(), colors}}, star_cells(x, y));
  std::map<std::pair<u32, u32>, u64> counts;
  for (u64 trial = 0; trial < trials; ++trial) {
    pair.apply({0, pair.random_move().b});
    ++counts[{pair.cells()[0].x, pair.cells()[0].y}];
  }

  const auto p = heat_bath_law(x, colors);
  const auto q = heat_bath_law(y, colors);
  const auto common = [&](u32 c) { return std::min(p[c], q[c]); };
  double distance = 1;
  for (u32 c = 0; c < colors; ++c) distance -= common(c);
  for (u32 a = 0; a < colors; ++a) {
    for (u32 b = 0; b < colors; ++b) {
      const double joint = a == b ? common(a) : (p[a] - common(a)) * (q[b] - common(b)) / distance;
      EXPECT_TRUE(test::is_plausible_count(counts[{a, b}], trials, joint)) << a << " and " << b;
    }
  }
}

TEST(Coloring, JerrumCouplesHeatBathOptimally) {
  expect_optimal_coupling({5, 0, 0, 1, 1}, {5, 1, 2, 3, 4});
  expect_optimal_coupling({5, 1, 2, 3, 4}, {5, 0, 0, 1, 1});
  expect_optimal_coupling({5, 0, 1, 1, 2}, {4, 0, 3, 3, 5});
}

TEST(Coloring, IdentityGivesHeatBathCopiesTheSameProposals) {
  Star star(4);
  const Colors coloring{5, 0, 1, 2, 3};
  Stepper pair(Identity<Glauber<Dynamics::HeatBath, AnyAdjacency, u16>>{{star.view(), 6}},
               star_cells(coloring, coloring));
  u64 fours = 0;
  for (int trial = 0; trial < 10'000; ++trial) {
    pair.apply({0, 0});
    ASSERT_EQ(pair.cells()[0].x, pair.cells()[0].y);
    fours += u64{pair.cells()[0].x == 4};
  }
  EXPECT_TRUE(test::is_plausible_count(fours, 10'000, 0.5));
}

}  // namespace
}  // namespace taumix::coloring
