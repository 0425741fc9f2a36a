#include "taumix/estimate.hpp"

#include <gmock/gmock.h>

#include <map>

#include "taumix/output.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/files.hpp"
#include "tests/support/instances.hpp"

namespace taumix::test {
namespace {

using testing::HasSubstr;

Result run(const std::string& line, u64 pairs = 500) {
  Request made = request(line);
  made.pairs = pairs;
  return sampled(made);
}

std::string chosen_method(const std::string& line) {
  return std::string(run(line, 20).method.value_or(MethodInfo{}).name);
}

std::vector<u64> theorems_at_a_quarter(const std::string& line) {
  Request made = request(line);
  made.pairs = 1;
  made.max_steps = 1;
  const Result result = sampled(made);
  std::vector<u64> steps;
  for (const ProvedBound& theorem : result.bounds[0].theorems) steps.push_back(theorem.steps);
  return steps;
}

TEST(Theorems, HoldExactlyUnderTheirConditions) {
  // Each figure is its formula in docs/chains.md, worked out by hand.
  const std::map<std::string, std::vector<u64>> expected{
      {"hypercube -n 100", {600}},
      {"move-to-top -n 52", {278}},
      {"transpositions -n 3", {50}},
      {"coloring --graph torus:16x16 --colors 8", {}},
      {"coloring --graph torus:16x16 --colors 9", {15'971}},
      {"coloring --graph torus:16x16 --colors 17", {3352, 30'166}},
      {"coloring --graph torus:16x16 --colors 17 --dynamics heat-bath", {}},
      {"independent-set-fixed --graph torus:16x16 --size 10", {57, 79}},
      {"independent-set-fixed --graph torus:16x16 --size 25", {1843}},
      {"independent-set-fixed --graph cycle:12 --size 3", {}},
      {"independent-set-edge --graph cycle:6", {1296}},
      {"independent-set-edge --graph complete:6", {}},
      {"independent-set --graph cycle:7", {2744}},
      {"independent-set --graph cycle:7 --fugacity 2", {}},
      {"independent-set --graph cube:3", {}},
      {"cycle -n 9", {82}},
      {"graph-walk --graph complete:10", {1}},
      {"graph-walk --graph regular:10,6", {4}},
      {"graph-walk --graph cycle:5", {}},
      {"graph-walk --graph bipartite:1x5 --lazy", {2}},
      {"ising --graph cycle:7 --beta 0.1", {}}};
  for (const auto& [line, steps] : expected) EXPECT_EQ(theorems_at_a_quarter(line), steps) << line;
}

TEST(Estimate, OneStateMixesAtOnce) {
  for (const char* line :
       {"move-to-top -n 1", "transpositions -n 1", "coloring --graph path:1 --colors 1",
        "independent-set-fixed --graph path:1 --size 1"}) {
    for (const Request& each : under_every_method(line)) {
      for (const Bound& bound : sampled(each).bounds) {
        EXPECT_EQ(bound.coupling_time, 0) << label(each);
        EXPECT_EQ(bound.theorems.at(0).steps, 0) << label(each);
      }
    }
  }
}

TEST(Estimate, OnlyCertificatesBoundTheMixingTime) {
  for (Request each : example_of_every_method()) {
    each.pairs = 20;
    const Result result = sampled(each);
    const bool is_certificate = Registry().at(each.chain).method(each.method).is_certificate();
    EXPECT_EQ(result.shortfall, "") << label(each);
    EXPECT_EQ(result.sample.censored(), 0) << label(each);
    EXPECT_EQ(result.scope == Scope::AllStarts, is_certificate) << label(each);
    for (const Bound& bound : result.bounds) EXPECT_EQ(bound.upper.has_value(), is_certificate);
    EXPECT_EQ(to_text(result).contains("τ("), is_certificate) << label(each);
  }
}

TEST(Estimate, AnExtremalPairCertifiesOnlyFromItsOwnStarts) {
  EXPECT_EQ(run("hypercube -n 3 --from 0,0,0 --to 1,1,1").scope, Scope::AllStarts);
  const Result close = run("hypercube -n 3 --from 0,0,0 --to 0,1,0", 100'000);
  EXPECT_EQ(close.scope, Scope::Pair);
  EXPECT_EQ(close.bounds[0].upper, std::nullopt);
  EXPECT_TRUE(has_mean(close.sample, 3));
  EXPECT_EQ(run("move-to-top -n 3 --from 0,1,2 --to 1,0,2").scope, Scope::Pair);
}

TEST(Estimate, DefaultStartsAreValidAndFarApart) {
  const auto starts = [](const std::string& line) {
    return run(line, 1).starts.value_or(Starts{});
  };
  EXPECT_EQ(starts("coloring --graph cycle:5 --colors 5 --method jerrum"),
            (Starts{{0, 1, 0, 1, 2}, {1, 2, 1, 2, 3}}));
  EXPECT_EQ(starts("independent-set --graph path:5 --method identity"),
            (Starts{{1, 0, 1, 0, 1}, {0, 1, 0, 1, 0}}));
  EXPECT_EQ(starts("independent-set-fixed --graph cycle:6 --size 2 --method matched"),
            (Starts{{1, 0, 1, 0, 0, 0}, {0, 1, 0, 1, 0, 0}}));
  EXPECT_EQ(starts("transpositions -n 3 --from 2,0,1"), (Starts{{2, 0, 1}, {0, 1, 2}}));

  const Scratch scratch;
  const std::string file = scratch.write("spins", "# a start\r\n1, 0,\r\n0 1\r\n");
  EXPECT_EQ(starts("ising --graph path:4 --beta 0 --to @" + file),
            (Starts{{0, 1, 1, 0}, {1, 0, 0, 1}}));
}

TEST(Estimate, TooFewPairsStopOnlyAPairMethod) {
  Request cube = request("hypercube -n 100");
  cube.eps = {1e-9};
  const Bound tiny = sampled(cube).bounds[0];
  EXPECT_GE(tiny.upper, 2521);  // the exact quantile
  EXPECT_LT(tiny.upper, 6000);
  EXPECT_EQ(tiny.coupling_time, std::nullopt);

  Request pair = request("transpositions -n 5 --method identity");
  pair.pairs = 100;
  EXPECT_EQ(sampled(pair).bounds[1].pairs_needed, 459);
  EXPECT_EQ(sampled(pair).shortfall, "");
  pair.eps = {0.01};
  EXPECT_THAT(sampled(pair).shortfall, HasSubstr("459 pairs"));
}

TEST(Estimate, ACapThatCensorsTooManyLeavesNoBound) {
  Request cube = request("hypercube -n 100");
  cube.max_sweeps = 7;  // between the two quantiles
  const Result result = sampled(cube);
  EXPECT_EQ(result.max_steps, 700);
  EXPECT_GE(result.bounds[0].upper, 584);
  EXPECT_EQ(result.bounds[1].upper, std::nullopt);
  EXPECT_THAT(result.shortfall, HasSubstr("had not met at the cap of 700 steps"));
  EXPECT_EQ(sampled(result.suggestions.at(0).request).shortfall, "");
}

TEST(Pilot, PicksTheCertificateThatMeetsSoonest) {
  EXPECT_EQ(chosen_method("coloring --graph torus:16x16 --colors 8"), "color-sets");
  EXPECT_EQ(chosen_method("coloring --graph torus:16x16 --colors 17"), "disagreement-bits");
  EXPECT_EQ(chosen_method("coloring --graph complete:40 --colors 100"), "disagreement-bits");
}

TEST(Pilot, LeavesTheSampleAsItWouldBeWithoutIt) {
  const Result piloted = run("coloring --graph cycle:20 --colors 4");
  EXPECT_EQ(piloted.sample,
            sample_of(request("coloring --graph cycle:20 --colors 4 --method color-sets"), 500,
                      max_step_cap, {.backend = Backend::Cpu}));
}

TEST(Pilot, FallsBackToTheCertificateThatMeetsAtAll) {
  Request capped = request("coloring --graph torus:16x16 --colors 8");
  capped.max_sweeps = 70;
  capped.pairs = 100;
  EXPECT_FALSE(sampled(capped).sample.curve().empty());
}

TEST(Pilot, GoesOnWhileALargeInstanceIsSettling) {
  // One run needs more than the pilot's budget for a small instance.
  EXPECT_EQ(
      run("coloring --graph torus:300x300 --colors 9 --dynamics heat-bath --method color-sets", 1)
          .sample.censored(),
      0);
}

TEST(Pilot, GivesUpWithItsBudgetAndWhatToTry) {
  const Result result = run("coloring --graph torus:16x16 --colors 6");
  EXPECT_EQ(result.sample.pairs(), 0);
  EXPECT_THAT(result.shortfall, testing::ContainsRegex("color-sets within [0-9,]+ steps"));
  ASSERT_EQ(result.suggestions.size(), 3);
  EXPECT_THAT(to_command(result.suggestions[0].request), HasSubstr("--max-steps"));
  EXPECT_THAT(to_command(result.suggestions[1].request), HasSubstr("--lower"));
  EXPECT_THAT(to_command(result.suggestions[2].request), HasSubstr("--method jerrum"));
}

TEST(Estimate, BadRequestsNameTheCause) {
  const std::map<std::string, std::string> expected{
      {"potts", "the chain must be one of coloring, "},
      {"hypercube", "-n N is required"},
      {"hypercube -n 0", "from 1 to 100,000,000"},
      {"hypercube -n 3 --colors 2", "no option --colors"},
      {"hypercube -n 3 --method jerrum", "must be one of identity"},
      {"hypercube -n 3 --from 0,1", "--from needs 3 values, not 2"},
      {"hypercube -n 2 --to 0,2", "from 0 to 1, not 2"},
      {"move-to-top -n 3 --from 0,1,1", "card 1 twice"},
      {"coloring --graph cycle:4 --colors 2", "from 3 to 65,535"},
      {"coloring --graph cycle:4 --colors 65536", "from 3 to 65,535"},
      {"coloring --graph cycle:4 --colors 65 --method color-sets", "at most 64 colors"},
      {"coloring --graph cycle:4 --colors 5 --dynamics gibbs", "metropolis or heat-bath"},
      {"coloring --graph path:2 --colors 5 --from 3,3", "both have color 3"},
      {"coloring --graph path:2 --colors 5 --from 3,4 --method color-sets", "takes no --from"},
      {"independent-set --graph path:2 --fugacity 0", "above 0"},
      {"independent-set --graph path:2 --from 1,1", "the neighbors 0 and 1"},
      {"independent-set-fixed --graph path:3 --size 2 --from 1,0,0", "size is 1, not 2"},
      {"independent-set-fixed --graph path:3 --size 3 --method matched", "found no two"},
      {"ising --graph path:2 --beta nan", "--beta must be a number"}};
  for (const auto& entry : expected) {
    EXPECT_THAT(input_error_of([&] { run(entry.first); }), HasSubstr(entry.second));
  }
  Request cube = request("hypercube -n 3");
  cube.eps = {1};
  EXPECT_THAT(input_error_of([&] { sampled(cube); }), HasSubstr("above 0 and below 1"));
}

TEST(Estimate, IsingRefusesUnequalWeightsUnlessTold) {
  const Scratch scratch;
  Request ising = request("ising --beta 0.1 --graph " + scratch.write("g", "1 2 1\n2 3 -1\n"));
  EXPECT_THAT(input_error_of([&] { sampled(ising); }), HasSubstr("--simplify"));
  ising.options["simplify"] = "";
  EXPECT_EQ(sampled(ising).sample, run("ising --beta 0.1 --graph path:3", ising.pairs).sample);
}

TEST(Estimate, TheHashFollowsTheGraphAndTheThresholds) {
  const auto hash = [](const std::string& line) { return run("ising " + line, 1).input_hash; };
  EXPECT_EQ(hash("--graph cycle:3 --beta 0.1"), hash("--graph complete:3 --beta 0.1"));
  EXPECT_NE(hash("--graph cycle:3 --beta 0.1"), hash("--graph cycle:3 --beta 0.2"));
  EXPECT_NE(hash("--graph cube:3 --beta 0.1"), hash("--graph regular:8,3 --beta 0.1"));
}

TEST(Estimate, ProgressEndsAtOne) {
  std::vector<double> fractions;
  sampled(request("hypercube -n 50"),
          {.progress = [&](const Progress& p) { fractions.push_back(p.fraction); }, .notice = {}});
  EXPECT_THAT(fractions, testing::Each(testing::AllOf(testing::Ge(0), testing::Le(1 + 1e-9))));
  EXPECT_DOUBLE_EQ(fractions.back(), 1);
}

}  // namespace
}  // namespace taumix::test
