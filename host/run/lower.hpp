// The statistics of a lower bound, from runs of single copies.
#pragma once

#include <vector>

#include "taumix/estimate.hpp"

namespace taumix {

/// Whether the runs begin at the starts that the user gave, and not at the chain's own choice.
bool has_own_starts(const Plan& plan);

/// From 0 on, each about 5% after the last.
std::vector<u64> test_times_up_to(u64 limit);

/// Tests the counts of finished runs, and fills in the curve's times and distances. Returns false
/// if every test passed, and the runs must go further.
bool test_lower_runs(const LowerRuns& runs, const Request& request, LowerCurve& curve);

u64 lower_bound_on(const LowerCurve& curve, double eps);

}  // namespace taumix
