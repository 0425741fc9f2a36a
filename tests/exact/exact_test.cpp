#include "taumix/exact.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "host/exact/dense.hpp"
#include "host/request/loading.hpp"
#include "taumix/output.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/support/requests.hpp"
#include "tests/support/simd.hpp"

namespace taumix::test {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;

ExactResult solve_matrix(const std::string& rows, const std::string& options = "") {
  const Scratch scratch;
  return exact(request("matrix --matrix " + scratch.write("matrix", rows) + options));
}

TEST(Exact, TheLazyWalkOnAPentagon) {
  const ExactResult result = exact(request("graph-walk --lazy --graph cycle:5"));
  for (const auto& [time, d] : {std::pair{0, 0.8}, {1, 0.4}, {2, 0.275}, {4, 0.11875}}) {
    EXPECT_NEAR(result.curve.at(time).d, d, 1e-15);
  }
}

TEST(Exact, SevenCardsAgreeWithBayerAndDiaconis) {
  // Their formula: after t riffles, a deck with r rising sequences has probability
  // C(2^t + n − r, n) / 2^(tn). These Eulerian numbers count such decks.
  constexpr std::array decks{1, 120, 1191, 2416, 1191, 120, 1};
  Request riffle = request("riffle -n 7");
  riffle.eps = {0.25};
  const ExactResult result = exact(riffle);
  ASSERT_EQ(result.states.size(), 5040);
  for (const auto& [time, d, dbar] : result.curve) {
    const double piles = std::pow(2, time);
    double distance = 0;
    for (int r = 1; r <= 7; ++r) {
      double ratio = 1;
      for (int i = 1; i <= 7; ++i) ratio *= std::max(piles + i - r, 0.0) / piles;
      distance += decks.at(r - 1) * std::abs(ratio - 1) / 5040 / 2;
    }
    EXPECT_NEAR(d, distance, 1e-12);
    EXPECT_GE(dbar, d);
  }
  EXPECT_EQ(result.bounds[0].time, 4);
}

TEST(Exact, StationaryLawsAreTheStatedOnes) {
  const double z = 2 * std::exp(-0.7) + std::exp(0.7 - 0.4) + std::exp(0.7 + 0.4);
  EXPECT_THAT(exact(request("ising --graph path:2 --beta 0.7 --field 0.2")).stationary,
              testing::Pointwise(DoubleNear(1e-15), {std::exp(0.3) / z, std::exp(-0.7) / z,
                                                     std::exp(-0.7) / z, std::exp(1.1) / z}));
  EXPECT_THAT(exact(request("independent-set --graph path:2 --fugacity 2")).stationary,
              testing::Pointwise(DoubleNear(1e-15), {0.2, 0.4, 0.4}));
  EXPECT_THAT(exact(request("graph-walk --graph path:3 --lazy")).stationary,
              testing::Pointwise(DoubleNear(1e-15), {0.25, 0.5, 0.25}));
}

TEST(Exact, FromOneStart) {
  const std::string rows = "0.49,0.02,0.49\n0.01,0.98,0.01\n0.49,0.02,0.49\n";
  // From the middle, d(t) = 0.96^t / 2; from an end it is that too, once the ends have mixed.
  EXPECT_EQ(solve_matrix(rows, " --from 1").bounds[0].time, 17);
  EXPECT_EQ(solve_matrix("0.5,0.5\n0,1\n", " --from 1").bounds[0].time, 0);
  EXPECT_EQ(solve_matrix("0.5,0.5\n0,1\n", " --from 0").bounds[1].time, 7);
}

TEST(Exact, SlowChainsBySquaring) {
  // Two states that swap with probability p have d(t) = (1 − 2p)^t / 2.
  for (const double p : {1e-3, 1e-6, 1e-9, 1e-13}) {
    const ExactResult result = solve_matrix(concat("1,", p, "\n", p, ",1\n"), " --normalize");
    const double steps = std::log(0.5) / std::log1p(-2 * p / (1 + p));
    const auto time = static_cast<double>(result.bounds[0].time.value_or(0));
    EXPECT_EQ(result.bounds[0].approximate, steps > 1e9);
    EXPECT_NEAR(time, std::ceil(steps), steps > 1e9 ? 1e-4 * steps : 0);
    EXPECT_EQ(to_text(result).contains("approximate"), p <= 1e-9);
  }
  const ExactResult lopsided = solve_matrix("1,1e-13\n3e-13,1\n");
  EXPECT_NEAR(lopsided.stationary.at(0), 0.75, 1e-6);
  EXPECT_THAT(solve_matrix("1,1e-17\n1e-17,1\n").shortfall, HasSubstr("is above"));
}

TEST(Exact, TinyEntriesDecideTheStationaryLaw) {
  // Two fast pairs of states, which trade mass at rates of 1 to 3.
  const ExactResult result =
      solve_matrix("0.5,0.5,1e-13,0\n0.5,0.5,0,0\n3e-13,0,0.5,0.5\n0,0,0.5,0.5\n");
  EXPECT_THAT(result.stationary,
              testing::Pointwise(DoubleNear(1e-6), {0.375, 0.375, 0.125, 0.125}));
}

TEST(Exact, SaysNothingWhereRoundingWouldDecide) {
  // From these starts each chain looks mixed at once, if its other well is rounded away.
  for (const ExactResult& result :
       {exact(request("ising --graph complete:6 --beta 5 --from 0,0,0,0,0,0")),
        exact(request("ising --graph complete:3 --beta 400 --from 0,0,0")),
        solve_matrix("1,2e-20\n3e-20,1\n", " --from 0"), solve_matrix("1,1e-20\n1e-20,1\n")}) {
    EXPECT_THAT(result.shortfall, HasSubstr("rounding would spoil"));
    EXPECT_TRUE(result.stationary.empty());
    EXPECT_EQ(result.bounds.at(0).time, std::nullopt);
  }
}

TEST(Exact, RefusesLargeChainsAtOnce) {
  for (const char* line :
       {"hypercube -n 13", "hypercube -n 1e8", "riffle -n 1e6", "cycle -n 5041",
        "coloring --graph torus:30x30 --colors 9", "independent-set --graph path:20",
        "independent-set-fixed --graph cycle:200 --size 2"}) {
    EXPECT_THAT(input_error_of([&] { exact(request(line)); }), HasSubstr("at most 5,040 states"));
  }
}

TEST(Exact, RunShowsItWhereItIsCheap) {
  Request cube = request("hypercube -n 8");
  EXPECT_EQ(estimate(cube).bounds[1].exact, 36);
  cube.options["n"] = "16";
  EXPECT_EQ(estimate(cube).bounds[1].exact, std::nullopt);
}

TEST(Dense, MultipliesOnEverySimdTarget) {
  constexpr u32 n = 275;
  Dense left(7, n);
  Dense right(n, n);
  for (u32 k = 0; k < n; ++k) {
    for (u32 i = 0; i < 7; ++i) left[i][k] = i + k;
    for (u32 j = 0; j < n; ++j) right[k][j] = j + 1;
  }
  on_every_simd_target([&] {
    const Dense product = multiply(left, right, 2);
    for (u32 i = 0; i < 7; ++i) {
      for (u32 j = 0; j < n; ++j) ASSERT_EQ(product[i][j], (j + 1) * (n * i + n * (n - 1) / 2));
    }
    EXPECT_EQ(total_variation(left[0], left[2]), n);
  });
}

TEST(Exact, AColdPairOfSpinsKeepsItsSymmetry) {
  // Its slow mode decays by p = 1 / (1 + e^32) a step, from a distance of 1/2.
  Request cold = request("ising --graph path:2 --beta 16");
  cold.eps = {0.5, 0.499999, 0.499};
  const ExactResult result = exact(cold);
  EXPECT_EQ(result.bounds[0].time, 1);
  EXPECT_FALSE(result.bounds[0].approximate);
  for (const ExactBound& bound : std::span(result.bounds).subspan(1)) {
    const double steps = std::log(0.5 / bound.eps) * (1 + std::exp(32));
    EXPECT_NEAR(static_cast<double>(bound.time.value_or(0)), steps, 1e-4 * steps);
    EXPECT_TRUE(bound.approximate);
  }
  EXPECT_NEAR(result.stationary.at(0), result.stationary.at(3), 1e-15);
}

TEST(Exact, TheStationaryLawIsTheModelsAndNotThatOfItsRoundedSteps) {
  const ExactResult tilted = exact(request("ising --graph path:2 --beta 16 --field 0.1"));
  EXPECT_NEAR(tilted.stationary.at(3) / tilted.stationary.at(0), std::exp(0.4), 1e-13);
  EXPECT_NEAR(solve_matrix("1,1e-14\n3e-14,1\n").stationary.at(0), 0.75, 1e-13);
}

TEST(Exact, GivesNoTimeWhereTheCurveLingersAtEpsilon) {
  // d(t) begins 1e-15 above ε and falls by 1e-15 a step, which double precision cannot follow.
  const Scratch scratch;
  Request slow = request("matrix --matrix " + scratch.write("m", "1,1e-15\n1e-15,1\n"));
  slow.eps = {0.5 - 1e-15};
  const ExactResult result = exact(slow);
  EXPECT_EQ(result.bounds[0].time, std::nullopt);
  EXPECT_THAT(result.shortfall, HasSubstr("rounding would spoil"));
}

TEST(Exact, FindsTheFewSetsOfALargeSize) {
  const auto count = [](const Request& sets) {
    return load_chain(sets)
        .chain.states.all(max_exact_states)
        .value_or(std::vector<State>())
        .size();
  };
  // A path of n vertices has C(n − k + 1, k) independent sets of size k, however it is numbered.
  Request sets = request("independent-set-fixed --graph path:49 --size 24");
  EXPECT_EQ(count(sets), 325);
  std::vector<Edge> scrambled(48);
  for (u32 i = 0; i < 48; ++i) scrambled[i] = {(i * 20 + 3) % 49, (i * 20 + 23) % 49};
  sets.options.erase("graph");
  sets.graph = std::make_shared<const Graph>(49, scrambled);
  EXPECT_EQ(count(sets), 325);
  // A cycle has n/(n − k)·C(n − k, k), and a star one set of all its leaves.
  EXPECT_EQ(count(request("independent-set-fixed --graph cycle:12 --size 4")), 105);
  EXPECT_EQ(count(request("independent-set-fixed --graph cycle:61 --size 30")), 61);
  EXPECT_EQ(count(request("independent-set-fixed --graph bipartite:1x6000 --size 6000")), 1);
}

}  // namespace
}  // namespace taumix::test
