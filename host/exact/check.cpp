#include "taumix/check.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "host/chains/explorer.hpp"
#include "host/chains/starts.hpp"
#include "host/exact/powers.hpp"
#include "host/request/loading.hpp"
#include "taumix/detail/statistics.hpp"

namespace taumix {
namespace {

/// Sums of a few hundred probabilities are good to this relative error.
constexpr double rounding = 1e-12;
constexpr u32 most_survival_steps = 2000;

/// The distance between every two states; `unreachable` where the metric has none.
using Distances = std::vector<std::vector<u32>>;

Distances distances_in(Metric metric, const Chain& chain, const EnumeratedChain& enumerated) {
  const std::vector<State>& states = enumerated.states;
  const Transitions& transitions = enumerated.transitions;
  Distances distances(states.size());
  if (metric == Metric::Hamming) {
    for (std::size_t x = 0; x < states.size(); ++x) {
      for (const State& y : states)
        distances[x].push_back(differences(states[x], y) / chain.states.places_per_move);
    }
    return distances;
  }

  std::vector<std::vector<Entry>> either_way(states.size());
  for (u32 x = 0; x < transitions.size(); ++x) {
    for (const Entry& entry : transitions.row(x)) {
      either_way[x].push_back(entry);
      either_way[entry.column].push_back({x, entry.probability});
    }
  }
  Transitions moves;
  for (auto& row : either_way) moves.add_row(std::move(row));
  for (u32 x = 0; x < moves.size(); ++x) distances[x] = distances_from(moves, x);
  return distances;
}

/// Runs a coupling from every pair of states. Pair (x, y) has the number x·n + y.
class PairChecker {
 public:
  PairChecker(const Chain& chain, const MethodInfo& method, const EnumeratedChain& enumerated,
              double work)
      : chain_(chain),
        enumerated_(enumerated),
        n_(enumerated.transitions.size()),
        explorer_(chain.recipes.at(method.name).build(host_),
                  {enumerated.states[0], enumerated.states[0]}, work) {
    explorer_.require_work_for(static_cast<double>(n_) * n_);
    for (const State& x : enumerated.states) {
      for (const State& y : enumerated.states) explorer_.add({x, y});
    }
  }

  /// Copies that have met move together by definition, so only distinct states are paired.
  void run(const Distances& distances, Metric metric, MethodCheck& result) {
    Contraction contraction;
    for (u32 x = 0; x < n_; ++x) {
      for (u32 y = 0; y < n_; ++y) {
        if (x == y) continue;
        const std::vector<Entry> joint = explorer_.successors(x * n_ + y);
        result.witness = marginal_fault(x, y, joint);
        if (result.witness) return;
        contraction.diameter = std::max(contraction.diameter, distances[x][y]);
        if (metric == Metric::Moves && distances[x][y] != 1) continue;

        double expected = 0;
        for (const auto& [pair, p] : joint) expected += p * distances[pair / n_][pair % n_];
        if (!contraction.pair || expected / distances[x][y] > contraction.beta * (1 + rounding)) {
          contraction.beta = expected / distances[x][y];
          contraction.pair = {name(x), name(y)};
        }
      }
      explorer_.require_work_to_finish((x + 1.0) / n_);
    }
    if (contraction.diameter != unreachable) result.contraction = contraction;
  }

 private:
  std::string name(u32 x) const { return state_name(chain_.states, enumerated_.states[x]); }

  std::optional<MarginalFault> marginal_fault(u32 x, u32 y, const std::vector<Entry>& joint) const {
    for (const bool first : {true, false}) {
      // For each next state, its probability under the coupling and under the chain.
      std::map<u32, std::pair<double, double>> laws;
      for (const auto& [pair, p] : joint) {
        const u32 own = first ? pair / n_ : pair % n_;
        laws[pair < n_ * n_ ? own : n_].first += p;
      }
      for (const auto& [next, p] : enumerated_.transitions.row(first ? x : y))
        laws[next].second = p;
      for (const auto& [next, both] : laws) {
        if (std::abs(both.first - both.second) <= rounding * both.second) continue;
        return MarginalFault{{name(x), name(y)},
                             first,
                             next < n_ ? name(next) : "no valid state",
                             both.first,
                             both.second};
      }
    }
    return std::nullopt;
  }

