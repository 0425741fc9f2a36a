#include <fmt/format.h>

#include "host/output/json_parts.hpp"
#include "host/output/names.hpp"
#include "host/output/numbers.hpp"
#include "host/output/text_parts.hpp"
#include "taumix/output.hpp"

namespace taumix {
namespace {

std::string marginals_paragraph(const CheckResult& result) {
  if (!result.method.has_starts()) {
    return fmt::format("A {} has no two copies, so no marginals and no contraction.\n",
                       name_of(result.method.kind));
  }
  const auto& fault = result.witness;
  if (!fault) return "marginals: both are the chain's, from every pair of states\n";
  return fmt::format(
      "marginals: WRONG, so this is not a coupling\n  from X = {} and Y = {},\n  {} goes to {} "
      "with probability {:.6g}, but the chain does with {:.6g}\n",
      fault->pair.x, fault->pair.y, fault->in_first_copy ? "X" : "Y", fault->next,
      fault->under_coupling, fault->under_chain);
}

std::string contraction_paragraph(const CheckResult& result) {
  if (result.is_disconnected())
    return "The graph of moves is disconnected, so there is no bound.\n";
  if (!result.contraction) return {};
  const auto& [beta, pair, diameter] = *result.contraction;
  std::string text =
      fmt::format("contraction: β = {:.9g}, {}; diameter {}\n", beta,
                  result.metric == Metric::Moves ? "in moves, over adjacent pairs"
                                                 : "in the Hamming distance, over all pairs",
                  diameter);
  if (pair) text += fmt::format("  attained at X = {} and Y = {}\n", pair->x, pair->y);
  for (const auto& [eps, steps] : result.bounds) {
    if (!steps) return text + "  β is not below 1, so path coupling gives no bound\n";
    text += fmt::format("  τ({}) ≤ {}, by path coupling\n", eps, counted(*steps, "step"));
  }
  return text;
}

std::string domination_paragraph(const CheckResult& result) {
  if (!result.domination) return {};
  const auto& [survival, dbar, failure] = *result.domination;
  if (failure) {
    return fmt::format(
        "certificate: WRONG; at t = {}, P[T > t] = {:.6g} is below dbar(t) = {:.6g}\n", *failure,
        survival[*failure], dbar[*failure]);
  }
  return fmt::format("certificate: P[T > t] ≥ dbar(t) for every t up to {}, where dbar is {:.2g}\n",
                     grouped(dbar.size() - 1), dbar.back());
}

Json pair_json(const NamedPair& pair) { return {{"x", pair.x}, {"y", pair.y}}; }

Json witness_json(const std::optional<MarginalFault>& fault) {
  if (!fault) return {};
  return {{"pair", pair_json(fault->pair)},
          {"copy", fault->in_first_copy ? "x" : "y"},
          {"next", fault->next},
          {"under_coupling", fault->under_coupling},
          {"under_chain", fault->under_chain}};
}

Json domination_json(const std::optional<Domination>& domination) {
  if (!domination) return {};
  return {{"holds", !domination->first_failure},
          {"first_failure", or_null(domination->first_failure)},
          {"survival", domination->survival},
          {"dbar", domination->dbar}};
}

}  // namespace

std::string to_text(const CheckResult& result) {
  return join_paragraphs(
      {chain_lines(result.chain) +
           fmt::format("method {} · {}\n", result.method.name, counted(result.states, "state")),
       marginals_paragraph(result), contraction_paragraph(result), domination_paragraph(result)});
}

std::string to_json(const CheckResult& result) {
  const auto& contraction = result.contraction;
  Json bounds = Json::array();
  for (const auto& [eps, steps] : result.bounds)
    bounds.push_back({{"eps", eps}, {"path_coupling", or_null(steps)}});
  return to_document(
      "check", result.request, result.chain,
      {{"method", result.method.name},
       {"states", result.states},
       {"passed", result.passed()},
       {"marginals", result.method.has_starts() ? Json(!result.witness) : Json()},
       {"witness", witness_json(result.witness)},
       {"metric", name_of(result.metric)},
       {"disconnected", result.is_disconnected()},
       {"beta", contraction ? Json(contraction->beta) : Json()},
       {"pair", contraction && contraction->pair ? pair_json(*contraction->pair) : Json()},
       {"diameter", contraction ? Json(contraction->diameter) : Json()},
       {"bounds", bounds},
       {"certificate", domination_json(result.domination)}});
}

}  // namespace taumix
