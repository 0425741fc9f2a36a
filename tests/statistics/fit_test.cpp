#include "taumix/detail/fit.hpp"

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
      {"ln n", [](double n) { return 3 * std::log(n) + 2; }},
      {"n", [](double n) { return 3 * n + 2; }},
      {"n ln n", [](double n) { return 3 * n * std::log(n) + 2 * n; }},
      {"n^2", [](double n) { return 3 * n * n + 2 * n; }},
      {"n^2 ln n", [](double n) { return n * n * (3 * std::log(n) + 2); }},
      {"n^3", [](double n) { return n * n * (3 * n + 2); }},
      {"n^3 ln n", [](double n) { return n * n * n * (3 * std::log(n) + 2); }}};
  for (const auto& [name, mean] : cases) {
    const auto laws = surviving_laws(exact_points(mean));
    EXPECT_TRUE(decides(laws, exact_points(mean))) << name;
    const LawFit& best = laws.at(0);
    EXPECT_EQ(best.law.name, name);
    EXPECT_NEAR(best.constant.value, 3, 1e-9);
    EXPECT_NEAR(best.second.value, 2, 1e-7);
    EXPECT_NEAR(best(1000) / mean(1000), 1, 1e-9);
  }
}

TEST(Fit, ChoosesNoLawThatDoesNotFitAndNoneFromThreeSizes) {
  const auto laws = surviving_laws(exact_points([](double n) { return std::pow(n, 1.5); }));
  ASSERT_EQ(laws.size(), 1);
  EXPECT_EQ(laws[0].law.name, "n^b");
  EXPECT_NEAR(laws[0].exponent.value, 1.5, 1e-12);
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

TEST(Fit, NoRangeOrPrecisionNamesAFalseLaw) {
  const std::vector<std::pair<std::string, std::function<double(double)>>> truths{
      {"ln n", [](double n) { return 2 * std::log2(n) + 0.3; }},
      {"n", [](double n) { return 5 * n - 3; }},
      {"n ln n", [](double n) { return n * (std::log(n) + 0.58); }},
      {"n^2", [](double n) { return n * (n + 3); }},
      {"n^b", [](double n) { return std::pow(n, 2.085); }},
      {"n^b", [](double n) { return std::pow(n, 1.5); }},
      {"exp(L)", [](double n) { return n * std::exp(0.5 * std::sqrt(n)); }},
      {"exp(n)", [](double n) { return std::exp(0.05 * n); }}};
  std::mt19937_64 random(2);
  std::normal_distribution<double> noise;
  std::uniform_real_distribution<double> uniform;
  int named = 0;
  int wrong = 0;
  for (int trial = 0; trial < 8000; ++trial) {
    const auto& [name, truth] = truths[trial % truths.size()];
    const double precision = 0.001 * std::pow(50, uniform(random));
    const double span = std::pow(100, uniform(random)) * 1.2;
    const int sizes = 4 + static_cast<int>(5 * uniform(random));
    std::vector<SizedMean> points(sizes);
    for (int i = 0; i < sizes; ++i) {
      const double n = 16 * std::pow(span, i / (sizes - 1.0));
      points[i] = {n, {truth(n) * (1 + precision * noise(random)), precision * truth(n)}};
    }
    const auto laws = surviving_laws(points, {1, 0.5});
    if (!decides(laws, points)) continue;
    ++named;
    wrong += laws[0].law.name == name ? 0 : 1;
  }
  EXPECT_GT(named, 1500);
  EXPECT_LT(wrong, named / 100);
}

TEST(Fit, TheSizeThatWouldDecideDoes) {
  const auto harmonic = [](double n) { return n * (std::log(n) + 0.58); };
  std::vector<SizedMean> points;
  for (const double n : {100, 120, 140, 160}) points.push_back({n, {harmonic(n), 0}});
  ASSERT_FALSE(decides(surviving_laws(points), points));
  const double needed = size_that_decides(surviving_laws(points), points).value_or(0);
  while (points.back().size < needed) {
    points.push_back({2 * points.back().size, {harmonic(2 * points.back().size), 0}});
  }
  EXPECT_TRUE(decides(surviving_laws(points), points));
}

}  // namespace
}  // namespace taumix::test
