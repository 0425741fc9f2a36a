// The result on one screen, in paragraphs, with the answer first.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "host/base/names.hpp"
#include "host/base/numbers.hpp"
#include "host/report/text_parts.hpp"
#include "taumix/detail/statistics.hpp"
#include "taumix/output.hpp"

namespace taumix {
namespace {

std::string machine_of(const Performance& performance) {
  std::string machine = counted(performance.threads, "thread");
  if (performance.backend == Backend::Cuda) {
    machine = performance.gpus > 1
                  ? fmt::format("{} GPUs, {}", performance.gpus, performance.device)
                  : performance.device;
  }
  if (performance.ranks > 1)
    machine = fmt::format("{} ranks, the first with {}", performance.ranks, machine);
  return fmt::format("{}, {}", name_of(performance.backend), machine);
}

std::string mixing_line(const Result& result, const Bound& bound) {
  const std::string tau = fmt::format("τ({})", bound.eps);
  if (bound.upper) {
    return fmt::format("  {}{} ≤ {}{}", bound.lower ? grouped(*bound.lower) + " ≤ " : "", tau,
                       steps_and_sweeps(*bound.upper, result.chain),
                       bound.pairs_needed ? " *" : "");
  }
  if (!bound.lower) return fmt::format("  {}: no sampled bound", tau);
  return fmt::format("  {} ≥ {}", tau, steps_and_sweeps(*bound.lower, result.chain));
}

std::string pair_line(const Result& result, const Bound& bound) {
  const std::string name = fmt::format("  {}({})", result.request.lag ? "t" : "T", bound.eps);
  if (bound.pairs_needed)
    return fmt::format("{}: needs {} pairs", name, rounded(*bound.pairs_needed));
  if (const auto& lagged = bound.lagged) {
    return fmt::format("{} ≈ {} ± {} steps, at a distance of {:.3g} ± {:.2g}", name,
                       grouped(lagged->time), rounded(lagged->time_error), lagged->distance,
                       lagged->distance_error);
  }
  if (result.request.lag) return name + ": no estimate";
  if (!bound.coupling_time) return name + ": no sampled bound";
  return fmt::format("{} ≤ {}", name, steps_and_sweeps(*bound.coupling_time, result.chain));
}

std::string bounds_table(const Result& result, std::vector<std::string> headings,
                         std::string (*line)(const Result&, const Bound&)) {
  std::vector<std::vector<std::string>> rows{std::move(headings)};
  for (const Bound& bound : result.bounds) {
    rows.push_back({line(result, bound), bound.exact ? grouped(*bound.exact) : "",
                    bound.theorems.empty() ? "" : grouped(bound.theorems.front().steps)});
  }
  return aligned(rows);
}

std::string with_confidence(std::string_view subject, const Result& result) {
  return fmt::format("{}, {}", subject, taumix::with_confidence(result.request));
}

std::string mixing_table(const Result& result) {
  const bool has_figure = std::ranges::any_of(
      result.bounds, [](const Bound& bound) { return bound.exact || !bound.theorems.empty(); });
  const bool certified = result.scope == Scope::AllStarts;
  const bool has_upper_table = certified && (result.sample.pairs() > 0 || has_figure);
  if (!result.lower && !has_upper_table) return {};
  if (!certified)
    return bounds_table(result, {with_confidence("mixing time", result)}, mixing_line);
  return bounds_table(result,
                      {with_confidence("mixing time", result), "exact", theorem_heading(result)},
                      mixing_line);
}

std::string pair_table(const Result& result) {
  if (result.scope == Scope::AllStarts) return {};
  if (result.scope == Scope::OneStart) {
    return bounds_table(
        result,
        {"estimated time to mix from " + result.start_name, "exact", theorem_heading(result)},
        pair_line);
  }
  return bounds_table(result,
                      {with_confidence("coupling time of this pair", result), "exact τ",
                       theorem_heading(result) + " on τ"},
                      pair_line);
}

std::string lower_note(const Result& result) {
  if (!result.lower) return {};
  return wrapped(fmt::format(
      "The lower bound tests {}, {}.{}", result.lower->statistic,
      result.lower->law.empty() ? "from two starts" : "against its stationary law",
      result.lower_curve.reached_horizon
          ? " The test still succeeded at its last time, so a larger --max-steps may raise it."
          : ""));
}

std::string meeting_states_table(const Result& result) {
  if (result.meeting_states.empty()) return {};
  constexpr std::size_t shown = 10;
  std::vector<MeetingState> states = result.meeting_states;
  std::ranges::stable_sort(states, std::greater(), &MeetingState::count);
  std::vector<std::vector<std::string>> rows{{"met in state", "pairs"}};
  for (std::size_t i = 0; i < std::min(shown, states.size()); ++i) {
    rows.push_back({"  " + states[i].state, grouped(states[i].count)});
  }
  if (states.size() > shown)
    rows.push_back({fmt::format("  and {} more", states.size() - shown), ""});
  return aligned(rows) + "The state in which copies meet is not a sample from π.\n";
}

std::string_view meaning_of_time(const MethodInfo& method, const Result& result) {
  if (method.is_declared && result.scope == Scope::AllStarts) {
    return method.kind == MethodKind::ExtremalPair
               ? "T is the meeting time of the pair of starts that is declared to be the slowest. "
                 "The bound holds if that is true."
               : "T is the time of a process that is declared to be a bounding chain. The bound "
                 "holds if that is true.";
  }
  switch (kind_in_scope(method, result.scope)) {
    case MethodKind::ExtremalPair:
      return "T is the meeting time of the pair of starts that is proved to be the slowest.";
    case MethodKind::BoundingChain:
      return "T is the time of a bounding chain, which encloses the copies from all starts.";
    case MethodKind::DominatingProcess:
      return "T is the time of a dominating process, which stays above the distance of any pair.";
    case MethodKind::StrongStationaryTime:
      return "T is a strong stationary time, the same from every start.";
    case MethodKind::Pair:
      break;
  }
  return caveat_of(result.scope);
}

std::string times_paragraph(const Result& result) {
  if (!result.method || result.sample.pairs() == 0) return {};
  const Summary summary = summarize(result.sample);
  std::vector<std::string> parts;
  if (summary.mean) parts.push_back("mean " + rounded(*summary.mean));
  if (summary.standard_error) parts.back() += " ± " + rounded(*summary.standard_error);
  if (summary.median) parts.push_back("median " + grouped(*summary.median));
  if (summary.longest) parts.push_back("longest " + grouped(*summary.longest));

  const u64 censored = result.sample.censored();
  return fmt::format("coupling time T: {}{}{}\n{}", fmt::join(parts, ", "),
                     parts.empty() ? "" : "; ",
                     censored == 0 ? "none censored"
                                   : fmt::format("{} censored at {}", grouped(censored),
                                                 counted(result.max_steps.value_or(0), "step")),
                     wrapped(meaning_of_time(*result.method, result)));
}

/// It explains why a method with one draw for all states does not meet.
std::string shared_draw_note(const Result& result) {
  const auto remark = std::ranges::find(result.chain.remarks, shared_draw_remark, &Remark::name);
  const bool matters = result.method && result.method->name.ends_with("shared") &&
                       (result.sample.censored() > 0 || result.sample.pairs() == 0);
  return matters && remark != result.chain.remarks.end() ? remark->text + '\n' : "";
}

std::string shortfall_paragraph(const Result& result) {
  if (result.shortfall.empty()) return {};
  std::string text = wrapped(result.shortfall);
  for (const auto& [purpose, request] : result.suggestions) {
    text += fmt::format("\nTry, {}:\n  {}\n", purpose, to_command(request));
  }
  return text;
}

}  // namespace

std::string extrapolation_note(const Result& result) {
  double needed = 0;
  for (const Bound& bound : result.bounds) {
    if (bound.upper) needed = std::max(needed, bound.pairs_needed.value_or(0));
  }
  if (needed == 0) return {};
  return wrapped(fmt::format(
      "* By submultiplicativity, which is rigorous but loose. A direct bound needs {} pairs.",
      rounded(needed)));
}

std::string method_line(const Result& result) {
  if (!result.method || result.sample.pairs() == 0) return {};
  const auto lag = result.request.lag;
  return fmt::format("method {}, {}{} · {} · seed {} · {}, {}\n", result.method->name,
                     scope_phrase(result.scope, result.method->is_declared),
                     lag ? ", with a lag of " + grouped(*lag) : "",
                     counted(result.sample.pairs(), "pair"), result.request.seed,
                     machine_of(result.performance), duration(result.performance.seconds));
}

std::string explanation_of(const Result& result) {
  if (result.standing != Standing::Finished) return shortfall_paragraph(result);
  return join_paragraphs({times_paragraph(result) + lower_note(result),
                          meeting_states_table(result), shared_draw_note(result),
                          shortfall_paragraph(result)});
}

std::string to_text(const Result& result) {
  const bool finished = result.standing == Standing::Finished;
  return join_paragraphs(
      {chain_lines(result.chain) + method_line(result), finished ? pair_table(result) : "",
       finished ? mixing_table(result) + extrapolation_note(result) : "", explanation_of(result)});
}

}  // namespace taumix
