// The library's front door: a Request in, a Result out. It prints nothing.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "taumix/chain.hpp"
#include "taumix/error.hpp"
#include "taumix/execution.hpp"
#include "taumix/sample.hpp"

namespace taumix {

inline constexpr u64 max_pairs = 1'000'000'000'000'000;
inline constexpr u64 max_step_cap = 1'000'000'000'000'000'000;
inline constexpr u32 max_threads = 4096;

/// The fields mirror the options of `taumix run`.
struct Request {
  std::string chain;
  Options options;
  std::shared_ptr<const Graph> graph;  // in place of the graph option
  std::string method;                  // empty: the best certificate, or with starts a pair method
  std::optional<std::string> from, to;
  std::vector<double> eps;  // empty: 0.25 and 0.01
  double confidence = 0.99;
  u64 pairs = 10'000;
  std::optional<u64> max_steps;
  std::optional<double> max_sweeps;
  u64 seed = 1;
  Execution execution;
};

enum class Scope : u8 { AllStarts, Pair };

struct ProvedBound {
  std::string name, formula;
  u64 steps;
};

struct Bound {
  double eps = 0;
  std::optional<u64> coupling_time;    // on the (1 − ε) quantile of T
  std::optional<u64> upper;            // on τ(ε); only ever with Scope::AllStarts
  std::optional<double> pairs_needed;  // set where there were too few for `coupling_time`
  std::vector<ProvedBound> theorems;   // on τ(ε), the best first
};

struct GraphSummary {
  u32 vertices, edges, max_degree;
  Dropped dropped;
};

struct ChainSummary {
  std::string title;
  u32 size = 0;
  Parameters::Values parameters;
  std::optional<GraphSummary> graph;
};

struct Performance {
  Backend backend = Backend::Cpu;
  std::string device;  // the GPU's name or the CPU's vector instructions
  u32 threads = 0;     // on the CPU
  u64 steps = 0;
  double seconds = 0;
};

/// Something to try where there is no answer.
struct Suggestion {
  std::string purpose;
  Request request;
};

struct Result {
  Request request;
  ChainSummary chain;
  std::optional<MethodInfo> method;  // empty if none was chosen
  Scope scope = Scope::AllStarts;
  std::optional<Starts> starts;
  std::optional<u64> max_steps;
  std::optional<u64> input_hash;  // of the graph, the start and the thresholds
  Sample sample;                  // of no pairs if nothing was run
  std::vector<Bound> bounds;
  Performance performance;
  std::string shortfall;  // why some ε has no answer; empty if all have one
  std::vector<Suggestion> suggestions;
};

struct Progress {
  bool in_pilot = false;
  u64 finished = 0, pairs = 0;
  double fraction = 0;  // of the expected work
};

/// Either may throw to stop the run.
struct Observer {
  std::function<void(const Progress&)> progress;   // about 20 times a second
  std::function<void(const std::string&)> notice;  // such as why the GPU is not used
};

/// Throws InputError for a bad request and DeviceError for a GPU's failure.
Result estimate(const Request& request, const Observer& observer = {});

}  // namespace taumix
