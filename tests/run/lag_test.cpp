#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "taumix/output.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/requests.hpp"

namespace taumix::test {
namespace {

using testing::HasSubstr;

TEST(Lag, TheEstimateIsTheMeanNumberOfLagsLeft) {
  // With a lag of 10, the runs of 25 steps count 1 from t = 15 on, and 0 from t = 25 on.
  const Sample sample = sample_with({{0, 50}, {5, 30}, {25, 20}});
  const LagEstimate found = lag_estimate(sample, 10, 0.25).value_or(LagEstimate{});
  EXPECT_EQ(found.time, 15);
  EXPECT_DOUBLE_EQ(found.distance, 0.2);
  EXPECT_DOUBLE_EQ(found.distance_error, std::sqrt(0.16 / 99));
  EXPECT_FALSE(lag_estimate(sample_with({{5, 999}}, 1), 10, 0.25));
}

TEST(Lag, HasTheExactLawOnTheHypercube) {
  // After L steps each coordinate has changed with probability (1 − (1 − 1/n)^L) / 2. For n = 2 and
  // L = 1 that is one coordinate half of the time, which then takes 2 steps on average.
  Request cube = request("hypercube -n 2");
  cube.lag = 1;
  cube.pairs = 200'000;
  const Sample sample = sampled(cube).sample;
  EXPECT_TRUE(is_plausible_count(survivors_at(sample, 0), sample.pairs(), 0.5));
  EXPECT_TRUE(has_mean(sample, 1));
}

TEST(Lag, EstimatesFromAboveForEveryPairMethodAndNeverCertifies) {
  for (const char* line :
       {"coloring --graph cycle:4 --colors 4 --from 0,1,0,1",
        "independent-set --graph cycle:6 --from 1,0,1,0,1,0",
        "independent-set-edge --graph cycle:5 --from 1,0,1,0,0",
        "independent-set-fixed --graph path:8 --size 3 --from 1,0,1,0,1,0,0,0",
        "ising --graph cycle:5 --beta 0.5 --from 1,1,1,1,1", "transpositions -n 4 --from 0,1,2,3",
        "move-to-top -n 4 --from 0,1,2,3", "adjacent-transpositions -n 4 --from 0,1,2,3",
        "riffle -n 5 --from 0,1,2,3,4", "cycle -n 9 --from 3",
        "graph-walk --graph path:6 --lazy --from 0"}) {
    for (Request each : under_every_method(line)) {
      if (!Registry().at(each.chain).method(each.method).has_starts()) continue;
      each.lag = 701;
      each.eps = {0.25};
      const Result result = estimate(each);
      const Bound& bound = result.bounds[0];
      const LagEstimate found = bound.lagged.value_or(LagEstimate{});
      EXPECT_EQ(result.scope, Scope::OneStart);
      EXPECT_EQ(bound.upper, std::nullopt);
      EXPECT_GE(static_cast<double>(found.time) + 5 * found.time_error,
                bound.exact.value_or(max_step_cap))
          << label(each);
      EXPECT_THAT(to_text(result), HasSubstr("an estimate and not a certificate"));
    }
  }
}

TEST(Lag, OneCensoredRunLeavesNoEstimate) {
  Request cube = request("hypercube -n 20");
  cube.lag = 100;
  cube.max_steps = 150;
  const Result result = sampled(cube);
  ASSERT_LT(result.sample.censored(), 100);
  EXPECT_FALSE(result.bounds[0].lagged);
  EXPECT_NE(result.shortfall, "");
}

Result lagged(Request lagging, u64 lag, u64 pairs = 1000, bool solves = false) {
  lagging.lag = lag;
  lagging.pairs = pairs;
  return solves ? estimate(lagging) : sampled(lagging);
}

Request on_matrix(const std::vector<std::vector<double>>& rows) {
  RawMatrix matrix{rows.size(), rows.size(), {}, {}, {}};
  for (u32 x = 0; x < rows.size(); ++x) {
    for (u32 y = 0; y < rows.size(); ++y) matrix.cells.push_back({x, y, rows[x][y]});
  }
  Request chain = request("matrix --normalize --method optimal");
  chain.matrix = std::make_shared<const RawMatrix>(matrix);
  return chain;
}

void expect_withheld(const Result& result, const std::string& cause) {
  EXPECT_THAT(result.shortfall, HasSubstr(cause));
  for (const Bound& bound : result.bounds) EXPECT_FALSE(bound.lagged);
  EXPECT_EQ(std::get<Result>(from_json(to_json(result))).shortfall, result.shortfall);
}

TEST(Lag, AWellThatTheRunsNeverLeaveGivesNoEstimate) {
  for (const auto& [line, lag] :
       {std::pair("ising --graph complete:8 --beta 0.8 --method identity", 800),
        {"coloring --graph complete:4 --colors 4", 400},
        {"ising --graph torus:32x32 --beta 0.6 --method identity", 102'400}}) {
    expect_withheld(lagged(request(line), lag, 100), "far-apart starts did not all meet");
  }
  const Request three_wells = on_matrix({{0.499999999, 0.5, 0, 1e-9},
                                         {.25, .5, .25, 0},
                                         {0, .5, .5, 0},
                                         {1e-10, 0, 0, 0.9999999999}});
  expect_withheld(lagged(three_wells, 1000), "no estimate");
}

TEST(Lag, OneThatIsTooShortIsReplacedByOneThatWorks) {
  const Result result = lagged(request("ising --graph torus:8x8 --beta 0.44"), 1);
  expect_withheld(result, "The lag is too short");
  const Result again = sampled(result.suggestions.at(0).request);
  EXPECT_EQ(again.shortfall, "");
  EXPECT_THAT(to_text(again), HasSubstr("time to mix from all 0"));
  EXPECT_THAT(to_text(again), HasSubstr("it misses any well"));
}

TEST(Lag, IsSuggestedOnlyWhereFarPairsMeet) {
  const auto suggested_lag = [](const std::string& line) -> std::optional<Request> {
    Request stuck = request(line);
    stuck.pairs = 1000;
    for (const Suggestion& suggestion : estimate(stuck).suggestions) {
      if (suggestion.request.lag) return suggestion.request;
    }
    return std::nullopt;
  };
  EXPECT_FALSE(suggested_lag("ising --graph complete:12 --beta 0.8"));
  EXPECT_EQ(
      sampled(suggested_lag("coloring --graph torus:6x6 --colors 6").value_or(Request{})).shortfall,
      "");
}

TEST(Lag, TheExactValueOrALowerBoundOverrulesTheFarPairs) {
  // State 1 is a well that the runs miss. Suppose that the far pairs had missed it too.
  Request trap = on_matrix({{1, 1e-9}, {1e-10, 1}});
  for (const bool by_lower_bound : {false, true}) {
    trap.lower = by_lower_bound;
    trap.max_steps = 1000;
    Result result = lagged(trap, 10, 1000, !by_lower_bound);
    result.far_pairs = {.limit = 80, .met = true, .upper_quartile = 1, .longest = 1};
    result = conclude(result);
    expect_withheld(result, by_lower_bound ? "the lower bound on τ(0.25)" : "the exact t(0.25)");
    EXPECT_THAT(input_error_of([&] { reassess(result, {{"eps", "0.3"}}); }), HasSubstr("missed"));
  }
}

TEST(Lag, AFewRunsMayNotDecide) {
  Result result = lagged(request("hypercube -n 4"), 30);
  result.sample = sample_with({{2, 500}, {8, 499}, {100'000, 1}});
  result = conclude(result);
  expect_withheld(result, "The three longest runs decide");
}

/// Wells of two or three states, in a random order, which leak at rates down to 1e-9.
Request bottlenecked(u32 wells, std::mt19937_64& random) {
  std::uniform_real_distribution<double> uniform;
  std::vector<u32> well_of;
  std::vector<double> leak;
  for (u32 well = 0; well < wells; ++well) {
    well_of.insert(well_of.end(), 2 + random() % 2, well);
    leak.push_back(std::pow(1e-9, uniform(random) * uniform(random)));
  }
  std::ranges::shuffle(well_of, random);
  std::vector<std::vector<double>> rows;
  for (const u32 from : well_of) {
    auto& row = rows.emplace_back();
    for (const u32 to : well_of) row.push_back(uniform(random) * (from == to ? 1 : leak[from]));
  }
  Request chain = on_matrix(rows);
  chain.from = std::to_string(random() % well_of.size());
  chain.seed = random();
  return chain;
}

TEST(Lag, NoEstimateFallsBelowTheExactTimeOfABottleneckedChain) {
  std::mt19937_64 random(11);
  int estimates = 0;
  int withheld = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const u32 wells = 2 + trial % 2;
    const Request chain = bottlenecked(wells, random);
    const ExactResult truth = exact(chain);
    const Result result = lagged(chain, u64{1} << (random() % 14), 1000, wells > 2);
    for (std::size_t i = 0; i < truth.bounds.size(); ++i) {
      const auto& found = result.bounds[i].lagged;
      ++(found ? estimates : withheld);
      if (!found) continue;
      EXPECT_GE(found->latest(), truth.bounds[i].time.value_or(never)) << trial;
    }
  }
  EXPECT_GT(estimates, 30);
  EXPECT_GT(withheld, 30);
}

TEST(Lag, FarPairsFindATrapBesideASlowWell) {
  // A lazy walk along 60 states, whose middle leaks into a last one that holds most of π.
  std::vector rows(61, std::vector<double>(61));
  for (u32 x = 0; x < 60; ++x) {
    rows[x][x] = 2;
    rows[x][x == 0 ? 0 : x - 1] += 1;
    rows[x][std::min(x + 1, 59U)] += 1;
  }
  rows[30][60] = 1e-9;
  rows[60][30] = 1e-13;
  rows[60][60] = 1;
  expect_withheld(lagged(on_matrix(rows), 20'000, 100), "did not all meet");
}

TEST(Lag, AChainOfOneStateHasMixed) {
  const Request single = request("independent-set-fixed --graph path:5 --size 3");
  EXPECT_EQ(lagged(single, 200, 1000, true).shortfall, "");
}

}  // namespace
}  // namespace taumix::test
