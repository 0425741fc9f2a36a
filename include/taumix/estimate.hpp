// The library's front door: a Request in, a Result out. It prints nothing.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "taumix/request.hpp"
#include "taumix/sample.hpp"
#include "taumix/statistics.hpp"

namespace taumix {

enum class Scope : u8 { AllStarts, Pair, OneStart };

struct ProvedBound {
  std::string name, formula;
  u64 steps;
};

struct Bound {
  double eps = 0;
  std::optional<u64> coupling_time;  // on the (1 − ε) quantile of T
  std::optional<u64> upper;          // on τ(ε); only ever with Scope::AllStarts
  std::optional<u64> lower;          // on τ(ε)
  std::optional<u64> exact;          // τ(ε) itself, where it is cheap; with a lag, from that start
  std::optional<LagEstimate> lagged;
  std::optional<double> pairs_needed;  // set where there were too few for `coupling_time`
  std::vector<ProvedBound> theorems;   // on τ(ε), the best first
};

/// How far one copy provably is from π, at each time that was tested.
struct LowerCurve {
  std::string statistic;
  bool against_stationary_law;  // else from two starts
  std::vector<u64> times;
  std::vector<double> distances;
  bool reached_horizon = false;  // so that more steps could raise a bound
};

struct MeetingState {
  std::string state;
  u64 count;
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
  std::optional<LowerCurve> lower;
  std::vector<MeetingState> meeting_states;
  Performance performance;
  std::string shortfall;  // why some ε has no answer; empty if all have one
  std::vector<Suggestion> suggestions;
};

enum class Stage : u8 { Pilot, Pairs, Lower };

struct Progress {
  Stage stage = Stage::Pairs;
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
