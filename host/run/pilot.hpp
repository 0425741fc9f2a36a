// A few dozen runs on a random stream of their own, which pick the method and the cap. They are
// never reused, so they cost no confidence, and their budgets are in steps, so they are repeatable.
#pragma once

#include <optional>
#include <span>

#include "host/request/loading.hpp"
#include "host/sampling/checkpoint.hpp"
#include "taumix/estimate.hpp"

namespace taumix {

/// The cap is so generous that a chain which meets is not censored.
u64 cap_for(const PilotTimes& times);

/// A cap, if given, replaces the budgets.
struct Pilot {
  const LoadedChain& loaded;
  const Request& request;
  const Observer& observer;
  Checkpoint& checkpoint;
  std::optional<u64> cap;

  PilotReport compare(std::span<const MethodInfo> methods, const Starts& starts) const;
  /// Runs a pair method from `start` against each remote state, for `least_limit` steps at least.
  FarPairs run_far_pairs(const MethodInfo& method, const State& start, u64 least_limit) const;
};

}  // namespace taumix
