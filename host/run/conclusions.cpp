// From a record to bounds, or to the reason why there are none.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "host/base/names.hpp"
#include "host/base/numbers.hpp"
#include "host/request/loading.hpp"
#include "host/run/lag_doubts.hpp"
#include "host/run/lower.hpp"
#include "host/run/standing.hpp"
#include "taumix/detail/statistics.hpp"

namespace taumix {
namespace {

constexpr std::string_view not_a_proof = "That does not show that the chain mixes slowly.";

Request with_larger_cap(Request request, u64 cap) {
  constexpr u64 growth = 10;
  u64 round_cap = 1;
  while (round_cap < cap) round_cap *= growth;
  request.max_steps = std::min(round_cap * growth, max_step_cap);
  request.max_sweeps.reset();
  return request;
}

/// What else there is where a certificate fails.
void suggest_alternatives(Result& result) {
  // A file may come from a program with other chains.
  const ChainType* type = result.request.chains.find(result.request.chain);
  if (type == nullptr) return;
  const auto& methods = type->methods;
  const auto suggest = [&](const char* purpose, const auto& change) {
    result.suggestions.push_back({purpose, result.request});
    change(result.suggestions.back().request);
  };
  if (!result.request.method.empty() &&
      std::ranges::count_if(methods, &MethodInfo::is_certificate) > 1) {
    suggest("with the other certificates", [](Request& request) { request.method.clear(); });
  }
  if (!result.request.lower) {
    suggest("for a lower bound", [](Request& request) { request.lower = true; });
  }
  const auto pair = std::ranges::find(methods, MethodKind::Pair, &MethodInfo::kind);
  const auto& far = result.far_pairs;
  if (pair == methods.end() || (far && !far->met)) return;
  suggest("for an estimate from one start, which is no certificate", [&](Request& request) {
    request.method = pair->name;
    request.lag = far ? lag_for(*far) : u64{100} * result.chain.size;
    request.lower = false;
  });
}

void explain_censoring(u64 cap, Result& result) {
  result.shortfall =
      fmt::format("{} of {} had not met at the cap of {}. {}", grouped(result.sample.censored()),
                  counted(result.sample.pairs(), "pair"), counted(cap, "step"), not_a_proof);
  result.suggestions.push_back({"to go further", with_larger_cap(result.request, cap)});
  if (result.scope == Scope::AllStarts && result.sample.curve().empty()) {
    suggest_alternatives(result);
  }
}

void explain_too_few_pairs(double eps, double needed, Result& result) {
  result.shortfall = fmt::format("ε = {} needs at least {} pairs.", eps, rounded(needed));
  if (needed > static_cast<double>(max_pairs)) return;
  Request more = result.request;
  more.pairs = static_cast<u64>(needed);
  result.suggestions.push_back({"with enough pairs", more});
}

void bound_from_above(Result& result) {
  const Sample& sample = result.sample;
  const double alpha = alpha_of(result.request);
  const bool certified = result.scope == Scope::AllStarts;
  bool lacks_answer = false;
  const Bound* most_demanding = nullptr;

  for (Bound& bound : result.bounds) {
    // Which rule applies depends on the number of pairs alone; choosing by the data would cost
    // confidence.
    if (allowed_survivors(sample.pairs(), bound.eps, alpha)) {
      bound.coupling_time = quantile_bound(sample, bound.eps, alpha);
      if (certified) bound.upper = bound.coupling_time;
      if (result.request.lag) bound.lagged = lag_estimate(sample, *result.request.lag, bound.eps);
      lacks_answer |= result.request.lag ? !bound.lagged : !bound.coupling_time;
      continue;
    }
    bound.pairs_needed = pairs_needed(bound.eps, alpha);
    if (certified) bound.upper = extrapolated_bound(sample, bound.eps, alpha);
    if (bound.upper) continue;
    lacks_answer |= sample.curve().empty();
    if (most_demanding == nullptr || bound.eps < most_demanding->eps) most_demanding = &bound;
  }

  if (lacks_answer) {
    explain_censoring(result.max_steps.value_or(0), result);
  } else if (most_demanding != nullptr && (certified || !result.request.eps.empty())) {
    explain_too_few_pairs(most_demanding->eps, pairs_needed(most_demanding->eps, alpha), result);
  }
}

void explain_giving_up(const PilotReport& pilot, Result& result) {
  std::vector<std::string> attempts;
  u64 largest_budget = 0;
  for (const auto& [method, budget] : pilot.attempts) {
    attempts.push_back(fmt::format("{} within {}", method, steps_and_sweeps(budget, result.chain)));
    largest_budget = std::max(largest_budget, budget);
  }
  result.shortfall = fmt::format("The pilot gave up: most runs did not meet under {}. {}",
                                 fmt::join(attempts, ", or under "), not_a_proof);

  Request further = with_larger_cap(result.request, largest_budget);
  further.pairs = std::min<u64>(further.pairs, 100);
  result.suggestions.push_back({"to go further", further});
  if (result.scope == Scope::AllStarts) suggest_alternatives(result);
}

/// Says how the exact value or the lower bound contradicts a sampled upper bound, if it does.
std::string contradiction_in(const Result& result) {
  for (const Bound& bound : result.bounds) {
    const u64 exact = exact_floor(result, bound);
    if (!bound.upper || bound.upper >= std::max(exact, bound.lower.value_or(0))) continue;
    return fmt::format(
        "The runs would bound τ({}) by {}, which is below {}, so no upper bound is given. Either "
        "the method is no certificate, which the command check can show on a small instance, or "
        "this seed is among the {:g}% that the confidence allows for.",
        bound.eps, grouped(*bound.upper),
        bound.upper < exact ? "its exact value" : "its lower bound",
        100 * (1 - result.request.confidence));
  }
  return {};
}

/// One bound that is known to be wrong casts doubt on the others.
void withhold_refuted_bounds(Result& result) {
  std::string reason = contradiction_in(result);
  if (reason.empty()) reason = result.refutation;
  if (reason.empty()) return;
  result.is_refuted = true;
  result.shortfall = reason;
  result.suggestions.clear();
  for (Bound& bound : result.bounds) {
    bound.upper.reset();
    bound.lagged.reset();
    if (result.scope == Scope::Pair) bound.coupling_time.reset();
  }
}

void withhold_refuted_theorems(Result& result) {
  for (Bound& bound : result.bounds) {
    const u64 least = std::max(exact_floor(result, bound), bound.lower.value_or(0));
    std::erase_if(bound.theorems,
                  [&](const ProvedBound& theorem) { return theorem.steps < least; });
  }
}

}  // namespace

Result conclude(Record record) {
  Result result{std::move(record)};
  for (const double eps : eps_of(result.request)) {
    Bound& bound = result.bounds.emplace_back(Bound{.eps = eps});
    if (result.exact_times.contains(eps)) bound.exact = result.exact_times.at(eps);
    if (result.theorems.contains(eps)) bound.theorems = result.theorems.at(eps);
  }
  result.standing = standing_of(result);
  if (result.standing == Standing::Finished && result.lower &&
      !test_lower_runs(*result.lower, result.request, result.lower_curve)) {
    result.standing = Standing::Unfinished;
  }
  if (result.standing != Standing::Finished) {
    result.shortfall = what_is_missing(result);
    return result;
  }

  if (!result.defect.empty()) {
    result.shortfall = cannot_converge(result.defect);
  } else if (!result.obstacle.empty()) {
    result.shortfall = fmt::format("No certificate applies: {}.", result.obstacle);
    suggest_alternatives(result);
  } else if (result.max_steps) {
    bound_from_above(result);
  } else if (result.pilot) {
    explain_giving_up(*result.pilot, result);
  }
  if (result.lower) {
    for (Bound& bound : result.bounds) bound.lower = lower_bound_on(result.lower_curve, bound.eps);
  }
  withhold_doubtful_estimates(result);
  withhold_refuted_bounds(result);
  if (result.chain.is_declared()) withhold_refuted_theorems(result);
  return result;
}

}  // namespace taumix
