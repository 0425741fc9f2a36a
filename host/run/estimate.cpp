#include "taumix/estimate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/input/starts.hpp"
#include "host/input/text.hpp"
#include "host/run/answers.hpp"
#include "host/run/pilot.hpp"
#include "host/run/sampling.hpp"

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
  parse_integer("--threads", fmt::to_string(request.execution.threads), 0, max_threads);
  if (request.max_steps && request.max_sweeps) {
    throw InputError("give --max-steps or --max-sweeps, not both");
  }
}

std::optional<u64> explicit_cap(const Request& request, const Chain& chain) {
  if (!request.max_sweeps) return request.max_steps;
  const double steps = std::round(*request.max_sweeps * chain.size());
  return static_cast<u64>(std::clamp(steps, 1.0, static_cast<double>(max_step_cap)));
}

ChainSummary summarize(const Chain& chain, const Parameters& parameters) {
  ChainSummary summary{chain.title(), chain.size(), parameters.values(), std::nullopt};
  if (const Graph* graph = chain.graph()) {
    summary.graph = {graph->vertex_count(), graph->edge_count(), graph->max_degree(),
                     graph->dropped()};
  }
  return summary;
}

/// The method asked for; else the best that takes the given starts; else every certificate.
std::vector<MethodInfo> wanted_methods(const ChainType& type, const Request& request) {
  const bool has_starts = request.from || request.to;
  if (!request.method.empty()) {
    const MethodInfo& method = type.method(request.method);
    if (has_starts && !method.has_starts()) {
      throw InputError(
          fmt::format("{} covers all starts, so it takes no --from or --to; choose a pair method",
                      method.name));
    }
    return {method};
  }
  if (has_starts) return {*std::ranges::find_if(type.methods, &MethodInfo::has_starts)};
  std::vector<MethodInfo> certificates;
  std::ranges::copy_if(type.methods, std::back_inserter(certificates), &MethodInfo::is_certificate);
  return certificates;
}

/// Removes the methods that do not apply, and returns why.
std::string drop_inapplicable(const Chain& chain, std::vector<MethodInfo>& methods) {
  std::vector<std::string> obstacles;
  std::erase_if(methods, [&](const MethodInfo& method) {
    const std::string obstacle = chain.obstacle(method.name);
    if (!obstacle.empty()) obstacles.push_back(obstacle);
    return !obstacle.empty();
  });
  return fmt::format("{}", fmt::join(obstacles, "; "));
}

void settle_starts(const Chain& chain, const MethodInfo& method, Result& result) {
  if (!method.has_starts()) return;
  result.starts = read_starts(chain, result.request.from, result.request.to);
  const bool proved_slowest =
      method.kind == MethodKind::ExtremalPair && result.starts == read_starts(chain);
  if (!proved_slowest) result.scope = Scope::Pair;
}

void run_best(const Chain& chain, const std::vector<MethodInfo>& methods, const Observer& observer,
              Result& result) {
  const auto cap = explicit_cap(result.request, chain);
  PilotChoice choice{methods.front(), cap.value_or(0), static_cast<double>(cap.value_or(0))};
  if (!cap || methods.size() > 1) {
    const PilotReport pilot =
        run_pilot(chain, methods, result.starts.value_or(Starts{}), cap, result.request, observer);
    if (!pilot.choice && !cap) {
      explain_giving_up(methods, pilot.budgets, result);
      return;
    }
    choice = pilot.choice.value_or(choice);
  }
  const u64 max_steps = cap.value_or(choice.max_steps);
  result.method = choice.method;
  result.max_steps = max_steps;
  take_sample(chain, choice.method, max_steps, choice.mean_steps, observer, result);
  draw_conclusions(result);
}

}  // namespace

Result estimate(const Request& request, const Observer& observer) {
  check_ranges(request);
  const ChainType& type = chain_type(request.chain);
  std::vector<MethodInfo> methods = wanted_methods(type, request);
  Parameters parameters(type.options, request.options, request.graph);
  const auto chain = type.create(parameters);

  const std::string obstacles = drop_inapplicable(*chain, methods);
  if (methods.empty() && !request.method.empty()) throw InputError(obstacles);

  Result result;
  result.request = request;
  result.chain = summarize(*chain, parameters);
  result.bounds = proved_bounds(*chain, request);
  if (methods.size() == 1) {
    result.method = methods.front();
    settle_starts(*chain, methods.front(), result);
  }
  result.performance = choose_backend(request, observer);

  if (const std::string defect = chain->defect(); !defect.empty()) {
    result.shortfall = fmt::format("The chain cannot converge: {}.", defect);
  } else if (methods.empty()) {
    result.shortfall = fmt::format("No certificate applies: {}.", obstacles);
    suggest_pair_method(result);
  } else {
    run_best(*chain, methods, observer, result);
  }
  return result;
}

}  // namespace taumix
