// Coupled steps a second, through the library. Where two things are compared they take turns, so
// that their ratio holds on a noisy machine.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <chrono>
#include <functional>
#include <future>
#include <string>

#include "bench/plain_loops.hpp"
#include "taumix/estimate.hpp"
#include "tests/support/requests.hpp"

namespace taumix {
namespace {

struct Work {
  double pairs = 0, steps = 0, seconds = 0;

  Work& operator+=(const Work& more) {
    pairs += more.pairs;
    steps += more.steps;
    seconds += more.seconds;
    return *this;
  }
  double rate() const { return steps / seconds; }
  double mean_time() const { return steps / pairs; }
};

Work run_once(Request request, u64 seed) {
  request.seed = seed;
  request.max_steps = max_step_cap;
  const Performance performance = estimate(request).performance;
  return {static_cast<double>(request.pairs), static_cast<double>(performance.steps),
          performance.seconds};
}

/// Sets the number of pairs so that a run takes about that many steps.
Request sized(Request request, Backend backend, double steps) {
  request.execution = {.backend = Backend::Cpu, .threads = 1};
  request.pairs = 4;
  request.pairs = std::max<u64>(4, static_cast<u64>(steps / run_once(request, 0).mean_time()));
  request.execution.backend = backend;
  return request;
}

using Rival = std::function<Work(const Request&, u64 seed)>;

void measure(benchmark::State& state, const Request& request, const Rival& rival = {}) {
  Work ours;
  Work theirs;
  u64 seed = 0;
  while (state.KeepRunning()) {
    const Work turn = run_once(request, ++seed);
    state.SetIterationTime(turn.seconds);
    ours += turn;
    if (rival) theirs += rival(request, seed);
  }
  state.counters["steps/s"] = ours.rate();
  state.counters["mean_T"] = ours.mean_time();
  if (!rival) return;
  state.counters["rival_steps/s"] = theirs.rate();
  state.counters["rival_mean_T"] = theirs.mean_time();
  state.counters["speedup"] = ours.rate() / theirs.rate();
}

Work plain_loop(Request request, u64 seed) {
  const Graph graph = load_graph(request.options.at("graph"));
  plain::Neighbors neighbors;
  for (u32 v = 0; v < graph.vertex_count(); ++v) {
    neighbors.emplace_back(graph.neighbors(v).begin(), graph.neighbors(v).end());
  }
  const auto pairs = static_cast<int>(request.pairs / 2);
  request.pairs = 1;
  request.max_steps = 1;
  const auto [from, to] = estimate(request).starts.value_or(Starts{});

  const auto start = std::chrono::steady_clock::now();
  const u64 steps =
      request.chain == "ising"
          ? plain::couple_ising(neighbors, std::stod(request.options.at("beta")), pairs, seed)
          : plain::couple_colorings(neighbors, std::stoi(request.options.at("colors")),
                                    {from.begin(), from.end()}, {to.begin(), to.end()}, pairs,
                                    seed);
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  return {static_cast<double>(pairs), static_cast<double>(steps), elapsed.count()};
}

Work one_thread(Request request, u64 seed) {
  request.execution.threads = 1;
  return run_once(request, seed);
}

/// What two cores of this machine can do at best: two runs that share nothing.
Work two_separate_runs(Request request, u64 seed) {
  request.pairs /= 2;
  auto other = std::async(std::launch::async, one_thread, request, ~seed);
  const Work first = one_thread(request, seed);
  const Work second = other.get();
  const double steps = first.steps + second.steps;
  return {first.pairs + second.pairs, steps, steps / (first.rate() + second.rate())};
}

void add([[maybe_unused]] const std::string& name,
         [[maybe_unused]] const std::function<void(benchmark::State&)>& body) {
#ifndef __clang_analyzer__  // it cannot see that the library takes ownership
  benchmark::RegisterBenchmark(name.c_str(), body)->UseManualTime()->Unit(benchmark::kMillisecond);
#endif
}

void add_every_method(const char* group, Backend backend, double steps) {
  for (const Request& request : test::example_of_every_method()) {
    add(concat(group, "/", test::label(request)),
        [=](benchmark::State& state) { measure(state, sized(request, backend, steps)); });
  }
}

void add_comparisons() {
  for (const char* chain : {"coloring --method identity --colors 17", "ising --beta 0.3"}) {
    for (const int side : {16, 64, 256}) {
      const Request request = test::request(concat(chain, " --graph torus:", side, "x", side));
      const std::string name = concat(request.chain, "/torus:", side, "x", side);
      add("versus_plain/" + name, [=](benchmark::State& state) {
        measure(state, sized(request, Backend::Cpu, 2e7), plain_loop);
      });
      const auto two_threads_against = [=](const Rival& rival) {
        return [=](benchmark::State& state) {
          Request parallel = sized(request, Backend::Cpu, 2e8);
          parallel.execution.threads = 2;
          measure(state, parallel, rival);
        };
      };
      add("two_threads/" + name, two_threads_against(one_thread));
      add("versus_two_runs/" + name, two_threads_against(two_separate_runs));
    }
  }
}

}  // namespace
}  // namespace taumix

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 2;
  benchmark::AddCustomContext("simd", taumix::simd_target());
  taumix::add_every_method("cpu", taumix::Backend::Cpu, 1e7);
  taumix::add_comparisons();
  if (const auto gpu = taumix::gpu_status(); gpu.usable) {
    benchmark::AddCustomContext("gpu", gpu.description);
    taumix::add_every_method("cuda", taumix::Backend::Cuda, 4e9);
  }
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
