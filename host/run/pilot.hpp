// A few dozen runs on a random stream of their own, which pick the method and the cap. They are
// never reused, so they cost no confidence, and their budgets are in steps, so they are repeatable.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "taumix/chain.hpp"
#include "taumix/estimate.hpp"

namespace taumix {

struct PilotChoice {
  MethodInfo method;
  u64 max_steps;
  double mean_steps;
};

struct PilotReport {
  std::optional<PilotChoice> choice;  // empty if it gave up
  std::vector<u64> budgets;           // the steps that a run of each candidate was allowed
};

/// A cap, if given, replaces the budgets.
PilotReport run_pilot(const Chain& chain, std::span<const MethodInfo> candidates,
                      const Starts& starts, std::optional<u64> cap, const Request& request,
                      const Observer& observer);

}  // namespace taumix
