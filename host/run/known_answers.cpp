#include "host/run/known_answers.hpp"

#include <fmt/format.h>

#include "host/base/numbers.hpp"
#include "host/exact/solver.hpp"
#include "host/request/loading.hpp"
#include "host/run/lag_doubts.hpp"

namespace taumix {
namespace {

/// What `run` spends on the exact value: well under a second.
constexpr SolverLimits cheap{.states = 1024, .work = 6e8, .dbar_work = 0};

/// An unproved answer is tested for ε down to this, since `report` may be asked for another.
constexpr double smallest_tested_eps = 1e-4;

/// Keeps the points that are about 5% apart. A chain that does not converge has one, at the end of
/// time.
std::vector<ExactDistance> outline_of(const ExactResult& exact) {
  if (!exact.bounds.empty() && exact.bounds.front().at_least == never) return {{never - 1, 1}};
  std::vector<ExactDistance> outline;
  for (const ExactPoint& point : exact.curve) {
    if (outline.empty() || point.time > outline.back().time + outline.back().time / 20) {
      outline.push_back({point.time, point.d});
    }
  }
  return outline;
}

}  // namespace

std::vector<ProvedBound> proved_bounds(const Chain& chain, double eps) {
  std::vector<ProvedBound> bounds;
  for (const Theorem& theorem : chain.theorems ? chain.theorems(eps) : std::vector<Theorem>()) {
    if (const auto steps = whole_steps(chain.states.has_one_state ? 0 : theorem.steps)) {
      bounds.push_back({theorem.name, theorem.formula, *steps});
    }
  }
  std::ranges::stable_sort(bounds, {}, &ProvedBound::steps);
  return bounds;
}

void add_exact_times(const Chain& chain, const std::optional<Starts>& starts, Record& record) {
  std::vector<double> eps = eps_of(record.request);
  std::erase_if(eps, [](double each) { return !is_solvable(each); });
  if (is_unproved(record.request)) eps.push_back(smallest_tested_eps);
  std::optional<State> start;
  if (record.scope == Scope::OneStart && starts) start = starts->from;
  ExactResult exact;
  try {
    solve_exactly(chain, start, eps, threads_of(record.request), cheap, exact);
  } catch (const TooLarge&) {  // NOLINT(bugprone-empty-catch): whatever was found by then stands
  }
  if (is_unproved(record.request)) record.exact_curve = outline_of(exact);
  for (const ExactBound& bound : exact.bounds) {
    if (!exact.stationary.empty() && bound.time && !bound.approximate)
      record.exact_times[bound.eps] = *bound.time;
  }
}

void report_false_theorems(const Record& record, const Observer& observer) {
  for (const Result now = conclude(record); const Bound& bound : now.bounds) {
    // The best come first, and so do the refuted.
    const std::vector<ProvedBound>& all = record.theorems.at(bound.eps);
    for (const ProvedBound& theorem : std::span(all).first(all.size() - bound.theorems.size())) {
      observer.notice(fmt::format(
          "the declared theorem '{}' is left out: it gives τ({}) ≤ {}, which this run refutes",
          theorem.name, bound.eps, grouped(theorem.steps)));
    }
  }
}

}  // namespace taumix
