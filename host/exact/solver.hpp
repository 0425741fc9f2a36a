#pragma once

#include <optional>
#include <span>
#include <vector>

#include "host/chains/explorer.hpp"
#include "taumix/exact.hpp"

namespace taumix {

struct SolverLimits {
  u32 states;
  double work;       // about a nanosecond of one core is 1
  double dbar_work;  // besides that
};

/// Fills in all of the result but its request and its chain's summary. Throws TooLarge; the times
/// found by then stand if π has been filled in. Without π, the curve serves only to refute.
void solve_exactly(const Chain& chain, const std::optional<State>& start,
                   std::span<const double> eps, u32 threads, const SolverLimits& limits,
                   ExactResult& result);

}  // namespace taumix
