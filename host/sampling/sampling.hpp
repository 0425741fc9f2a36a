// Shares the pairs of a task out among this process's devices and the other ranks.
#pragma once

#include <functional>
#include <optional>

#include "host/sampling/checkpoint.hpp"
#include "host/sampling/scheduler.hpp"
#include "host/sampling/task.hpp"

namespace taumix {

/// One stage of an experiment.
struct Assignment {
  Task task;
  PairSet pairs;
  double expected_steps;          // of one pair, for the estimate of progress
  std::optional<u64> input_hash;  // that earlier pairs had
  Tuning tuning;
};

/// Hears of finished pairs about twice a second, and of all that were left when a run ends or is
/// stopped. It is called on the caller's thread, as the observer is.
using Recorder = std::function<void(const Scheduler::Returns&, std::optional<u64> input_hash)>;

/// If there is a checkpoint, the task continues its runs, and keeps them up to date there.
void take_sample(const LoadedChain& loaded, const Request& request, const Devices& devices,
                 Assignment assignment, Checkpoint* checkpoint, const Recorder& record,
                 const Observer& observer);

}  // namespace taumix
