// What to work on. The fields mirror the options of the command line.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "taumix/detail/chain.hpp"
#include "taumix/detail/error.hpp"
#include "taumix/detail/execution.hpp"

namespace taumix {

inline constexpr u64 max_pairs = 1'000'000'000'000'000;
inline constexpr u64 max_step_cap = 1'000'000'000'000'000'000;
inline constexpr u32 max_threads = 4096;
inline constexpr u32 max_shards = 1'000'000;

/// One of `count` equal shares of the pairs.
struct Shard {
  u32 index = 0, count = 1;

  bool operator==(const Shard&) const = default;
};

struct Request {
  std::string chain;
  Options options;
  std::shared_ptr<const Graph> graph;       // in place of the graph option
  std::shared_ptr<const RawMatrix> matrix;  // in place of the matrix option
  std::string method;  // empty: the best certificate, or with starts a pair method
  std::optional<std::string> from, to;
  std::vector<double> eps;  // empty: 0.25 and 0.01
  double confidence = 0.99;
  u64 pairs = 10'000;
  std::optional<u64> max_steps;
  std::optional<double> max_sweeps;
  u64 seed = 1;
  bool lower = false;
  std::optional<u64> lag;
  bool meeting_states = false;
  Shard shard;
  Execution execution;
  Registry chains;  // which `chain` names one of
};

/// From the options of `run` and of the chain, as typed. Throws InputError.
Request to_request(std::string chain, Options options, Registry chains = {});
/// The reverse, with whatever is at its default left out.
Options to_options(const Request& request);

struct GraphSummary {
  u32 vertices, edges, max_degree;
  Dropped dropped;
};

/// What a result says of its chain.
struct ChainSummary {
  std::string title;
  u32 size = 0;
  bool has_sweeps = true;
  Parameters::Values parameters;
  std::optional<GraphSummary> graph;
  std::vector<Remark> remarks;
  u64 hash = 0;                    // of the parameters, with a file's contents in place of its name
  std::optional<u64> tables_hash;  // of what a user's rule reads

  /// Only the chains of users have a source, and taumix has no proof of what they claim.
  bool is_declared() const { return parameters.contains("source"); }
};

}  // namespace taumix
