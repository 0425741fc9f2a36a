#include "host/run/sampling.hpp"

#include <algorithm>
#include <boost/crc.hpp>
#include <chrono>

#include "kernels/executor.hpp"

namespace taumix {
namespace {

u64 hash_input(const Chain& chain, const Starts& starts, const Draws& draws) {
  boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~u64{0}, ~u64{0}, true, true> crc;  // CRC-64/XZ
  const auto add = [&](const auto& values) {
    crc.process_bytes(values.data(), values.size() * sizeof(values[0]));
  };
  if (const Graph* graph = chain.graph()) {
    add(graph->offsets());
    add(graph->neighbor_table());
  }
  add(starts.from);
  add(starts.to);
  add(std::array{draws.a_range, draws.b_range});
  add(draws.cuts);
  return crc.checksum();
}

/// Counts steps rather than pairs, because on a GPU all pairs may finish at about the same time.
double fraction_done(const Tally& tally, u64 pairs, double expected_steps) {
  const auto steps = static_cast<double>(tally.steps);
  if (steps == 0) return static_cast<double>(tally.finished) / static_cast<double>(pairs);
  const double per_pair = std::clamp(expected_steps, steps / static_cast<double>(tally.started),
                                     steps / static_cast<double>(tally.finished));
  return steps / per_pair / static_cast<double>(pairs);
}

}  // namespace

Performance choose_backend(const Request& request, const Observer& observer) {
  const Execution& execution = request.execution;
  if (execution.backend != Backend::Cpu) {
    const GpuStatus gpu = gpu_status();
    if (gpu.usable) return {.backend = Backend::Cuda, .device = gpu.description};
    if (execution.backend) throw InputError("--backend cuda needs a GPU, but " + gpu.description);
    if (gpu.present && observer.notice) observer.notice("using the CPU, as " + gpu.description);
  }
  const u64 threads = execution.threads != 0 ? execution.threads : allowed_threads();
  return {.backend = Backend::Cpu,
          .device = simd_target(),
          .threads = static_cast<u32>(std::min(threads, request.pairs))};
}

void take_sample(const Chain& chain, const MethodInfo& method, u64 cap, double expected_steps,
                 const Observer& observer, Result& result) {
  const Request& request = result.request;
  const Starts none;
  const Starts& starts = result.starts ? *result.starts : none;
  const auto memory = make_memory(result.performance.backend);
  const Program program = chain.program(method.name, starts, *memory);
  result.input_hash = hash_input(chain, starts, program.draws);

  const auto report = [&](const Tally& tally) {
    if (!observer.progress) return;
    observer.progress({.finished = tally.finished,
                       .pairs = request.pairs,
                       .fraction = fraction_done(tally, request.pairs, expected_steps)});
  };
  const auto start = std::chrono::steady_clock::now();
  result.sample =
      run_job(program, *memory, {request.seed, {0, request.pairs}, cap}, request.execution, report);
  result.performance.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  result.performance.steps = result.sample.total_steps(cap);
}

}  // namespace taumix
