// From a sample to bounds, or to the reason why there are none.
#pragma once

#include <vector>

#include "taumix/estimate.hpp"

namespace taumix {

/// One for each ε, with the theorems alone filled in.
std::vector<Bound> proved_bounds(const Chain& chain, const Request& request);

/// Fills in the standing, the sampled bounds, the shortfall and the suggestions. It needs no chain,
/// so it serves runs, mergers and files alike.
void conclude(Result& result);

}  // namespace taumix
