#include "host/request/loading.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "host/base/numbers.hpp"
#include "host/base/system_limits.hpp"
#include "host/request/options.hpp"
#include "kernels/hasher.hpp"
#include "taumix/detail/cluster.hpp"

namespace taumix {
namespace {

/// Even one state of a chain on so many has more moves than can be followed.
constexpr double most_enumerated_vertices = 1e6;

/// These say where a graph or a matrix came from, and not what it is.
bool is_provenance(std::string_view option, const Chain& chain) {
  if (option == "matrix") return chain.matrix != nullptr;
  return chain.graph != nullptr &&
         (option == "graph" || option == "graph-seed" || option == "graph-format");
}

u64 hash_of(const Chain& chain, std::string_view name, const Parameters::Values& parameters) {
  Hasher hasher;
  hasher.add_text(name);
  for (const auto& [option, value] : parameters) {
    if (is_provenance(option, chain)) continue;
    hasher.add_text(
        std::visit([&](const auto& v) { return fmt::format("{}={}", option, v); }, value));
  }
  if (chain.graph) return chain.graph->hash(hasher.value());
  if (const Transitions* matrix = chain.matrix) {
    for (u32 x = 0; x < matrix->size(); ++x) {
      for (const auto& [y, probability] : matrix->row(x)) {
        hasher.add(join_halves(x, y)).add(std::bit_cast<u64>(probability));
      }
    }
  }
  return hasher.value();
}

}  // namespace

void require_memory_to_sample(double state_length, u32 bytes_per_site, double copies) {
  // The starts and their copies come first, then the program's start and each thread's cells.
  require_memory(state_length * (24 + (2 + copies) * bytes_per_site), "this run");
}

LoadedChain load_chain(const Request& request, Use use, std::optional<u32> ceiling) {
  validate(request);
  const ChainType& type = request.chains.at(request.chain);
  Parameters parameters(type.options, request.options, request.graph, request.matrix);
  parameters.admit_vertices = [use](double vertices) {
    if (vertices > static_cast<double>(max_vertices)) return;  // which has its own message
    // The rows of even a path take as much as six further copies of the narrowest cells.
    if (use == Use::Sampling) require_memory_to_sample(vertices, 2, 1 + 6);
    if (use == Use::Enumeration && vertices > most_enumerated_vertices) {
      throw TooLarge(fmt::format("a graph of {} vertices is too large to enumerate a chain on",
                                 rounded(vertices)));
    }
  };
  parameters.ceiling = ceiling;
  Chain chain = type.create(parameters);

  ChainSummary summary{chain.title,         chain.size, chain.has_sweeps,
                       parameters.values(), {},         chain.remarks};
  if (chain.tables_hash != 0) summary.tables_hash = chain.tables_hash;
  if (const Graph* graph = chain.graph.get()) {
    summary.graph = {graph->vertex_count(), graph->edge_count(), graph->max_degree(),
                     graph->origin().dropped};
    if (summary.parameters.contains(Parameters::common_weight_name)) {
      summary.graph->dropped.weights = Weights::None;
    }
  }
  if (!type.source.empty()) summary.parameters["source"] = std::string(type.source);
  summary.hash = hash_of(chain, type.name, summary.parameters);
  return {std::move(chain), std::move(summary)};
}

bool is_unproved(const Request& request) {
  return request.lag || request.chains.at(request.chain).methods.front().is_declared;
}

std::vector<double> eps_of(const Request& request) {
  return request.eps.empty() ? std::vector{0.25, 0.01} : request.eps;
}

u32 threads_of(const Request& request) {
  const Execution& execution = request.execution;
  if (execution.threads != 0) return execution.threads;
  if (execution.cluster == nullptr) return allowed_threads();
  const double share = std::min(execution.cluster->share_of_cores(),
                                cpu_quota() / execution.cluster->place_on_machine().ranks);
  return std::clamp(static_cast<u32>(share + 1e-6), 1U, allowed_threads());
}

u64 to_steps(double steps) {
  return static_cast<u64>(std::clamp(steps, 1.0, static_cast<double>(max_step_cap)));
}

std::optional<u64> explicit_cap(const Request& request, const ChainSummary& chain) {
  if (!request.max_sweeps) return request.max_steps;
  return to_steps(std::round(*request.max_sweeps * chain.size));
}

PairSet pairs_of(const Shard& shard, u64 pairs) {
  const auto edge = [&](u64 index) {
    return static_cast<u64>(static_cast<__uint128_t>(pairs) * index / shard.count);
  };
  return {edge(shard.index), edge(shard.index + 1)};
}

double alpha_of(const Request& request) {
  return (1 - request.confidence) / (request.lower ? 2 : 1);
}

}  // namespace taumix
