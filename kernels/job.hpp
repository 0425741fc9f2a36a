// The protocols, each a list of legs. docs/architecture.md shows how to add one.
#pragma once

#include <span>
#include <vector>

#include "taumix/detail/layout.hpp"
#include "taumix/rule/protocol.hpp"

namespace taumix {

/// With the program and the pairs' numbers, all that a sample depends on.
struct Job {
  std::vector<Leg> legs;
  u32 bins = 0;  // of each observation

  u64 cap() const { return legs.back().last_step; }
  u32 observations_per_run() const { return bins == 0 ? 0 : static_cast<u32>(legs.size()); }
  std::size_t observation_count() const { return std::size_t{bins} * observations_per_run(); }
};

/// Runs a pair until it meets, or is censored at the cap. With a lag, the first copy runs that far
/// ahead, on a stream of its own. With `states`, the state in which a pair meets is counted.
inline Job meeting_job(u64 seed, u64 cap, u64 lag = 0, u32 states = 0) {
  Job job{{}, states};
  if (lag > 0) job.legs.push_back({derived_key(seed, Purpose::Lag), lag, Leg::End::RestartY});
  job.legs.push_back({seed, cap, states > 0 ? Leg::End::FinishAndObserve : Leg::End::Finish});
  return job;
}

/// Counts a statistic of one copy at each of these ascending times.
inline Job observing_job(u64 seed, std::span<const u64> times, u32 bins) {
  Job job{{}, bins};
  for (const u64 time : times) job.legs.push_back({seed, time, Leg::End::Observe});
  job.legs.push_back({seed, times.back(), Leg::End::Finish});
  return job;
}

/// A run in flight, in a form that any executor can continue.
struct SavedRun {
  Run run;
  Starts state;
  std::vector<u32> observed;
};

}  // namespace taumix
