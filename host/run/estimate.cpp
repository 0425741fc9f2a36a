#include "taumix/estimate.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/exact/solver.hpp"
#include "host/input/starts.hpp"
#include "host/output/numbers.hpp"
#include "host/run/answers.hpp"
#include "host/run/lower.hpp"
#include "host/run/pilot.hpp"
#include "host/run/request.hpp"
#include "host/run/sampling.hpp"

namespace taumix {
namespace {

/// What `run` spends on the exact value: well under a second.
constexpr SolverLimits cheap{.states = 1024, .work = 6e8, .dbar_work = 0};

/// A run beyond this many steps' cost for each thread takes minutes.
constexpr double long_run = 5e10;

std::optional<u64> explicit_cap(const Request& request, const Chain& chain) {
  if (!request.max_sweeps) return request.max_steps;
  return to_steps(std::round(*request.max_sweeps * chain.size()));
}

/// The method asked for; else the best that takes the given starts; else every certificate.
std::vector<MethodInfo> wanted_methods(const ChainType& type, const Request& request) {
  const bool has_starts = request.from || request.to || request.lag;
  if (!request.method.empty()) {
    const MethodInfo& method = type.method(request.method);
    if (has_starts && !method.has_starts()) {
      throw InputError(fmt::format(
          "{} covers all starts, so it takes no --from, --to or --lag; choose a pair method",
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
  if (methods.size() > 1) {
    std::erase_if(methods,
                  [&](const MethodInfo& method) { return chain.outlook(method.name).never_meets; });
  }
  return fmt::format("{}", fmt::join(obstacles, "; "));
}

void settle_starts(const Chain& chain, const MethodInfo& method, Result& result) {
  if (!method.has_starts()) return;
  const Request& request = result.request;
  if (request.lag) {
    const State start =
        request.from ? read_state(chain, "--from", *request.from) : chain.default_start();
    result.starts = {start, start};
    result.scope = Scope::OneStart;
    return;
  }
  result.starts = read_starts(chain, request.from, request.to);
  const bool proved_slowest =
      method.kind == MethodKind::ExtremalPair && result.starts == read_starts(chain);
  if (!proved_slowest) result.scope = Scope::Pair;
}

void warn_if_long(const Chain& chain, const PilotReport& pilot, const Observer& observer,
                  const Result& result) {
  if (!pilot.times || !observer.notice || result.performance.backend != Backend::Cpu) return;
  const double steps = pilot.times->mean * static_cast<double>(result.request.pairs);
  if (steps * chain.outlook(pilot.method.name).step_cost > long_run * result.performance.threads) {
    observer.notice(fmt::format(
        "these {} need about {:.0e} steps, which takes minutes or more; fewer --pairs are quicker",
        counted(result.request.pairs, "pair"), steps));
  }
}

/// Returns the pilot's times, if it has any.
std::optional<PilotTimes> run_best(const Chain& chain, const std::vector<MethodInfo>& methods,
                                   const Observer& observer, Result& result) {
  const auto cap = explicit_cap(result.request, chain);
  PilotReport pilot{methods.front(), {}, {}};
  if (!cap || methods.size() > 1) {
    const Outlook outlook = chain.outlook(methods.front().name);
    if (!cap && observer.notice && outlook.meets_within * outlook.step_cost > long_run / 8) {
      observer.notice(
          fmt::format("one pair may need {:.0e} steps, so even the pilot can take minutes; "
                      "--max-steps sets a limit",
                      outlook.meets_within));
    }
    pilot =
        run_pilot(chain, methods, result.starts.value_or(Starts{}), cap, result.request, observer);
  }
  if (!cap && !pilot.times) {
    explain_giving_up(methods, pilot.budgets, result);
    return std::nullopt;
  }
  warn_if_long(chain, pilot, observer, result);

  const u64 max_steps = cap ? *cap : pilot.times.value_or(PilotTimes{}).cap();
  result.method = pilot.method;
  result.max_steps = max_steps;
  take_sample(chain, pilot.method, max_steps,
              pilot.times ? pilot.times->mean : static_cast<double>(max_steps), observer, result);
  draw_conclusions(result);
  return pilot.times;
}

/// Fixed before any of the lower bound's runs, and never by the sampled upper bound.
u64 lower_horizon(const Chain& chain, const std::optional<PilotTimes>& pilot,
                  const Result& result) {
  if (const auto cap = explicit_cap(result.request, chain)) return *cap;
  if (pilot && result.scope == Scope::AllStarts) return 4 * pilot->longest;
  // Nothing says when to stop, so the runs get a few seconds' work, or a few sweeps.
  const double step_cost =
      chain.outlook(chain_type(result.request.chain).methods.back().name).step_cost;
  return to_steps(
      std::max(2e9 / step_cost / static_cast<double>(result.request.pairs), 4.0 * chain.size()));
}

void add_exact_times(const Chain& chain, Result& result) {
  std::vector<double> eps = eps_of(result.request);
  std::erase_if(eps, [](double each) { return !is_solvable(each); });
  std::optional<State> start;
  if (result.scope == Scope::OneStart && result.starts) start = result.starts->from;
  ExactResult exact;
  try {
    solve_exactly(chain, start, eps, threads_of(result.request), cheap, exact);
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): whatever was found by then stands
  }
  if (exact.stationary.empty()) return;
  for (Bound& bound : result.bounds) {
    const auto found = std::ranges::find(exact.bounds, bound.eps, &ExactBound::eps);
    if (found != exact.bounds.end() && !found->approximate) bound.exact = found->time;
  }
}

}  // namespace

Result estimate(const Request& request, const Observer& observer) {
  std::vector<MethodInfo> methods = wanted_methods(chain_type(request.chain), request);
  const auto [chain, summary] = load_chain(request);
  if (request.meeting_states && chain->matrix() == nullptr) {
    throw InputError("--meeting-states is for matrix and graph-walk");
  }

  const std::string obstacles = drop_inapplicable(*chain, methods);
  if (methods.empty() && !request.method.empty()) throw InputError(obstacles);

  Result result;
  result.request = request;
  result.chain = summary;
  result.bounds = proved_bounds(*chain, request);
  if (methods.size() == 1) {
    result.method = methods.front();
    settle_starts(*chain, methods.front(), result);
  }
  result.performance = choose_backend(request, observer);

  if (const std::string defect = chain->defect(); !defect.empty()) {
    result.shortfall = cannot_converge(defect);
    return result;
  }
  std::optional<PilotTimes> pilot;
  if (methods.empty()) {
    result.shortfall = fmt::format("No certificate applies: {}.", obstacles);
    suggest_alternatives(result);
  } else {
    pilot = run_best(*chain, methods, observer, result);
  }
  if (request.lower)
    bound_from_below(*chain, lower_horizon(*chain, pilot, result), observer, result);
  if (request.exact_if_cheap) add_exact_times(*chain, result);
  return result;
}

}  // namespace taumix
