#include "taumix/fit.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <random>

namespace taumix::test {
namespace {

std::vector<SizedMean> exact_points(const std::function<double(double)>& mean, int sizes = 6) {
  std::vector<SizedMean> points(sizes);
  for (int i = 0; i < sizes; ++i) points[i] = {16.0 * (1 << i), {mean(16.0 * (1 << i)), 0}};
  return points;
}

TEST(Fit, RecoversEachLawWithItsTwoConstants) {
  const std::vector<std::pair<std::string, std::function<double(double)>>> cases{
      {"n", [](double n) { return 3 * n + 2; }},
      {"n ln n", [](double n) { return 3 * n * std::log(n) + 2 * n; }},
      {"n^2", [](double n) { return 3 * n * n + 2 * n; }},
      {"n^2 ln n", [](double n) { return n * n * (3 * std::log(n) + 2); }},
      {"n^3", [](double n) { return n * n * (3 * n + 2); }},
      {"n^3 ln n", [](double n) { return n * n * n * (3 * std::log(n) + 2); }}};
  for (const auto& [name, mean] : cases) {
    const LawFit best = surviving_laws(exact_points(mean)).at(0);
    EXPECT_EQ(best.law.name, name);
    EXPECT_NEAR(best.constant.value, 3, 1e-9);
    EXPECT_NEAR(best.second.value, 2, 1e-7);
    EXPECT_NEAR(best(1000) / mean(1000), 1, 1e-9);
  }
}

TEST(Fit, ChoosesNoLawThatDoesNotFitAndNoneFromThreeSizes) {
  EXPECT_THAT(surviving_laws(exact_points([](double n) { return std::pow(n, 1.5); })),
              testing::IsEmpty());
  EXPECT_THAT(surviving_laws(exact_points([](double n) { return n * n; }, 3)), testing::IsEmpty());
}

TEST(Fit, APowerHasTheTextbookError) {
  const auto points = exact_points([](double n) { return 7 * std::pow(n, 1.5); }, 3);
  const PowerFit power = fit_power(points);
  EXPECT_NEAR(power.exponent.value, 1.5, 1e-12);
  EXPECT_NEAR(power.prefactor.value, 7, 1e-10);
  // σ / √Σ(x − x̄)², with σ = 0.005 and x − x̄ = −ln 2, 0, ln 2.
  EXPECT_NEAR(power.exponent.error, 0.005 / std::sqrt(2) / std::log(2), 1e-12);

  const Measured slope = local_slope({10, {100, 3}}, {100, {10'000, 400}});
  EXPECT_NEAR(slope.value, 2, 1e-12);
  EXPECT_NEAR(slope.error, 0.05 / std::log(10), 1e-12);
}

TEST(Fit, TheErrorOfAConstantIsItsSpreadUnderNoise) {
  std::mt19937_64 random(1);
  std::normal_distribution<double> noise;
  constexpr int trials = 2000;
  double squares = 0;
  int right = 0;
  for (int trial = 0; trial < trials; ++trial) {
    auto points = exact_points([](double n) { return n * n / 4; });
    for (auto& [size, mean] : points) {
      mean = {mean.value * (1 + std::hypot(0.01, 0.005) * noise(random)), 0.01 * mean.value};
    }
    const auto laws = surviving_laws(points);
    if (laws.empty() || laws[0].law.name != "n^2") continue;
    ++right;
    squares += std::pow((laws[0].constant.value - 0.25) / laws[0].constant.error, 2);
  }
  EXPECT_GE(right, trials - 12);          // 2 are expected to be rejected
  EXPECT_NEAR(squares / right, 1, 0.16);  // five times √(2 / trials)
}

}  // namespace
}  // namespace taumix::test
