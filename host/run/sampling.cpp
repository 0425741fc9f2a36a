#include "host/run/sampling.hpp"

#include <algorithm>
#include <bit>
#include <boost/crc.hpp>
#include <chrono>

#include "host/input/starts.hpp"
#include "host/run/request.hpp"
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
  if (const Transitions* matrix = chain.matrix()) {
    for (u32 x = 0; x < matrix->size(); ++x) {
      for (const auto& [y, probability] : matrix->row(x))
        add(std::array{join_halves(x, y), std::bit_cast<u64>(probability)});
    }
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
  return {.backend = Backend::Cpu,
          .device = simd_target(),
          .threads = static_cast<u32>(std::min<u64>(threads_of(request), request.pairs))};
}

Listener progress_of(Stage stage, u64 pairs, double expected_steps, const Observer& observer) {
  if (!observer.progress) return {};
  return [=, &observer](const Tally& tally) {
    observer.progress({stage, tally.finished, pairs, fraction_done(tally, pairs, expected_steps)});
  };
}

void take_sample(const Chain& chain, const MethodInfo& method, u64 cap, double expected_steps,
                 const Observer& observer, Result& result) {
  const Request& request = result.request;
  const Starts none;
  const Starts& starts = result.starts ? *result.starts : none;
  const auto memory = make_memory(result.performance.backend);
  const Program program = chain.program(method.name, starts, *memory);
  result.input_hash = hash_input(chain, starts, program.draws);

  const u64 lag = request.lag.value_or(0);
  const Job job{
      request.seed, {0, request.pairs}, cap, lag, request.meeting_states ? chain.size() : 0};
  const auto start = std::chrono::steady_clock::now();
  result.sample = run_job(program, *memory, job, request.execution,
                          progress_of(Stage::Pairs, request.pairs,
                                      expected_steps + static_cast<double>(lag), observer));
  result.performance.seconds =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  result.performance.steps = result.sample.total_steps(cap) + lag * request.pairs;

  const std::vector<u64>& counts = result.sample.observations();
  for (u32 x = 0; x < counts.size(); ++x) {
    if (counts[x] > 0) result.meeting_states.push_back({state_name(chain, {x}), counts[x]});
  }
}

}  // namespace taumix
