// Lays results out as one figure, or as one page.
#include <fmt/format.h>

#include <algorithm>

#include "host/base/numbers.hpp"
#include "host/report/figures.hpp"
#include "host/report/markup.hpp"
#include "host/report/study_parts.hpp"
#include "host/report/text_parts.hpp"

namespace taumix {
namespace {

/// More would take a page past a megabyte.
constexpr int most_rescaled_curves = 12;

constexpr const char* style = R"(
:root{color-scheme:light dark;--ink:#1a1a1a;--paper:#fff;--faint:#f2f3f5;--rule:#c9ccd1}
@media(prefers-color-scheme:dark){:root{--ink:#e8e8e8;--paper:#16181c;--faint:#23262c;--rule:#4a4f58}}
body{font:16px/1.5 Helvetica,Arial,sans-serif;color:var(--ink);background:var(--paper);max-width:1320px;margin:auto;padding:8px 20px 40px;overflow-wrap:anywhere}
h1{font-size:24px}h2{font-size:19px;margin:32px 0 4px}p{margin:6px 0}
.figures{display:flex;flex-wrap:wrap;gap:16px 24px;align-items:flex-start;margin:20px 0}
svg{color:var(--ink);max-width:100%;height:auto}.paper{fill:none}
.table,pre{overflow-x:auto;margin:14px 0}
table{border-collapse:collapse;font-variant-numeric:tabular-nums;white-space:nowrap}
th,td{padding:3px 14px;text-align:right}th{border-bottom:1px solid var(--rule)}
th:last-child,td:last-child{text-align:left;white-space:normal}tr:nth-child(even){background:var(--faint)}
pre{font-size:14px;white-space:pre-wrap}.command{background:var(--faint);padding:10px 14px;border-radius:4px}
)";

using Rows = std::vector<std::vector<std::string>>;

std::string element(std::string_view tag, std::string_view text) {
  return text.empty() ? "" : fmt::format("<{0}>{1}</{0}>\n", tag, escaped(text));
}

std::string table(const Rows& rows) {
  std::string html;
  for (const auto& row : rows) {
    html += "<tr>";
    for (const std::string& cell : row)
      html += fmt::format("<{0}>{1}</{0}>", &row == rows.data() ? "th" : "td", escaped(cell));
    html += "</tr>\n";
  }
  return fmt::format("<div class=\"table\"><table>\n{}</table></div>\n", html);
}

std::string figures(std::initializer_list<Figure> list) {
  std::string html;
  for (const Figure& figure : list) html += figure.svg();
  return fmt::format("<div class=\"figures\">\n{}</div>\n", html);
}

std::string command_block(const std::string& command) {
  return fmt::format("<pre class=\"command\">{}</pre>\n", escaped(command));
}

std::string bounds_table(const Result& result) {
  const bool is_pair = result.scope != Scope::AllStarts;
  Rows rows{{"ε", "τ(ε) ≥", is_pair ? "this pair's T(ε) ≤" : "τ(ε) ≤", "exact",
             theorem_heading(result), ""}};
  if (result.scope == Scope::OneStart) rows[0][2] = "estimate from " + result.start_name;
  for (const Bound& bound : result.bounds) {
    rows.push_back(
        {fmt::to_string(bound.eps), or_dash(bound.lower), bound_cell(bound, result.scope),
         or_dash(bound.exact), bound.theorems.empty() ? "–" : grouped(bound.theorems.front().steps),
         bound.theorems.empty()
             ? ""
             : fmt::format("{}: {}", bound.theorems[0].name, bound.theorems[0].formula)});
  }
  return element("p", fmt::format("In steps; each line {}.", with_confidence(result.request))) +
         table(rows);
}

class Sections {
 public:
  std::string operator()(const Result& result) const {
    return element("h2", result.chain.title) + element("p", remark_lines(result.chain)) +
           element("p", method_line(result)) +
           (result.standing == Standing::Finished
                ? bounds_table(result) + element("p", extrapolation_note(result))
                : "") +
           element("pre", explanation_of(result)) + command_block(to_command(result.request));
  }

  std::string operator()(const Study& study) {
    std::string html;
    for (const Curve& curve : study.curves) {
      Rows rows{headings_of(study, curve)};
      for (const Point& point : curve.points) rows.push_back(cells_of(study, curve, point));
      html += element("h2", title_of(study, curve)) + element("p", subtitle_of(study, curve)) +
              table(rows);
      for (const std::string& finding : findings_of(study, curve)) html += element("p", finding);
      const bool has_means =
          std::ranges::any_of(curve.points, [](const Point& p) { return p.mean().has_value(); });
      if (has_means && rescaled_++ < most_rescaled_curves) {
        html +=
            figures({rescaled_figure(study, curve, false), rescaled_figure(study, curve, true)});
      }
    }
    return html + command_block(to_command(study.request));
  }

  std::string operator()(const ExactResult& result) const { return as_text(result, "exact"); }
  std::string operator()(const CheckResult& result) const { return as_text(result, "check"); }

 private:
  static std::string as_text(const auto& result, std::string_view command) {
    return element("h2", result.chain.title) +
           element("pre", to_text(result).substr(result.chain.title.size() + 1)) +
           command_block(to_command(result.request, command));
  }

  int rescaled_ = 0;
};

template <class... Kinds>
bool has(std::span<const Document> documents) {
  return std::ranges::any_of(
      documents, [](const Document& each) { return (std::holds_alternative<Kinds>(each) || ...); });
}

}  // namespace

std::string to_svg(std::span<const Document> documents) {
  if (has<Study>(documents) == has<Result, ExactResult>(documents)) {
    throw InputError(
        "an .svg shows studies, or else runs and exact results; an .html page takes anything");
  }
  return (has<Study>(documents) ? growth_figure(documents) : survival_figure(documents, true))
      .svg();
}

std::string to_html(std::span<const Document> documents) {
  const char* title =
      has<Study>(documents) ? "How the coupling time grows" : "How long the chain must run";
  std::string body = element("h1", title);
  if (has<Study>(documents)) body += figures({growth_figure(documents)});
  if (has<Result, ExactResult>(documents)) {
    body += figures({survival_figure(documents, false), survival_figure(documents, true)});
  }
  Sections sections;
  for (const Document& document : documents) body += std::visit(sections, document);
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="generator" content="taumix {}">
<title>{}</title>
<style>{}@media(prefers-color-scheme:dark){{{}}}</style>
{}</html>
)",
                     version(), title, style, dark_series_css(), body);
}

}  // namespace taumix
