// How a mean coupling time grows with the size. docs/studies.md has the method.
#pragma once

#include <cstddef>
#include <span>
#include <string_view>
#include <vector>

namespace taumix {

/// With one standard error.
struct Measured {
  double value = 0, error = 0;
};

/// Both are positive.
struct SizedMean {
  double size;
  Measured mean;
};

/// n^power, times ln n if `has_log`.
struct Law {
  std::string_view name;
  int power;
  bool has_log;

  double operator()(double n) const;
  /// The next smaller term.
  Law correction() const;
};

/// constant·law + second·law.correction()
struct LawFit {
  Law law;
  Measured constant, second;
  double p_value;

  double operator()(double n) const;
};

/// prefactor·n^exponent
struct PowerFit {
  Measured prefactor, exponent;
};

inline constexpr std::size_t sizes_for_a_law = 4;

/// There must be two different sizes at least.
PowerFit fit_power(std::span<const SizedMean> points);

/// The usual laws that the points do not reject, the slowest-growing first; none for too few sizes.
std::vector<LawFit> surviving_laws(std::span<const SizedMean> points);

/// The exponent between two points of different sizes.
Measured local_slope(const SizedMean& from, const SizedMean& to);

std::size_t count_sizes(std::span<const SizedMean> points);

}  // namespace taumix
