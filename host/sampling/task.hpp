// One device's part in sampling.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "host/request/loading.hpp"
#include "kernels/executor.hpp"
#include "taumix/estimate.hpp"

namespace taumix {

/// With the chain, all that a device or a rank needs in order to run any of the pairs.
struct Task {
  std::string method;
  std::optional<u32> ensemble;  // of the lower bound's probe, in place of a method
  std::optional<Starts> starts;
  Job job;
  bool saves_runs = false;  // hands in the runs in flight too
};

/// Hashes all that the task's runs depend on, but for the job and the rounding of the draws.
u64 subject_of(const ChainSummary& chain, const Task& task);

/// What this process runs pairs on.
struct Devices {
  std::vector<u32> gpus;  // none for the CPU
  std::string description;
  std::string notice;  // why a GPU that is there is not used
};

/// All usable GPUs, or one for a rank. Throws InputError if the request cannot have its back end.
Devices choose_devices(const Request& request);

/// Runs pairs on one GPU, or else the CPU. The request overrides the tuning's threads and executor.
/// First it checks in with the hash of its input.
void perform_task(const LoadedChain& loaded, const Task& task, const Request& request,
                  Tuning tuning, std::optional<u32> gpu, const std::function<void(u64)>& check_in,
                  Channel channel);

}  // namespace taumix
