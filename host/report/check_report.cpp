#include <fmt/format.h>

#include "host/base/names.hpp"
#include "host/base/numbers.hpp"
#include "host/report/text_parts.hpp"
#include "taumix/output.hpp"

namespace taumix {
namespace {

std::string marginals_paragraph(const MethodCheck& result) {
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

std::string contraction_paragraph(const MethodCheck& result, Metric metric) {
  if (result.is_disconnected())
    return "The graph of moves is disconnected, so there is no bound.\n";
  if (!result.contraction) return {};
  const auto& [beta, pair, diameter] = *result.contraction;
  std::string text =
      fmt::format("contraction: β = {:.9g}, {}; diameter {}\n", beta,
                  metric == Metric::Moves ? "in moves, over adjacent pairs"
                                          : "in the Hamming distance, over all pairs",
                  diameter);
  if (pair) text += fmt::format("  attained at X = {} and Y = {}\n", pair->x, pair->y);
  for (const auto& [eps, steps] : result.bounds) {
    if (!steps) return text + "  β is not below 1, so path coupling gives no bound\n";
    text += fmt::format("  τ({}) ≤ {}, by path coupling\n", eps, counted(*steps, "step"));
  }
  return text;
}

std::string domination_paragraph(const MethodCheck& result) {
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

}  // namespace

std::string to_text(const CheckResult& result) {
  std::vector<std::string> paragraphs;
  for (const MethodCheck& checked : result.methods) {
    paragraphs.push_back(
        (paragraphs.empty() ? chain_lines(result.chain) : "") +
        fmt::format("method {} · {}\n", checked.method.name, counted(result.states, "state")));
    if (!checked.omission.empty()) {
      paragraphs.push_back(wrapped("not checked: " + checked.omission));
      continue;
    }
    paragraphs.insert(paragraphs.end(),
                      {marginals_paragraph(checked), contraction_paragraph(checked, result.metric),
                       domination_paragraph(checked)});
  }
  return join_paragraphs(paragraphs);
}

}  // namespace taumix
