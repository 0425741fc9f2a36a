// Lower bounds, and lagged estimates.
#include <gmock/gmock.h>

#include <cmath>

#include "host/chains/laws.hpp"
#include "taumix/exact.hpp"
#include "taumix/output.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/instances.hpp"

namespace taumix::test {
namespace {

using testing::DoubleNear;
using testing::HasSubstr;

Result with_lower(const std::string& line, u64 pairs, double confidence = 0.99) {
  Request made = request(line);
  made.lower = true;
  made.pairs = pairs;
  made.confidence = confidence;
  return sampled(made);
}

void expect_counts(std::vector<double> law, double total, const std::vector<double>& counts) {
  for (double& probability : law) probability *= total;
  EXPECT_THAT(law, testing::Pointwise(DoubleNear(1e-11), counts));
}

TEST(Laws, AreTheKnownCounts) {
  expect_counts(binomial_law(5), 32, {1, 5, 10, 10, 5, 1});
  expect_counts(binomial_law(4), 16, {1, 4, 6, 4, 1});
  expect_counts(end_run_law(4), 24, {0, 12, 8, 3, 1});
  expect_counts(rencontres_law(5), 120, {44, 45, 20, 10, 0, 1});
  expect_counts(eulerian_law(6), 720, {1, 57, 302, 302, 57, 1});

  // Descents have mean (n − 1)/2 and variance (n + 1)/12.
  const std::vector<double> law = eulerian_law(3001);
  double variance = 0;
  for (int k = 0; k < 3001; ++k) variance += law[k] * (k - 1500) * (k - 1500);
  EXPECT_NEAR(variance, 3002.0 / 12, 1e-9);
}

TEST(Lower, ComesWithinATenthOfTheTruth) {
  for (const auto& [line, tau] :
       {std::pair{"hypercube -n 100", 275}, {"move-to-top -n 100", 409}, {"riffle -n 52", 8}}) {
    const Bound bound = with_lower(line, 100'000).bounds[0];
    EXPECT_THAT(bound.lower,
                testing::Optional(testing::AllOf(testing::Le(tau), testing::Ge(0.9 * tau))))
        << line;
    EXPECT_GE(bound.upper, tau);
  }
}

TEST(Lower, NeverPassesTheExactDistanceOnAnyChain) {
  const char* matrix = "matrix --matrix " TAUMIX_SOURCE_DIR "/examples/slow-middle.csv";
  for (const char* line :
       {"coloring --graph cycle:4 --colors 5",
        "coloring --graph path:4 --colors 4 --dynamics heat-bath",
        "independent-set --graph grid:3x3 --fugacity 2", "independent-set-edge --graph cycle:8",
        "independent-set-fixed --graph cycle:14 --size 3", "ising --graph grid:2x4 --beta 0.4",
        "ising --graph grid:2x4 --beta -0.4", "move-to-top -n 5", "transpositions -n 5",
        "adjacent-transpositions -n 5", "riffle -n 5", "hypercube -n 8", "cycle -n 15",
        "graph-walk --graph tree:2,3 --lazy", matrix}) {
    SCOPED_TRACE(line);
    const Result result = with_lower(line, 30'000, 1 - false_alarm);
    const ExactResult truth = exact(request(line));
    const LowerCurve curve = result.lower_curve;
    for (std::size_t i = 0; i < curve.times.size() && curve.times[i] < truth.curve.size(); ++i) {
      ASSERT_EQ(truth.curve[curve.times[i]].time, curve.times[i]);
      EXPECT_LE(curve.distances[i], truth.curve[curve.times[i]].d);
    }
    const u64 tau = truth.bounds[0].time.value_or(0);
    EXPECT_LE(result.bounds[0].lower, tau);
    EXPECT_GE(result.bounds[0].lower, (tau + 1) / 2);
    EXPECT_LE(result.bounds[1].lower, truth.bounds[1].time);
  }
}

TEST(Lower, EachEndOfTheIntervalGetsHalfOfAlpha) {
  Request upper_only = request("hypercube -n 30");
  upper_only.confidence = 0.9;
  const Result both = with_lower("hypercube -n 30", upper_only.pairs, 0.8);
  EXPECT_EQ(both.bounds[0].upper, sampled(upper_only).bounds[0].upper);
  // At time 0 the distance is known, so all that is taken off is the margin.
  EXPECT_NEAR(both.lower_curve.distances.at(0), 1 - std::sqrt(std::log(20) / 2e4), 1e-8);
}

TEST(Lower, DoesNotDependOnThreadsOrBatches) {
  Request shuffle = request("transpositions -n 30");
  shuffle.lower = true;
  shuffle.pairs = 1001;
  const std::vector<double> expected = sampled(shuffle).lower_curve.distances;
  ASSERT_GT(expected.size(), 10);
  const Machine other{.backend = Backend::Cpu, .threads = 5, .batch_pairs = 77, .step_budget = 1};
  EXPECT_EQ(sampled_on(other, shuffle).lower_curve.distances, expected);
}

TEST(Lower, ShowsThatAColdMagnetIsSlow) {
  Request cold = request("ising --beta 0.6 --graph torus:16x16");
  cold.lower = true;
  cold.pairs = 1000;
  cold.max_steps = 100'000;
  const Result result = sampled(cold);
  EXPECT_GT(result.bounds[0].lower, 95'000);
  EXPECT_EQ(result.bounds[0].upper, std::nullopt);
  EXPECT_NE(result.shortfall, "");
}

}  // namespace
}  // namespace taumix::test