  const Chain& chain_;
  const EnumeratedChain& enumerated_;
  u32 n_;
  Memory host_;
  Explorer explorer_;
};

/// Under the model itself each copy may go anywhere with a chance of `step_rounding`.
std::optional<u64> path_coupling_bound(const Contraction& contraction, double step_rounding,
                                       double eps) {
  if (contraction.diameter == 0) return 0;
  const double beta =
      contraction.beta * (1 + 2 * rounding) + 2 * step_rounding * contraction.diameter;
  if (beta == 0) return 1;
  if (beta >= 1) return std::nullopt;
  return whole_steps((std::log(eps) - std::log(contraction.diameter)) / std::log(beta));
}

/// Until it is negligible, or as far as is affordable.
std::vector<double> dbar_curve(const Chain& chain, const Transitions& transitions, u32 threads,
                               double work) {
  Powers powers(transitions, threads, HUGE_VAL);
  Dense power = powers.identity();
  Dense spare = power;
  std::vector<double> curve;
  for (double allowance = work / 2; curve.size() <= most_survival_steps;
       powers.step_all(power, spare)) {
    allowance -= powers.step_all_cost();
    const auto dbar = powers.diameter(power, power[0], chain.states.is_transitive, allowance);
    if (!dbar) break;
    curve.push_back(*dbar);
    if (*dbar < 1e-9) break;
  }
  return curve;
}

Domination check_domination(const Chain& chain, const MethodInfo& method,
                            const Transitions& transitions, u32 threads, double work) {
  Domination domination;
  domination.dbar = dbar_curve(chain, transitions, threads, work);
  Memory host;
  domination.survival = exact_survival(
      chain.program(method.name, method.has_starts() ? chain.states.default_starts() : Starts{},
                    host),
      static_cast<u32>(domination.dbar.size() - 1), work);
  for (u64 t = 0; t < domination.dbar.size() && !domination.first_failure; ++t) {
    if (domination.survival[t] < domination.dbar[t] - rounding) domination.first_failure = t;
  }
  return domination;
}

MethodCheck check_method(const Chain& chain, const MethodInfo& method,
                         const EnumeratedChain& enumerated, const Request& request, Metric metric,
                         double work) {
  MethodCheck result;
  result.method = method;
  result.omission = chain.outlook(method.name).obstacle;
  if (!result.omission.empty()) return result;
  try {
    if (method.has_starts()) {
      PairChecker(chain, method, enumerated, work)
          .run(distances_in(metric, chain, enumerated), metric, result);
    }
    if (method.is_certificate()) {
      result.domination =
          check_domination(chain, method, enumerated.transitions, threads_of(request), work);
    }
  } catch (const TooLarge& error) {
    if (!result.witness) return {method, error.what(), true, {}, {}, {}, {}};
  }
  for (const double eps : eps_of(request)) {
    result.bounds.push_back({eps, result.contraction ? path_coupling_bound(*result.contraction,
                                                                           enumerated.rounding, eps)
                                                     : std::nullopt});
  }
  return result;
}

}  // namespace

CheckResult check(const Chain& chain, std::span<const MethodInfo> methods, const Request& request,
                  Metric metric, const CheckLimits& limits) {
  const EnumeratedChain enumerated = enumerate_chain(chain, limits.states, limits.work);
  CheckResult result;
  result.metric = metric;
  result.states = enumerated.transitions.size();
  for (const MethodInfo& method : methods) {
    result.methods.push_back(check_method(chain, method, enumerated, request, metric, limits.work));
  }

  const MethodCheck& leading = *std::ranges::min_element(
      result.methods, {},
      [](const MethodCheck& each) { return std::pair(!each.omission.empty(), each.passed()); });
  if (leading.is_out_of_reach) throw TooLarge(leading.omission);
  if (!leading.omission.empty()) throw InputError(leading.omission);
  static_cast<MethodCheck&>(result) = leading;
  return result;
}

CheckResult check(const Request& request, Metric metric) {
  const ChainType& type = request.chains.at(request.chain);
  const auto methods =
      request.method.empty() ? std::span(type.methods) : std::span(&type.method(request.method), 1);
  const LoadedChain loaded = load_chain(request, Use::Enumeration);
  CheckResult result = check(loaded.chain, methods, request, metric);
  result.request = request;
  result.chain = loaded.summary;
  return result;
}

}  // namespace taumix
