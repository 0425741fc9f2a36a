#pragma once

#include "taumix/estimate.hpp"

namespace taumix {

/// Tests a statistic of single copies at growing times up to the horizon, and fills in the lower
/// bounds. Runs on the back end in `result.performance`.
void bound_from_below(const Chain& chain, u64 horizon, const Observer& observer, Result& result);

}  // namespace taumix
