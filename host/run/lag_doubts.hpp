// When a lagged estimate is withheld. docs/guarantee.md has the reasons.
#pragma once

#include <string>

#include "taumix/estimate.hpp"

namespace taumix {

/// Says why those far pairs rule out an estimate at that lag; empty if they do not.
std::string doubt_from(const FarPairs& far, u64 lag);

/// A round lag that far pairs which have met would pass.
u64 lag_for(const FarPairs& far);

/// The least that the exact solver has shown the time for that ε to be.
u64 exact_floor(const Result& result, const Bound& bound);

/// Removes the estimates that the run casts doubt on, and says why and what to try.
void withhold_doubtful_estimates(Result& result);

}  // namespace taumix
