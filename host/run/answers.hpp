// From a sample to bounds, or to the reason why there are none.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "taumix/estimate.hpp"

namespace taumix {

/// One for each ε, with the theorems alone filled in.
std::vector<Bound> proved_bounds(const Chain& chain, const Request& request);

/// Fills in the sampled bounds, and the shortfall if some ε has none.
void draw_conclusions(Result& result);

void explain_giving_up(std::span<const MethodInfo> tried, std::span<const u64> budgets,
                       Result& result);

/// What else there is where a certificate fails.
void suggest_alternatives(Result& result);

}  // namespace taumix
