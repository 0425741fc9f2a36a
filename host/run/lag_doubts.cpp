#include "host/run/lag_doubts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/base/numbers.hpp"
#include "host/request/loading.hpp"
#include "taumix/exact.hpp"

namespace taumix {
namespace {

/// The next number above that has one significant digit.
u64 round_up(double steps) {
  const double unit = std::pow(10, std::floor(std::log10(std::max(steps, 1.0))));
  return to_steps(std::ceil(steps / unit) * unit);
}

void suggest_lag(u64 lag, Result& result) {
  Request longer = result.request;
  longer.lag = lag;
  result.suggestions.push_back({"with a longer lag", longer});
}

void suggest_lower_bound(Result& result) {
  if (result.request.lower) return;
  Request lower = result.request;
  lower.lag.reset();
  lower.from.reset();
  lower.method.clear();
  lower.lower = true;
  result.suggestions.push_back({"for a lower bound", lower});
}

/// Says what contradicts that ε's estimate; empty if nothing does.
std::string contradiction_of(const LagEstimate& estimate, const Bound& bound,
                             const Result& result) {
  const u64 floor = exact_floor(result, bound);
  if (floor == never) return "the chain does not converge";
  if (estimate.latest() < static_cast<double>(floor)) {
    return fmt::format("the exact t({}) is {}{}", bound.eps, bound.exact ? "" : "at least ",
                       grouped(floor));
  }
  // A slower start is no contradiction if the far pairs have seen it, and it was over by the end.
  const u64 lower = bound.lower.value_or(0);
  const bool is_unseen =
      !result.far_pairs || lower > result.far_pairs->longest || result.lower_curve.reached_horizon;
  if (bound.exact || !is_unseen || estimate.latest() >= static_cast<double>(lower)) return {};
  return fmt::format("the lower bound on τ({}) is {}", bound.eps, grouped(lower));
}

/// Says why no ε has an estimate, and suggests what to try; empty if there is no such reason.
std::string general_doubt(Result& result) {
  const u64 lag = result.request.lag.value_or(0);
  const auto& far = result.far_pairs;
  // Where no far pair could be run, the exact value serves in their place.
  const bool has_run = far && (far->met || far->limit > 0);
  if (std::string doubt = has_run ? doubt_from(*far, lag) : ""; has_run && !doubt.empty()) {
    if (far->met) suggest_lag(lag_for(*far), result);
    if (!far->met) suggest_lower_bound(result);
    return doubt;
  }
  for (const Bound& bound : result.bounds) {
    if (!bound.lagged) continue;
    if (!has_run && !bound.exact) {
      if (far) return doubt_from(*far, lag);
      result.suggestions.push_back({"with this file as --out, to add them", result.request});
      return "No pairs from far-apart starts have been run to test the estimate.";
    }
    const std::string contradiction = contradiction_of(*bound.lagged, bound, result);
    if (contradiction.empty()) continue;
    result.is_refuted = true;
    suggest_lower_bound(result);
    return fmt::format("The runs have missed a slow part of the chain, since {}.", contradiction);
  }
  return {};
}

bool rests_on_few_runs(const Bound& bound) {
  constexpr double allowed_errors = 5;
  return bound.lagged &&
         static_cast<double>(bound.lagged->time - bound.lagged->time_without_longest) >
             allowed_errors * bound.lagged->time_error + 1;
}

}  // namespace

std::string doubt_from(const FarPairs& far, u64 lag) {
  if (!far.met && far.limit == 0) return "No second start was found to test the estimate against.";
  if (!far.met) {
    return fmt::format(
        "Pairs from far-apart starts did not all meet within {}, so the chain may have a well "
        "that the lagged runs never leave.",
        counted(far.limit, "step"));
  }
  if (lag >= far.upper_quartile) return {};
  return fmt::format(
      "The lag is too short: a quarter of the pairs from far-apart starts need {} or more to meet.",
      counted(far.upper_quartile, "step"));
}

u64 lag_for(const FarPairs& far) { return round_up(2 * static_cast<double>(far.upper_quartile)); }

u64 exact_floor(const Result& result, const Bound& bound) {
  u64 floor = bound.exact.value_or(0);
  for (const auto& [time, distance] : result.exact_curve) {
    if (!bound.exact && distance > bound.eps * (1 + 1e-9) + 1e-12) floor = time + 1;
  }
  return floor;
}

void withhold_doubtful_estimates(Result& result) {
  const auto has_estimate = [](const Bound& bound) { return bound.lagged.has_value(); };
  if (std::ranges::none_of(result.bounds, has_estimate)) return;
  const std::vector<Suggestion> earlier = std::exchange(result.suggestions, {});
  if (const std::string doubt = general_doubt(result); !doubt.empty()) {
    result.shortfall = doubt + " So there is no estimate.";
    for (Bound& bound : result.bounds) bound.lagged.reset();
    return;
  }

  result.suggestions = earlier;
  const auto first = std::ranges::find_if(result.bounds, rests_on_few_runs);
  if (first == result.bounds.end()) return;
  result.shortfall =
      fmt::format("The three longest runs decide t({}), so it has no estimate.", first->eps);
  for (Bound& bound : result.bounds) {
    if (rests_on_few_runs(bound)) bound.lagged.reset();
  }
  Request more = result.request;
  more.pairs = std::min(10 * more.pairs, max_pairs);
  more.lag = std::max(more.lag.value_or(0),
                      round_up(static_cast<double>(result.sample.curve().back().time)));
  result.suggestions = {{"with more pairs, and a lag as long as those runs", more}};
}

}  // namespace taumix
