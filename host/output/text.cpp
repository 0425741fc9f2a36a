// The result on one screen, in paragraphs, with the answer first.
#include <fmt/format.h>

#include <algorithm>

#include "host/input/text.hpp"
#include "host/output/names.hpp"
#include "host/output/numbers.hpp"
#include "taumix/output.hpp"
#include "taumix/statistics.hpp"

namespace taumix {
namespace {

constexpr std::size_t page_width = 96;

std::size_t columns(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

std::string wrapped(std::string_view paragraph) {
  Fields words;
  split_at_spaces(paragraph, words);
  std::string text;
  std::size_t used = 0;
  for (const std::string_view word : words) {
    const bool fits = used + 1 + columns(word) <= page_width;
    if (used > 0) text += fits ? ' ' : '\n';
    used = columns(word) + (used > 0 && fits ? used + 1 : 0);
    text += word;
  }
  return text + '\n';
}

std::string dropped_line(const Dropped& dropped) {
  std::vector<std::string> parts;
  if (dropped.repeats > 0) parts.push_back(counted(dropped.repeats, "repeated edge"));
  if (dropped.loops > 0) parts.push_back(counted(dropped.loops, "loop"));
  if (dropped.unequal_weights) parts.emplace_back("the edges' weights");
  return parts.empty() ? "" : fmt::format("dropped from the file: {}\n", fmt::join(parts, ", "));
}

std::string heading(const Result& result) {
  std::string text = result.chain.title + '\n';
  if (result.chain.graph) text += dropped_line(result.chain.graph->dropped);
  if (!result.method || result.sample.pairs() == 0) return text;

  const Performance& performance = result.performance;
  return text + fmt::format("method {}, {} · {} · seed {} · {}, {}, {}\n", result.method->name,
                            result.scope == Scope::AllStarts ? "which covers all starts"
                                                             : "from one pair of starts",
                            counted(result.sample.pairs(), "pair"), result.request.seed,
                            name_of(performance.backend),
                            performance.backend == Backend::Cpu
                                ? counted(performance.threads, "thread")
                                : performance.device,
                            duration(performance.seconds));
}

std::string bound_line(const Result& result, const Bound& bound) {
  const bool certified = result.scope == Scope::AllStarts;
  const std::string name = fmt::format("{}({})", certified ? "τ" : "T", bound.eps);
  if (const auto steps = certified ? bound.upper : bound.coupling_time) {
    return fmt::format("  {} ≤ {} ({} sweeps){}", name, counted(*steps, "step"),
                       rounded(static_cast<double>(*steps) / result.chain.size),
                       bound.pairs_needed ? " *" : "");
  }
  if (bound.pairs_needed && !certified) {
    return fmt::format("  {}: needs {} pairs", name, rounded(*bound.pairs_needed));
  }
  return fmt::format("  {}: no sampled bound", name);
}

std::string bounds_table(const Result& result) {
  const bool certified = result.scope == Scope::AllStarts;
  const bool has_theorem =
      std::ranges::any_of(result.bounds, [](const Bound& b) { return !b.theorems.empty(); });
  if (result.sample.pairs() == 0 && !has_theorem) return {};

  std::vector<std::string> lines{fmt::format(
      "{}, with {:.15g}% confidence", certified ? "mixing time" : "coupling time of this pair",
      100 * result.request.confidence)};
  for (const Bound& bound : result.bounds) lines.push_back(bound_line(result, bound));
  if (has_theorem) {
    const std::size_t width = columns(std::ranges::max(lines, {}, columns)) + 6;
    const auto append = [&](std::string& line, const std::string& cell) {
      line += std::string(width - columns(line), ' ') + cell;
    };
    append(lines[0], certified ? "theorem" : "theorem, for all starts");
    for (std::size_t i = 0; i < result.bounds.size(); ++i) {
      const auto& theorems = result.bounds[i].theorems;
      if (!theorems.empty()) append(lines[i + 1], grouped(theorems.front().steps));
    }
  }
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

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

std::string_view meaning_of_time(MethodKind kind) {
  switch (kind) {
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
  return "After T(ε) steps the laws from these two starts are within ε of each other. This is not "
         "a bound on the mixing time: other starts may be far slower.";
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
                     wrapped(meaning_of_time(kind_in_scope(*result.method, result.scope))));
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

std::string to_text(const Result& result) {
  std::vector<std::string> paragraphs{heading(result),
                                      bounds_table(result) + extrapolation_note(result),
                                      times_paragraph(result), shortfall_paragraph(result)};
  std::erase(paragraphs, "");
  return fmt::format("{}", fmt::join(paragraphs, "\n"));
}

}  // namespace taumix
