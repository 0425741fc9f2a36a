// One device's part in sampling.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "host/run/request.hpp"
#include "kernels/executor.hpp"
#include "taumix/estimate.hpp"

namespace taumix {

/// With the chain, all that a device or a rank needs in order to run any of the pairs.
struct Task {
  std::string method;
  std::optional<u32> ensemble;  // of the lower bound's probe, in place of a method
  std::optional<Starts> starts;
  Job job;
};

/// What this process runs pairs on.
struct Devices {
  std::vector<u32> gpus;  // none for the CPU
  std::string description;
  std::string notice;  // why a GPU that is there is not used
};

/// All usable GPUs, or one for a rank. Throws InputError if the request cannot have its back end.
Devices choose_devices(const Request& request);

/// Runs pairs on one GPU, or else the CPU. First it checks in with the hash of its input.
void perform_task(const LoadedChain& loaded, const Task& task, const Request& request,
                  std::optional<u32> gpu, const std::function<void(u64)>& check_in,
                  const Dealer& dealer);

}  // namespace taumix
