#include "taumix/fit.hpp"

#include <algorithm>
#include <array>
#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numeric>
#include <set>

namespace taumix {
namespace {

/// The slowest-growing first, after the constant, which is only ever a correction.
constexpr std::array<Law, 7> laws{{{"1", 0, false},
                                   {"n", 1, false},
                                   {"n ln n", 1, true},
                                   {"n^2", 2, false},
                                   {"n^2 ln n", 2, true},
                                   {"n^3", 3, false},
                                   {"n^3 ln n", 3, true}}};

/// Two terms never describe a chain exactly. Without this share of the mean as a further error,
/// enough pairs would reject every law.
constexpr double model_error = 0.005;
constexpr double least_significance = 4;
constexpr double least_p_value = 0.001;

double error_of(const SizedMean& point) {
  return std::hypot(point.mean.error, model_error * point.mean.value);
}

/// One equation a·g + b·h = y, divided by its error.
struct Row {
  double g, h, y;
};

struct Solution {
  Measured a, b;
  double chi_square;
};

/// Least squares. It takes h out of g first, because the two are nearly parallel.
Solution solve(const std::vector<Row>& rows) {
  const auto sum = [&](const auto& term) {
    return std::transform_reduce(rows.begin(), rows.end(), 0.0, std::plus(), term);
  };
  const double hh = sum([](const Row& r) { return r.h * r.h; });
  const double along = sum([](const Row& r) { return r.g * r.h; }) / hh;
  const double across = sum([&](const Row& r) { return std::pow(r.g - along * r.h, 2); });
  const double a = sum([&](const Row& r) { return (r.g - along * r.h) * r.y; }) / across;
  const double b = sum([](const Row& r) { return r.h * r.y; }) / hh - a * along;
  return {{a, std::sqrt(1 / across)},
          {b, std::sqrt(1 / hh + along * along / across)},
          sum([&](const Row& r) { return std::pow(r.y - a * r.g - b * r.h, 2); })};
}

}  // namespace

double Law::operator()(double n) const { return std::pow(n, power) * (has_log ? std::log(n) : 1); }

Law Law::correction() const {
  return *std::ranges::find(laws, has_log ? power : power - 1, &Law::power);
}

double LawFit::operator()(double n) const {
  return constant.value * law(n) + second.value * law.correction()(n);
}

std::size_t count_sizes(std::span<const SizedMean> points) {
  std::set<double> sizes;
  for (const SizedMean& point : points) sizes.insert(point.size);
  return sizes.size();
}

PowerFit fit_power(std::span<const SizedMean> points) {
  std::vector<Row> rows;
  for (const SizedMean& point : points) {
    const double weight = point.mean.value / error_of(point);
    rows.push_back({weight * std::log(point.size), weight, weight * std::log(point.mean.value)});
  }
  const auto [exponent, log_prefactor, chi_square] = solve(rows);
  // Where the points bend away from a line, the errors grow to cover that.
  const double freedom = static_cast<double>(rows.size()) - 2;
  const double misfit = freedom > 0 ? std::sqrt(std::max(chi_square / freedom, 1.0)) : 1;
  const double prefactor = std::exp(log_prefactor.value);
  return {{prefactor, prefactor * log_prefactor.error * misfit},
          {exponent.value, exponent.error * misfit}};
}

std::vector<LawFit> surviving_laws(std::span<const SizedMean> points) {
  if (count_sizes(points) < sizes_for_a_law) return {};
  std::vector<LawFit> survivors;
  for (const Law& law : std::span(laws).subspan(1)) {
    std::vector<Row> rows;
    for (const SizedMean& point : points) {
      const double error = error_of(point);
      rows.push_back({law(point.size) / error, law.correction()(point.size) / error,
                      point.mean.value / error});
    }
    const auto [a, b, chi_square] = solve(rows);
    const double p_value =
        boost::math::gamma_q(static_cast<double>(rows.size() - 2) / 2, chi_square / 2);
    if (a.value > least_significance * a.error && p_value >= least_p_value) {
      survivors.push_back({law, a, b, p_value});
    }
  }
  return survivors;
}

Measured local_slope(const SizedMean& from, const SizedMean& to) {
  const double run = std::log(to.size / from.size);
  return {
      std::log(to.mean.value / from.mean.value) / run,
      std::hypot(from.mean.error / from.mean.value, to.mean.error / to.mean.value) / std::abs(run)};
}

}  // namespace taumix
