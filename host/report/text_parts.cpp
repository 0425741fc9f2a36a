#include "host/report/text_parts.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "host/base/numbers.hpp"
#include "host/base/text.hpp"

namespace taumix {
namespace {

std::size_t columns(std::string_view text) {
  return std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; });
}

std::string dropped_line(const Dropped& dropped) {
  std::vector<std::string> parts;
  if (dropped.repeats > 0) parts.push_back(counted(dropped.repeats, "repeated edge"));
  if (dropped.loops > 0) parts.push_back(counted(dropped.loops, "loop"));
  if (dropped.weights != Weights::None) parts.emplace_back("the edges' weights");
  if (dropped.directions) parts.emplace_back("the edges' directions");
  if (dropped.vertex_values) parts.emplace_back("the values on vertices");
  return parts.empty() ? "" : fmt::format("dropped from the input: {}\n", fmt::join(parts, ", "));
}

}  // namespace

std::string wrapped(std::string_view paragraph, std::size_t width) {
  Fields words;
  split_at_spaces(paragraph, words);
  std::string text;
  std::size_t used = 0;
  for (const std::string_view word : words) {
    const bool fits = used + 1 + columns(word) <= width;
    if (used > 0) text += fits ? ' ' : '\n';
    used = columns(word) + (used > 0 && fits ? used + 1 : 0);
    text += word;
  }
  return text + '\n';
}

std::string aligned(const std::vector<std::vector<std::string>>& rows) {
  constexpr std::size_t gap = 6;
  std::vector<std::string> lines(rows.size());
  std::size_t edge = 0;
  for (std::size_t column = 0; column < rows.front().size(); ++column) {
    if (std::all_of(rows.begin() + 1, rows.end(),
                    [&](const auto& row) { return row[column].empty(); }))
      continue;
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (!rows[i][column].empty())
        lines[i] += std::string(edge - columns(lines[i]), ' ') + rows[i][column];
    }
    edge = columns(std::ranges::max(lines, {}, columns)) + gap;
  }
  return fmt::format("{}\n", fmt::join(lines, "\n"));
}

std::string chain_lines(const ChainSummary& chain) {
  return chain.title + '\n' + remark_lines(chain);
}

std::string remark_lines(const ChainSummary& chain) {
  std::string text;
  if (chain.graph) text += dropped_line(chain.graph->dropped);
  for (const Remark& remark : chain.remarks) {
    if (remark.name != shared_draw_remark) text += remark.text + '\n';
  }
  return text;
}

std::string join_paragraphs(std::vector<std::string> paragraphs) {
  std::erase(paragraphs, "");
  return printable(fmt::format("{}", fmt::join(paragraphs, "\n")));
}

std::string_view scope_phrase(Scope scope, bool is_declared) {
  if (scope == Scope::AllStarts && is_declared) return "which is declared to cover all starts";
  if (scope == Scope::OneStart) return "from one start";
  return scope == Scope::AllStarts ? "which covers all starts" : "from one pair of starts";
}

std::string theorem_heading(const Result& result) {
  return result.method && result.method->is_declared ? "declared theorem" : "theorem";
}

std::string with_confidence(const Request& request) {
  return fmt::format("with {:.15g}% confidence", std::min(100 * request.confidence, 100 - 1e-13));
}

std::string or_dash(const std::optional<u64>& steps) { return steps ? grouped(*steps) : "–"; }

std::string bound_cell(const Bound& bound, Scope scope) {
  if (scope == Scope::OneStart) return bound.lagged ? grouped(bound.lagged->time) : "–";
  if (scope == Scope::Pair) return or_dash(bound.coupling_time);
  return or_dash(bound.upper) + (bound.upper && bound.pairs_needed ? " *" : "");
}

}  // namespace taumix
