#include "taumix/detail/statistics.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "tests/support/checks.hpp"
#include "tests/support/instances.hpp"

namespace taumix::test {
namespace {

TEST(Statistics, AllowedSurvivors) {
  EXPECT_EQ(allowed_survivors(16, 0.25, 0.01), std::nullopt);
  EXPECT_EQ(allowed_survivors(17, 0.25, 0.01), 0);
  EXPECT_EQ(allowed_survivors(1000, 0.25, 0.01), 218);
  EXPECT_EQ(allowed_survivors(1000, 0.01, 0.01), 2);
  EXPECT_EQ(allowed_survivors(10'000, 0.01, 0.001), 70);
  EXPECT_EQ(allowed_survivors(100'000, 0.25, 0.001), 24'577);
  EXPECT_EQ(allowed_survivors(1'000'000, 0.01, 1e-6), 9530);
}

TEST(Statistics, PairsNeeded) {
  struct Row {
    double eps, alpha;
    u64 pairs;
  };
  for (const auto [eps, alpha, pairs] : {Row{0.25, 0.05, 11}, Row{0.01, 0.01, 459},
                                         Row{0.001, 0.001, 6905}, Row{1e-6, 1e-6, 13'815'504}}) {
    EXPECT_EQ(pairs_needed(eps, alpha), pairs);
    EXPECT_EQ(allowed_survivors(pairs, eps, alpha), 0);
    EXPECT_EQ(allowed_survivors(pairs - 1, eps, alpha), std::nullopt);
  }
}

TEST(Statistics, Band) {
  EXPECT_NEAR(survival_band(1000, 0, 0.01), 0.00528431, 5e-9);
  EXPECT_NEAR(survival_band(1000, 10, 0.01), 0.02792783, 5e-9);
  EXPECT_NEAR(survival_band(100'000, 25'000, 0.001), 0.25962805, 5e-9);
  EXPECT_EQ(survival_band(1000, 1000, 0.01), 1);
}

TEST(Statistics, CensoredRunsCountAsInfinite) {
  // 1000 pairs at ε = 0.01 allow two survivors.
  EXPECT_EQ(quantile_bound(sample_with({{5, 997}, {8, 1}, {9, 2}}), 0.01, 0.01), 8);
  EXPECT_EQ(quantile_bound(sample_with({{5, 997}, {8, 1}}, 2), 0.01, 0.01), 8);
  EXPECT_EQ(quantile_bound(sample_with({{5, 997}}, 3), 0.01, 0.01), std::nullopt);
  EXPECT_EQ(extrapolated_bound(sample_with({}, 1000), 1e-9, 0.01), std::nullopt);
}

TEST(Statistics, ExtrapolationTakesTheBestTime) {
  // With no survivor the band is 0.00528, whose fourth power is below 1e-9; with ten it is 0.0279,
  // which needs the sixth.
  EXPECT_EQ(extrapolated_bound(sample_with({{100, 990}, {140, 10}}), 1e-9, 0.01), 4 * 140);
  EXPECT_EQ(extrapolated_bound(sample_with({{100, 990}, {160, 10}}), 1e-9, 0.01), 6 * 100);
}

TEST(Statistics, Summary) {
  const Summary summary = summarize(sample_with({{2, 1}, {4, 3}, {10, 1}}));
  EXPECT_EQ(summary.mean, 4.8);
  EXPECT_DOUBLE_EQ(summary.standard_error.value_or(0), std::sqrt(36.8 / 4 / 5));
  EXPECT_EQ(summary.median, 4);
  EXPECT_EQ(summary.longest, 10);
  EXPECT_EQ(summarize(sample_with({{2, 9}}, 1)).mean, std::nullopt);
}

/// P[T > t] for collecting n coupons, from the law of the number still missing.
std::vector<double> coupon_survival(u32 n, u32 steps) {
  std::vector<double> missing(n + 2);
  missing[n] = 1;
  std::vector<double> survival;
  for (u32 t = 0; t <= steps; ++t) {
    survival.push_back(std::accumulate(missing.begin() + 1, missing.end(), 0.0));
    for (u32 k = 0; k <= n; ++k) missing[k] = (missing[k] * (n - k) + missing[k + 1] * (k + 1)) / n;
  }
  return survival;
}

TEST(Statistics, TheConfidenceLevelHoldsOverManySeeds) {
  constexpr u64 seeds = 3000;
  constexpr u64 pairs = 60;
  constexpr double alpha = 0.1;
  const std::vector<double> survival = coupon_survival(50, 3000);
  const auto quantile = [&](double eps) -> u64 {
    return std::ranges::count_if(survival, [&](double s) { return s > eps; });
  };

  Request cube = request("hypercube -n 50");
  cube.pairs = pairs;
  cube.confidence = 1 - alpha;
  cube.eps = {0.25, 1e-9};
  cube.max_steps = 3000;
  cube.execution.threads = 1;
  u64 quantile_misses = 0;
  u64 band_misses = 0;
  for (cube.seed = 0; cube.seed < seeds; ++cube.seed) {
    const Result result = sampled(cube);
    quantile_misses += u64{result.bounds[0].upper < quantile(0.25)};
    const bool band_misses_here = std::ranges::any_of(result.sample.curve(), [&](SurvivalPoint p) {
      return survival_band(pairs, p.survivors, alpha) < survival[p.time];
    });
    band_misses += u64{band_misses_here};
    if (!band_misses_here) {
      EXPECT_GE(result.bounds[1].upper, quantile(1e-9));
    }
  }

  // The bound misses when at most 10 of the 60 runs survive the step before the true quantile.
  ASSERT_EQ(allowed_survivors(pairs, 0.25, alpha), 10);
  const double p = survival[quantile(0.25) - 1];
  double miss_rate = 0;
  double term = std::pow(1 - p, pairs);
  for (int k = 0; k <= 10; ++k) {
    miss_rate += term;
    term *= static_cast<double>(pairs - k) / (k + 1) * p / (1 - p);
  }
  EXPECT_LE(miss_rate, alpha);
  EXPECT_TRUE(is_plausible_count(quantile_misses, seeds, miss_rate));
  EXPECT_TRUE(band_misses <= alpha * seeds || is_plausible_count(band_misses, seeds, alpha));
  EXPECT_GT(band_misses, 0);
}

TEST(Band, IsTheNormalLimitForHugeNumbersOfPairs) {
  for (const u64 pairs : {4'000'000'000, 1'000'000'000'000, 1'000'000'000'000'000}) {
    const auto n = static_cast<double>(pairs);
    for (const double share : {0.001, 0.1, 0.25, 0.5, 0.9}) {
      const double k = std::round(share * n);
      const double z = (survival_band(pairs, static_cast<u64>(k), 0.01) - share) /
                       std::sqrt(share * (1 - share) / n);
      EXPECT_NEAR(std::log(std::erfc(z / std::sqrt(2)) / 2), std::log(0.01 / k / k), 0.2)
          << n << ' ' << k;
    }
    const double allowed = static_cast<double>(allowed_survivors(pairs, 0.25, 0.01).value_or(0));
    EXPECT_NEAR((n / 4 - allowed) / std::sqrt(n * 3 / 16), 2.326348, 1e-3);
  }
}

}  // namespace
}  // namespace taumix::test
