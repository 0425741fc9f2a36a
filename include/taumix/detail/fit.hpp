// How a mean coupling time grows with the size. docs/studies.md has the method.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "taumix/rule/portable.hpp"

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

/// A lattice's side as scale·n^power.
struct Side {
  double scale = 1, power = 1;

  double operator()(double n) const;
};

struct Law {
  enum class Form : u8 {
    Fixed,        // n^power, times ln n if `has_log`
    FreePower,    // n^b
    Exponential,  // n^b·exp(c·side), where the side may be n itself
  };
  std::string_view name;
  int power = 0;
  bool has_log = false;
  Form form = Form::Fixed;

  // These two are for a fixed law. The correction is the next smaller term.
  double operator()(double n) const;
  Law correction() const;
};

/// constant·law + second·law.correction() for a fixed law, and else
/// constant·n^exponent·exp(rate·side).
struct LawFit {
  Law law;
  Measured constant, second, exponent, rate;
  Side side;
  double p_value = 0;
  bool is_clear = false;  // its leading term is significant, and outweighs the rest

  double operator()(double n) const;
};

/// prefactor·n^exponent
struct PowerFit {
  Measured prefactor, exponent;
  bool fits;  // otherwise the exponent is only a mean slope
};

inline constexpr std::size_t sizes_for_a_law = 4;

/// There must be two different sizes at least.
PowerFit fit_power(std::span<const SizedMean> points);

/// The laws that the points do not rule out, the slowest-growing first; none for too few sizes.
/// The points ascend in size. An exponential in `side` competes with the one in n.
std::vector<LawFit> surviving_laws(std::span<const SizedMean> points, Side side = {});

/// Whether those survivors are one law, which those points show clearly enough to name.
bool decides(std::span<const LawFit> survivors, std::span<const SizedMean> points, Side side = {});

/// How far the sizes must go on doubling, at the last point's precision, to decide for any one of
/// the survivors. Returns none if no size within reach would.
std::optional<double> size_that_decides(std::span<const LawFit> survivors,
                                        std::span<const SizedMean> points, Side side = {});

/// The exponent between two points of different sizes.
Measured local_slope(const SizedMean& from, const SizedMean& to);

std::size_t count_sizes(std::span<const SizedMean> points);

}  // namespace taumix
