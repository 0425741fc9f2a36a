// A few dozen runs on a random stream of their own, which pick the method and the cap. They are
// never reused, so they cost no confidence, and their budgets are in steps, so they are repeatable.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "taumix/chain.hpp"
#include "taumix/estimate.hpp"

namespace taumix {

/// So generous that a chain which meets is not censored.
u64 cap_for(const PilotTimes& times);

/// A cap, if given, replaces the budgets.
PilotReport run_pilot(const Chain& chain, std::span<const MethodInfo> methods, const Starts& starts,
                      std::optional<u64> cap, const Request& request, const Observer& observer);

/// Runs a pair method from `start` against each remote state, for `least_limit` steps at least. A
/// cap, if given, replaces that and the budget.
FarPairs run_far_pairs(const Chain& chain, const MethodInfo& method, const State& start,
                       u64 least_limit, std::optional<u64> cap, const Request& request,
                       const Observer& observer);

/// Rounds down into the range of a cap.
u64 to_steps(double steps);

}  // namespace taumix
