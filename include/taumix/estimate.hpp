// The library's front door: a Request in, a Result out. It prints nothing.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "taumix/detail/sample.hpp"
#include "taumix/detail/statistics.hpp"
#include "taumix/request.hpp"
#include "taumix/rule/stream.hpp"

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

/// Runs of single copies, for a lower bound.
struct LowerRuns {
  std::string statistic;
  u32 bins = 0;
  std::vector<double> law;        // of the bins under π; empty where two starts are compared
  u64 horizon = 0;                // the last time that may be tested
  u64 limit = 0;                  // how far the runs have gone
  std::vector<Sample> ensembles;  // one for each start
};

/// How far from π those runs prove the chain to be.
struct LowerCurve {
  std::vector<u64> times;  // up to the first test that failed
  std::vector<double> distances;
  bool reached_horizon = false;  // so that more steps could raise a bound
};

struct MeetingState {
  u64 number;
  std::string state;
  u64 count;
};

struct PilotTimes {
  double mean;
  u64 longest;
};

struct PilotAttempt {
  std::string method;
  u64 budget;  // the steps that one run was allowed
};

struct PilotReport {
  std::string method;               // the best, or failing that the least hopeless
  std::optional<PilotTimes> times;  // of that method; empty if the pilot gave up
  std::vector<PilotAttempt> attempts;
};

/// How pairs from far-apart starts fared, at their worst. Only they can show a well that the runs
/// of a lagged coupling never leave.
struct FarPairs {
  u64 limit = 0;  // the steps that each was allowed; 0 if no second start was found
  bool met = false;
  u64 upper_quartile = 0, longest = 0;  // of their times, if all met
};

/// At this time the exact distance from π was still this large.
struct ExactDistance {
  u64 time;
  double distance;
};

struct Performance {
  Backend backend = Backend::Cpu;
  std::string device;  // the GPU's name or the CPU's vector instructions
  u32 threads = 0;     // on the CPU
  u32 gpus = 0;
  u32 ranks = 1;  // the rest describes rank 0
  u64 steps = 0;
  double seconds = 0;  // added up over interruptions and shards
};

/// Something to try where there is no answer.
struct Suggestion {
  std::string purpose;
  Request request;
};

/// Only a finished experiment has sampled bounds: the runs that end first are the fast ones.
enum class Standing : u8 { Unfinished, ShardFinished, Finished };

/// What is settled before any pair runs.
struct Plan {
  Request request;
  ChainSummary chain;
  std::string defect;                                   // why the chain cannot converge; else empty
  std::string obstacle;                                 // why no method applies; else empty
  std::map<double, std::vector<ProvedBound>> theorems;  // by ε, the best first
  std::optional<PilotReport> pilot;
  std::optional<MethodInfo> method;  // empty if none was chosen
  std::string refutation;            // how `check` refutes a declared method; else empty
  Scope scope = Scope::AllStarts;
  std::optional<Starts> starts;  // left out where they are the chain's own, and long
  std::optional<u64> starts_hash;
  std::string start_name;  // with a lag
  std::optional<u64> max_steps;
  u32 stream = stream_version;
};

/// What was run and solved.
struct Data {
  std::optional<u64> input_hash;  // of the chain, the start and the thresholds
  u32 input_hash_version = 2;     // hashes of different versions cannot be compared
  Sample sample;                  // of no pairs if nothing was run
  std::vector<MeetingState> meeting_states;
  std::optional<LowerRuns> lower;
  std::optional<FarPairs> far_pairs;
  std::map<double, u64> exact_times;       // by ε, where they are cheap
  std::vector<ExactDistance> exact_curve;  // likewise, to test what is not proved
  u32 merged_from = 1;  // into how many shards the pairs were split, if this is a merger
  Performance performance;
};

/// All that a result file needs to hold.
struct Record : Plan, Data {};

/// A record, and what `conclude` makes of it.
struct Result : Record {
  Standing standing = Standing::Unfinished;
  std::vector<Bound> bounds;
  LowerCurve lower_curve;
  bool is_refuted = false;  // so that no ε has an answer, whether or not it was asked for
  std::string shortfall;    // why some ε has no answer; empty if all have one
  std::vector<Suggestion> suggestions;
};

/// Depends on the record alone, so it serves runs, mergers and files alike.
Result conclude(Record record);

enum class Stage : u8 { Pilot, Pairs, Lower };

struct Progress {
  Stage stage = Stage::Pairs;
  u64 finished = 0, pairs = 0;
  double fraction = 0;  // of the expected work
  std::string point;    // of a study, as "n=16"
};

/// Either may throw to stop the run.
struct Observer {
  std::function<void(const Progress&)> progress;   // about 20 times a second
  std::function<void(const std::string&)> notice;  // such as why the GPU is not used
};

/// Throws InputError for a bad request and DeviceError for a GPU's failure.
Result estimate(const Request& request, const Observer& observer = {});

/// The upper bound on τ(ε), for any ε. Throws InputError, which says why if there is none.
u64 mixing_time(Result result, double eps);

/// Joins shards. Throws InputError for another experiment, or for pairs that are in both.
Result merge(Result result, const Result& other);

}  // namespace taumix
