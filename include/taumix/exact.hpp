// The exact distances to stationarity of a small chain.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "taumix/request.hpp"

namespace taumix {

inline constexpr u32 max_exact_states = 5040;

/// Nearer to 0 or 1, rounding would decide.
inline constexpr double exact_eps_margin = 1e-10;
constexpr bool is_solvable(double eps) {
  return eps >= exact_eps_margin && eps <= 1 - exact_eps_margin;
}

/// The mixing time of a chain that does not converge.
inline constexpr u64 never = ~u64{0};

struct ExactBound {
  double eps = 0;
  std::optional<u64> time;   // τ(ε)
  bool approximate = false;  // within a relative 10^-4, and not to the step
  u32 slowest_start = 0;     // an index of `states`
  u64 at_least = 0;          // what τ(ε) is known to reach, even where there is no answer
};

struct ExactPoint {
  u64 time;
  double d;
  std::optional<double> dbar;  // left out where it would take too long
};

struct ExactResult {
  Request request;
  ChainSummary chain;
  std::vector<std::string> states;  // as --from takes them
  std::vector<double> stationary;
  std::vector<ExactPoint> curve;  // every step at first, then powers of 2
  std::vector<ExactBound> bounds;
  std::string shortfall;  // why some ε has no answer; empty if all have one
};

/// From the worst start, or from `request.from`. Throws InputError, also for too many states.
ExactResult exact(const Request& request);

}  // namespace taumix
