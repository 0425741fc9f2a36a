// Shares the pairs of a task out among this process's devices and the other ranks.
#pragma once

#include <functional>
#include <optional>

#include "host/run/foreman.hpp"
#include "host/run/task.hpp"

namespace taumix {

/// One stage of an experiment.
struct Assignment {
  Task task;
  PairSet pairs;
  double expected_steps;          // of one pair, for the estimate of progress
  std::optional<u64> input_hash;  // that earlier pairs had
};

/// Hears of finished pairs about twice a second, and of all that were left when a run ends or is
/// stopped. It is called on the caller's thread, as the observer is.
using Recorder = std::function<void(const Foreman::Takings&, std::optional<u64> input_hash)>;

void take_sample(const LoadedChain& loaded, const Request& request, const Devices& devices,
                 const Assignment& assignment, const Recorder& record, const Observer& observer);

}  // namespace taumix
