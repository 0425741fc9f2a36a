#include "host/statistics/least_squares.hpp"

#include <boost/math/special_functions/gamma.hpp>
#include <cmath>
#include <numeric>

namespace taumix {
namespace {

using Column = std::vector<double>;

double dot(const Column& x, const Column& y) {
  return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
}

void subtract(double factor, const Column& part, Column& whole) {
  for (std::size_t i = 0; i < whole.size(); ++i) whole[i] -= factor * part[i];
}

}  // namespace

double LeastSquares::p_value() const {
  if (!std::isfinite(chi_square)) return 0;
  return freedom > 0 ? boost::math::gamma_q(freedom / 2, chi_square / 2) : 1;
}

/// Gram and Schmidt's method, since the columns are nearly parallel.
LeastSquares least_squares(std::vector<Column> columns, Column values) {
  const std::size_t count = columns.size();
  LeastSquares fit{std::vector<Measured>(count), 0,
                   static_cast<double>(values.size()) - static_cast<double>(count)};
  // Each orthogonal column as a combination of the given ones.
  std::vector<Column> recipes(count, Column(count));
  for (std::size_t k = 0; k < count; ++k) recipes[k][k] = 1;

  for (std::size_t k = 0; k < count; ++k) {
    const double norm = dot(columns[k], columns[k]);
    for (std::size_t later = k + 1; later < count; ++later) {
      const double along = dot(columns[k], columns[later]) / norm;
      subtract(along, columns[k], columns[later]);
      subtract(along, recipes[k], recipes[later]);
    }
    const double share = dot(columns[k], values) / norm;
    subtract(share, columns[k], values);
    for (std::size_t i = 0; i < count; ++i) {
      Measured& coefficient = fit.coefficients[i];
      coefficient.value += share * recipes[k][i];
      coefficient.error = std::hypot(coefficient.error, recipes[k][i] / std::sqrt(norm));
    }
  }
  fit.chi_square = dot(values, values);
  return fit;
}

}  // namespace taumix
