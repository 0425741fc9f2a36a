#include "taumix/detail/fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <set>

#include "host/statistics/least_squares.hpp"

namespace taumix {
namespace {

using Points = std::span<const SizedMean>;
using Term = std::function<double(double)>;

/// The slowest-growing first, after the constant, which is only ever a correction.
constexpr std::array<Law, 8> fixed_laws{{{"1", 0, false},
                                         {"ln n", 0, true},
                                         {"n", 1, false},
                                         {"n ln n", 1, true},
                                         {"n^2", 2, false},
                                         {"n^2 ln n", 2, true},
                                         {"n^3", 3, false},
                                         {"n^3 ln n", 3, true}}};
constexpr Law free_power{.name = "n^b", .form = Law::Form::FreePower};
constexpr Law exponential_in_side{.name = "exp(L)", .form = Law::Form::Exponential};
constexpr Law exponential_in_size{.name = "exp(n)", .form = Law::Form::Exponential};

/// Two terms never describe a chain exactly. Without this share of the mean as a further error,
/// enough pairs would reject every law.
constexpr double model_error = 0.005;
constexpr double least_significance = 4;
constexpr double least_p_value = 0.001;
/// At the largest size, a correction may be this share of the term that it corrects. A larger one
/// lets a law imitate its neighbors.
constexpr double largest_correction = 1.0 / 3;
/// A law's own correction can move a fitted exponent by this much, however precise the points.
constexpr double same_exponent = 0.02;
/// The largest size must be this many times the smallest, and likewise a lattice's side. Any
/// crossover looks like a free power for a while, so that needs a much wider range.
constexpr double least_span = 8;
constexpr double least_span_of_sides = 4;
constexpr double least_span_of_a_free_power = 256;
/// An exponential is a rival as soon as the points hint at it, unless it adds next to nothing.
constexpr double significance_of_a_rival = 2;
constexpr double growth_of_a_rival = 0.1;

double error_of(const SizedMean& point) {
  return std::hypot(point.mean.error, model_error * point.mean.value);
}

/// Fits the means, or else their logarithms, by a combination of the terms.
LeastSquares fit_terms(Points points, const std::vector<Term>& terms, bool in_logarithms) {
  std::vector<std::vector<double>> columns(terms.size());
  std::vector<double> values;
  for (const SizedMean& point : points) {
    const double mean = point.mean.value;
    const double error = error_of(point) / (in_logarithms ? mean : 1);
    for (std::size_t k = 0; k < terms.size(); ++k)
      columns[k].push_back(terms[k](point.size) / error);
    values.push_back((in_logarithms ? std::log(mean) : mean) / error);
  }
  return least_squares(std::move(columns), std::move(values));
}

double one(double /*n*/) { return 1; }
double logarithm(double n) { return std::log(n); }

bool is_significant(const Measured& measured) {
  return measured.value > least_significance * measured.error;
}

Measured exponential_of(const Measured& logarithm) {
  return {std::exp(logarithm.value), std::exp(logarithm.value) * logarithm.error};
}

/// A law whose leading term the points neither need nor forbid is still a rival. So if that term is
/// not significant, the law is tried once more with as large a correction as it may have.
LawFit fit_fixed(Points points, const Law& law) {
  const Law correction = law.correction();
  const double largest = points.back().size;
  const double limit = largest_correction * law(largest) / correction(largest);
  const LeastSquares free = fit_terms(points, {law, correction}, false);
  const Measured& a = free.coefficients[0];
  const Measured& b = free.coefficients[1];
  const bool leads = std::abs(b.value) <= limit * a.value;
  if (leads || is_significant(a)) {
    return {law, a, b, {}, {}, {}, free.p_value(), leads && is_significant(a)};
  }

  const double ratio = std::copysign(limit, b.value);
  const auto both = [&](double n) { return law(n) + ratio * correction(n); };
  const LeastSquares held = fit_terms(points, {both}, false);
  const Measured& constant = held.coefficients[0];
  return {law, constant, {ratio * constant.value, b.error}, {}, {}, {}, held.p_value(), false};
}

LawFit fit_free_power(Points points) {
  const LeastSquares fit = fit_terms(points, {one, logarithm}, true);
  return {free_power,
          exponential_of(fit.coefficients[0]),
          {},
          fit.coefficients[1],
          {},
          {},
          fit.p_value(),
          true};
}

/// It gets a power of n as a factor only if it does not fit without.
LawFit fit_exponential(Points points, const Law& law, Side side) {
  LeastSquares fit = fit_terms(points, {one, side}, true);
  if (fit.p_value() < least_p_value) fit = fit_terms(points, {one, side, logarithm}, true);
  fit.coefficients.resize(3);
  const Measured& rate = fit.coefficients[1];
  const Measured& exponent = fit.coefficients[2];
  const double first = points.front().size;
  const double last = points.back().size;
  const double growth = rate.value * (side(last) - side(first));
  const bool leads = growth > exponent.value * std::log(last / first);
  const bool is_rival =
      rate.value > significance_of_a_rival * rate.error && growth > growth_of_a_rival;
  return {law,
          exponential_of(fit.coefficients[0]),
          {},
          exponent,
          rate,
          side,
          is_rival ? fit.p_value() : 0,
          leads && is_significant(rate) && fit.freedom > 1};
}

/// Whether a free power is only that law over again.
bool repeats(const LawFit& power, const LawFit& fixed) {
  return fixed.law.form == Law::Form::Fixed && !fixed.law.has_log &&
         std::abs(power.exponent.value - fixed.law.power) <=
             std::max(3 * power.exponent.error, same_exponent);
}

}  // namespace

double Side::operator()(double n) const { return scale * std::pow(n, power); }

double Law::operator()(double n) const { return std::pow(n, power) * (has_log ? std::log(n) : 1); }

Law Law::correction() const {
  return *std::ranges::find(fixed_laws, has_log ? power : power - 1, &Law::power);
}

double LawFit::operator()(double n) const {
  if (law.form == Law::Form::Fixed) {
    return constant.value * law(n) + second.value * law.correction()(n);
  }
  return constant.value * std::pow(n, exponent.value) * std::exp(rate.value * side(n));
}

std::size_t count_sizes(Points points) {
  std::set<double> sizes;
  for (const SizedMean& point : points) sizes.insert(point.size);
  return sizes.size();
}

PowerFit fit_power(Points points) {
  LeastSquares fit = fit_terms(points, {one, logarithm}, true);
  // Where the points bend away from a line, the errors grow to cover that.
  const double misfit =
      fit.freedom > 0 ? std::sqrt(std::max(fit.chi_square / fit.freedom, 1.0)) : 1;
  for (Measured& coefficient : fit.coefficients) coefficient.error *= misfit;
  return {exponential_of(fit.coefficients[0]), fit.coefficients[1], fit.p_value() >= least_p_value};
}

std::vector<LawFit> surviving_laws(Points points, Side side) {
  if (count_sizes(points) < sizes_for_a_law) return {};
  std::vector<LawFit> survivors;
  const auto admit = [&](const LawFit& fitted) {
    if (fitted.p_value >= least_p_value) survivors.push_back(fitted);
  };
  for (const Law& law : std::span(fixed_laws).subspan(1)) admit(fit_fixed(points, law));
  const LawFit power = fit_free_power(points);
  if (std::ranges::none_of(survivors, std::bind_front(repeats, power))) admit(power);
  if (side.power < 0.9) admit(fit_exponential(points, exponential_in_side, side));
  admit(fit_exponential(points, exponential_in_size, {}));
  return survivors;
}

bool decides(std::span<const LawFit> survivors, Points points, Side side) {
  if (survivors.size() != 1 || !survivors.front().is_clear) return false;
  const double span = points.back().size / points.front().size;
  const bool is_free = survivors.front().law.form == Law::Form::FreePower;
  return span >= (is_free ? least_span_of_a_free_power : least_span) &&
         std::pow(span, side.power) >= least_span_of_sides * (1 - 1e-9);
}

std::optional<double> size_that_decides(std::span<const LawFit> survivors, Points points,
                                        Side side) {
  constexpr int most_doublings = 16;
  const double precision = points.back().mean.error / points.back().mean.value;
  std::optional<double> farthest;
  for (const LawFit& supposed : survivors) {
    std::vector<SizedMean> more(points.begin(), points.end());
    for (int doubling = 0; doubling < most_doublings; ++doubling) {
      const double size = 2 * more.back().size;
      const double mean = supposed(size);
      if (mean <= 0 || mean >= 1e100) break;
      more.push_back({size, {mean, precision * mean}});
      if (!decides(surviving_laws(more, side), more, side)) continue;
      farthest = std::max(farthest.value_or(0), size);
      break;
    }
  }
  return farthest;
}

Measured local_slope(const SizedMean& from, const SizedMean& to) {
  const double run = std::log(to.size / from.size);
  return {
      std::log(to.mean.value / from.mean.value) / run,
      std::hypot(from.mean.error / from.mean.value, to.mean.error / to.mean.value) / std::abs(run)};
}

}  // namespace taumix
