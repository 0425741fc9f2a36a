#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "host/base/numbers.hpp"
#include "host/report/text_parts.hpp"
#include "taumix/output.hpp"

namespace taumix {
namespace {

std::string times_table(const ExactResult& result) {
  if (result.curve.empty()) return {};
  const auto& from = result.request.from;
  std::vector<std::vector<std::string>> rows{
      {from ? "time to mix from " + *from : "exact mixing time", "slowest start"}};
  for (const ExactBound& bound : result.bounds) {
    if (!bound.time) continue;
    rows.push_back({bound.approximate ? fmt::format("  τ({}) ≈ {:.5g} steps (approximate)",
                                                    bound.eps, static_cast<double>(*bound.time))
                                      : fmt::format("  τ({}) = {}", bound.eps,
                                                    steps_and_sweeps(*bound.time, result.chain)),
                    from ? "" : result.states[bound.slowest_start]});
  }
  return rows.size() > 1 ? aligned(rows) : "";
}

/// A short curve whole; else time 0, the last powers of 2, and the end.
std::string curve_table(const ExactResult& result) {
  if (result.curve.empty()) return {};
  constexpr std::size_t shown = 13;
  const u64 last = result.curve.back().time;
  std::vector<std::vector<std::string>> rows{{"t", "d(t)", "dbar(t)"}};
  for (const auto& [time, d, dbar] : result.curve) {
    if (last < shown || time == 0 || time == last ||
        (std::has_single_bit(time) && time > last >> 10)) {
      rows.push_back({grouped(time), fmt::format("{:.6g}", d),
                      dbar ? fmt::format("{:.6g}", *dbar) : "too costly"});
    }
  }
  return aligned(rows);
}

std::string stationary_table(const ExactResult& result) {
  const std::vector<double>& pi = result.stationary;
  if (pi.empty()) return {};
  if (std::ranges::max(pi) - std::ranges::min(pi) < 1e-12 * pi[0]) return "π is uniform.\n";

  constexpr std::size_t shown = 8;
  std::vector<std::size_t> order(pi.size());
  std::ranges::iota(order, 0);
  if (pi.size() > shown)
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t x) { return pi[x]; });
  std::vector<std::vector<std::string>> rows{
      {pi.size() > shown ? "likeliest states" : "state", "π"}};
  for (std::size_t i = 0; i < std::min(shown, pi.size()); ++i) {
    rows.push_back({result.states[order[i]], fmt::format("{:.6g}", pi[order[i]])});
  }
  return aligned(rows);
}

}  // namespace

std::string to_text(const ExactResult& result) {
  return join_paragraphs(
      {chain_lines(result.chain) +
           (result.states.empty() ? "" : counted(result.states.size(), "state") + '\n'),
       times_table(result), curve_table(result), stationary_table(result),
       result.shortfall.empty() ? "" : wrapped(result.shortfall)});
}

}  // namespace taumix
