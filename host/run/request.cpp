#include "host/run/request.hpp"

#include <fmt/format.h>

#include "host/input/text.hpp"

namespace taumix {
namespace {

/// Goes through the option parsers, so that a caller gets the messages that a user would.
void check_ranges(const Request& request) {
  for (const double eps : request.eps) parse_real("--eps", fmt::to_string(eps), 0, 1);
  parse_real("--confidence", fmt::to_string(request.confidence), 0, 1);
  parse_integer("--pairs", fmt::to_string(request.pairs), 1, max_pairs);
  parse_integer("--max-steps", fmt::to_string(request.max_steps.value_or(1)), 1, max_step_cap);
  parse_real("--max-sweeps", fmt::to_string(request.max_sweeps.value_or(1)), 0,
             static_cast<double>(max_step_cap));
  parse_integer("--lag", fmt::to_string(request.lag.value_or(1)), 1, max_step_cap);
  parse_integer("--threads", fmt::to_string(request.execution.threads), 0, max_threads);
  if (request.max_steps && request.max_sweeps) {
    throw InputError("give --max-steps or --max-sweeps, not both");
  }
  if (request.lag && request.to)
    throw InputError("with --lag both copies start at --from, so there is no --to");
}

}  // namespace

LoadedChain load_chain(const Request& request) {
  check_ranges(request);
  const ChainType& type = chain_type(request.chain);
  Parameters parameters(type.options, request.options, request.graph);
  auto chain = type.create(parameters);

  ChainSummary summary{chain->title(),      chain->size(), chain->has_sweeps(),
                       parameters.values(), std::nullopt,  chain->remarks()};
  if (const Graph* graph = chain->graph()) {
    summary.graph = {graph->vertex_count(), graph->edge_count(), graph->max_degree(),
                     graph->dropped()};
  }
  return {std::move(chain), std::move(summary)};
}

std::vector<double> eps_of(const Request& request) {
  return request.eps.empty() ? std::vector{0.25, 0.01} : request.eps;
}

u32 threads_of(const Request& request) {
  return request.execution.threads != 0 ? request.execution.threads : allowed_threads();
}

double alpha_of(const Request& request) {
  return (1 - request.confidence) / (request.lower ? 2 : 1);
}

}  // namespace taumix
