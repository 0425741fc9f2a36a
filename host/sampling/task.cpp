#include "host/sampling/task.hpp"

#include <fmt/format.h>

#include "kernels/hasher.hpp"
#include "taumix/detail/cluster.hpp"

namespace taumix {
namespace {

u64 hash_input(const ChainSummary& chain, const Starts& starts, const Draws& draws) {
  return Hasher()
      .add(chain.hash ^ chain.tables_hash.value_or(0))
      .add_array(starts.from)
      .add_array(starts.to)
      .add(join_halves(draws.a_range, draws.b_range))
      .add_array(draws.cuts)
      .value();
}

}  // namespace

u64 subject_of(const ChainSummary& chain, const Task& task) {
  const Starts none;
  return Hasher(hash_input(chain, task.starts ? *task.starts : none, {}))
      .add_text(task.method)
      .add(task.ensemble.value_or(~0U))
      .value();
}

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
                  Tuning tuning, std::optional<u32> gpu, const std::function<void(u64)>& check_in,
                  Channel channel) {
  const auto memory = gpu ? gpu::make_memory(*gpu) : std::make_unique<Memory>();
  const Starts none;
  const Starts& starts = task.starts ? *task.starts : none;
  const auto ensemble = [&](u32 number) {
    Probe probe = loaded.chain.probe(task.starts, *memory);
    return std::move(probe.program).starting_at({probe.starts.at(number)});
  };
  const Program program =
      task.ensemble ? ensemble(*task.ensemble) : loaded.chain.program(task.method, starts, *memory);
  check_in(hash_input(loaded.summary, starts, program.draws));

  tuning.threads = threads_of(request);
  tuning.executor = task.ensemble ? std::nullopt : request.execution.executor;
  channel.takes_runs = task.saves_runs;
  work_for(channel, program, *memory, task.job, tuning);
}

}  // namespace taumix
