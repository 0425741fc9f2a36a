#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "host/base/numbers.hpp"
#include "host/base/text.hpp"
#include "host/report/study_parts.hpp"
#include "host/report/text_parts.hpp"
#include "taumix/output.hpp"

namespace taumix {
namespace {

const Result& first_run(const Curve& curve) { return curve.points.front().runs.front(); }

/// Where the points compare methods, a certificate's bound is also one on its T.
Scope scope_of(const Curve& curve) {
  Scope widest = Scope::AllStarts;
  for (const Point& point : curve.points) widest = std::max(widest, point.runs.front().scope);
  return widest;
}

bool shows_size(const Study& study, const Curve& curve) {
  const auto is_own_size = [](const Point& p) { return p.value == fmt::to_string(p.size()); };
  return curve.varies_in_size() &&
         !(study.variable == "n" && std::ranges::all_of(curve.points, is_own_size));
}

/// As typed, since a variable may stand in them.
Fields eps_texts(const Study& study) {
  const auto given = study.request.options.find("eps");
  Fields fields;
  split_at(',',
           given == study.request.options.end() ? "0.25,0.01" : std::string_view(given->second),
           fields);
  return fields;
}

std::string note_on(const Result& run) {
  if (run.standing == Standing::ShardFinished) return "shard finished";
  if (run.standing == Standing::Unfinished) return "unfinished";
  if (!run.defect.empty()) return "no answer: the chain cannot converge, as " + run.defect;
  if (!run.obstacle.empty()) return "no answer: " + run.obstacle;
  if (!run.max_steps)
    return "no answer: the pilot gave up; --max-steps or --max-sweeps goes further";
  if (run.sample.censored() == 0 || run.is_refuted) return run.shortfall;
  return fmt::format("no mean: {} censored at {}; raise {}", grouped(run.sample.censored()),
                     counted(*run.max_steps, "step"),
                     run.request.max_sweeps ? "--max-sweeps" : "--max-steps");
}

std::string note_on(const Point& point) {
  for (const Result& run : point.runs) {
    if (std::string note = note_on(run); !note.empty()) return note;
  }
  return {};
}

std::string law_sentence(const Fit& fitted) {
  const LawFit* named = fitted.law();
  if (named == nullptr) return fmt::format("law: none chosen, as {}", fitted.why_no_law);
  const auto [what, value] = [&]() -> std::pair<const char*, Measured> {
    if (named->law.form == Law::Form::Fixed) return {"the constant", named->constant};
    if (named->law.form == Law::Form::FreePower) return {"b =", named->exponent};
    return {"the rate", named->rate};
  }();
  return fmt::format("law: {}, with {} {}; {}", named->law.name, what, with_error(value),
                     formula_of(*named));
}

std::string power_sentence(const PowerFit& power) {
  if (!power.fits) {
    return fmt::format("power: no single one fits; the mean slope of ln T against ln n is {}",
                       with_error(power.exponent));
  }
  return fmt::format("power: T ≈ a·n^b, with b = {} and a = {}", with_error(power.exponent),
                     with_error(power.prefactor));
}

/// Right-aligned in columns that do not depend on the points to come.
std::string row_line(const Curve& curve, const std::vector<std::string>& cells,
                     std::size_t mean_column) {
  std::size_t first_width = 6;
  for (const Point& point : curve.points) first_width = std::max(first_width, point.value.size());
  std::string line = fmt::format("{:>{}}", cells.front(), first_width);
  for (std::size_t i = 1; i + 1 < cells.size(); ++i) {
    line += fmt::format("  {:>{}}", cells[i], i == mean_column ? 22 : 12);
  }
  return cells.back().empty() ? line + '\n' : fmt::format("{}  {}\n", line, cells.back());
}

}  // namespace

std::string title_of(const Study& study) {
  const Result& run = first_run(study.curves.front());
  std::string title = study.request.chain;
  for (const auto& [name, text] : study.request.options) {
    if (run.request.options.contains(name))
      title += fmt::format(" {}{}{}", dashed(name), text.empty() ? "" : " ", text);
  }
  return title;
}

std::string title_of(const Study& study, const Curve& curve) {
  const std::string title = title_of(study);
  return curve.value.empty()
             ? title
             : fmt::format("{}, with {} = {}", title, study.curve_variable, curve.value);
}

std::string subtitle_of(const Study& study, const Curve& curve) {
  const Request& request = first_run(curve).request;
  const auto pairs_differ = [&](const Point& point) {
    return point.runs.front().request.pairs != request.pairs;
  };
  std::vector<std::string> parts;
  if (!curve.method.empty()) {
    parts.push_back(fmt::format(
        "method {}, {}", curve.method,
        scope_phrase(scope_of(curve), first_run(curve).chain.parameters.contains("source"))));
  }
  if (std::ranges::none_of(curve.points, pairs_differ)) {
    parts.push_back(counted(request.pairs, "pair") +
                    (study.request.graphs > 1
                         ? " on each of " + counted(study.request.graphs, "graph")
                         : " a point"));
  }
  if (scope_of(curve) != Scope::OneStart)
    parts.push_back("bounds in steps, " + with_confidence(request));
  return fmt::format("{}", fmt::join(parts, " · "));
}

std::vector<std::string> headings_of(const Study& study, const Curve& curve) {
  std::vector<std::string> headings{study.variable};
  if (shows_size(study, curve)) headings.emplace_back(study.variable == "n" ? "size" : "n");
  headings.emplace_back("mean coupling time");
  if (first_run(curve).chain.has_sweeps) headings.emplace_back("in sweeps");
  const Scope scope = scope_of(curve);
  for (const std::string_view eps : eps_texts(study)) {
    if (first_run(curve).request.lower) headings.push_back(fmt::format("τ({}) ≥", eps));
    headings.push_back(scope == Scope::OneStart
                           ? fmt::format("t({}) ≈", eps)
                           : fmt::format("{}({}) ≤", scope == Scope::Pair ? "T" : "τ", eps));
  }
  headings.emplace_back();
  return headings;
}

std::vector<std::string> cells_of(const Study& study, const Curve& curve, const Point& point) {
  const auto mean = point.mean();
  std::vector<std::string> cells{point.value};
  if (shows_size(study, curve)) cells.push_back(grouped(point.size()));
  cells.push_back(mean ? fmt::format("{} ± {}", rounded(mean->value), rounded(mean->error)) : "–");
  if (first_run(curve).chain.has_sweeps) {
    cells.push_back(mean ? rounded(mean->value / point.runs.front().chain.size) : "–");
  }
  for (std::size_t i = 0; i < eps_texts(study).size(); ++i) {
    const Bound bound = point.bound(i);
    if (first_run(curve).request.lower) cells.push_back(or_dash(bound.lower));
    cells.push_back(bound_cell(bound, scope_of(curve)));
  }
  cells.push_back(note_on(point));
  return cells;
}

std::string formula_of(const LawFit& law) {
  if (law.law.form != Law::Form::Fixed) {
    std::string formula = fmt::format("T ≈ {:.3g}", law.constant.value);
    if (law.exponent.error > 0) formula += fmt::format(" n^{:.3f}", law.exponent.value);
    if (law.law.form == Law::Form::FreePower) return formula;
    return fmt::format("{} exp({:.3g} {})", formula, law.rate.value,
                       law.side.power == 1 ? "n" : "L");
  }
  const Law correction = law.law.correction();
  return fmt::format("T ≈ {:#.3g} {} {} {:.3g}{}", law.constant.value, law.law.name,
                     law.second.value < 0 ? "−" : "+", std::abs(law.second.value),
                     correction.name == "1" ? "" : fmt::format(" {}", correction.name));
}

std::vector<std::string> findings_of(const Study& study, const Curve& curve) {
  std::vector<std::string> findings;
  bool extrapolates = false;
  for (const Point& point : curve.points) {
    for (const Result& run : point.runs) {
      if (run.standing != Standing::Finished) return {run.shortfall};
      for (const Bound& bound : run.bounds) extrapolates |= bound.upper && bound.pairs_needed;
    }
  }
  if (const auto fitted = fit(curve)) {
    std::vector<std::string> slopes;
    for (const LocalSlope& local : fitted->local_slopes)
      slopes.push_back(fmt::format("{:.3f}", local.slope.value));
    findings = {law_sentence(*fitted), power_sentence(fitted->power),
                fmt::format("local slopes: {}", fmt::join(slopes, ", "))};
    if (const auto& z = fitted->side_exponent) {
      findings.push_back(fmt::format("in sweeps against the side: {} z = {}",
                                     fitted->power.fits ? "T ∝ L^z, with" : "the mean slope is",
                                     with_error(*z)));
    }
    if (std::ranges::any_of(curve.points, [](const Point& point) { return !point.mean(); })) {
      findings.emplace_back(
          "The points that have no mean are left out of the fit, but can rule a law out.");
    }
  } else if (curve.varies_in_size()) {
    findings.emplace_back("There is no fit, as that needs means at two sizes.");
  } else if (curve.points.front().size() != study.curves.front().points.front().size()) {
    findings.push_back(
        fmt::format("For a fit over the size, put --over {} first.", study.curve_variable));
  }
  if (extrapolates)
    findings.emplace_back(
        "* By submultiplicativity, which is rigorous but loose; more pairs give a direct bound.");
  if (study.request.graphs > 1)
    findings.emplace_back(
        "Errors are from the spread between graphs, and a bound holds for each graph drawn.");
  if (scope_of(curve) != Scope::AllStarts) findings.emplace_back(caveat_of(scope_of(curve)));
  return findings;
}

std::string to_text(const Study& study, std::size_t curve_index, std::size_t point_index) {
  const Curve& curve = study.curves.at(curve_index);
  const std::size_t mean_column = shows_size(study, curve) ? 2 : 1;
  std::string text;
  if (point_index == 0) {
    text = fmt::format("{}{}\n{}\n\n{}", curve_index > 0 ? "\n" : "", title_of(study, curve),
                       subtitle_of(study, curve),
                       row_line(curve, headings_of(study, curve), mean_column));
  }
  text += row_line(curve, cells_of(study, curve, curve.points.at(point_index)), mean_column);
  if (point_index + 1 < curve.points.size()) return printable(text);

  std::string findings;
  for (const std::string& finding : findings_of(study, curve)) findings += wrapped(finding);
  return join_paragraphs({text, findings});
}

std::string to_text(const Study& study) {
  std::string text;
  for (std::size_t curve = 0; curve < study.curves.size(); ++curve) {
    for (std::size_t point = 0; point < study.curves[curve].points.size(); ++point) {
      text += to_text(study, curve, point);
    }
  }
  return text;
}

}  // namespace taumix
