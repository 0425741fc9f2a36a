#pragma once

#include <vector>

#include "taumix/detail/fit.hpp"

namespace taumix {

struct LeastSquares {
  std::vector<Measured> coefficients;
  double chi_square = 0;
  double freedom = 0;

  double p_value() const;
};

/// Fits `values` by a combination of the columns. Each row must have been divided by its error.
LeastSquares least_squares(std::vector<std::vector<double>> columns, std::vector<double> values);

}  // namespace taumix
