#include "host/run/task.hpp"

#include <fmt/format.h>

#include "host/run/hasher.hpp"
#include "kernels/probe.hpp"
#include "taumix/cluster.hpp"

namespace taumix {
namespace {

u64 hash_input(const ChainSummary& chain, const Starts& starts, const Draws& draws) {
  return Hasher()
      .add(chain.hash)
      .add_array(starts.from)
      .add_array(starts.to)
      .add(join_halves(draws.a_range, draws.b_range))
      .add_array(draws.cuts)
      .value();
}

}  // namespace

Devices choose_devices(const Request& request) {
  const Execution& execution = request.execution;
  Devices devices{{}, simd_target(), {}};
  if (execution.backend == Backend::Cpu) return devices;

  GpuStatus unusable;
  const u32 first = execution.cluster != nullptr ? execution.cluster->place_on_machine().rank : 0;
  for (u32 number = first, end = first + 1; number < end; ++number) {
    const GpuStatus status = gpu_status(number);
    if (execution.cluster == nullptr) end = status.count;
    if (!status.usable) {
      unusable = status;
      continue;
    }
    if (devices.gpus.empty()) devices.description = status.description;
    devices.gpus.push_back(number % status.count);
  }
  if (devices.gpus.empty() && execution.backend) {
    throw InputError("--backend cuda needs a GPU, but " + unusable.description);
  }
  if (unusable.present) {
    devices.notice =
        fmt::format("{}, as {}", devices.gpus.empty() ? "using the CPU" : "leaving a GPU out",
                    unusable.description);
  }
  return devices;
}

void perform_task(const LoadedChain& loaded, const Task& task, const Request& request,
                  std::optional<u32> gpu, const std::function<void(u64)>& check_in,
                  const Dealer& dealer) {
  const auto memory = gpu ? gpu::make_memory(*gpu) : std::make_unique<Memory>();
  const Starts none;
  const Starts& starts = task.starts ? *task.starts : none;
  const Program program =
      task.ensemble ? loaded.chain->probe(task.starts, *memory).ensembles.at(*task.ensemble)
                    : loaded.chain->program(task.method, starts, *memory);
  check_in(hash_input(loaded.summary, starts, program.draws));

  Execution execution = request.execution;
  execution.threads = threads_of(request);
  if (task.ensemble) execution.executor.reset();
  work_for(dealer, program, *memory, task.job, execution);
}

}  // namespace taumix
