#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "host/base/numbers.hpp"
#include "host/report/figures.hpp"
#include "host/report/text_parts.hpp"
#include "host/request/loading.hpp"

namespace taumix {
namespace {

/// A theorem that is further out would squeeze the curve, and is named at the edge.
constexpr double theorem_reach = 3;
/// Shared by all the curves of a figure, which keeps a page small.
constexpr std::size_t points_in_a_figure = 1500;

struct MarkKind {
  const char* meaning;
  Shape shape;
  bool filled;
  Xy label_side;
};

constexpr std::array<MarkKind, 5> mark_kinds{
    {{"upper bound on τ(ε)", Shape::Left, true, {1, 1}},
     {"bound on the time by which all but ε of these pairs meet", Shape::Left, false, {1, 1}},
     {"lower bound on τ(ε)", Shape::Right, true, {-1, -1}},
     {"exact τ(ε)", Shape::Cross, false, {-1, 1}},
     {"theorem", Shape::Diamond, false, {1, -1}}}};
enum MarkIndex : u8 { Upper, PairTime, Lower, Exact, Proved };

struct Mark {
  MarkIndex kind;
  u64 steps;
  double eps;
};

struct Trace {
  std::string name;
  std::vector<Xy> curve, band;
  std::vector<Mark> marks;
  std::vector<double> eps;
  std::string band_meaning;
};

std::vector<Mark> marks_of(const Result& result) {
  std::vector<Mark> marks;
  for (const Bound& bound : result.bounds) {
    const auto add = [&](MarkIndex kind, std::optional<u64> steps) {
      if (steps) marks.push_back({kind, *steps, bound.eps});
    };
    add(Upper, bound.upper);
    if (result.scope == Scope::Pair) add(PairTime, bound.coupling_time);
    add(Lower, bound.lower);
    if (result.scope != Scope::OneStart) add(Exact, bound.exact);
    if (!bound.theorems.empty()) add(Proved, bound.theorems.front().steps);
  }
  return marks;
}

Trace trace_of(const Result& result, std::size_t points) {
  Trace trace{result.chain.title, {}, {}, {}, eps_of(result.request), {}};
  if (result.standing != Standing::Finished)
    return {trace.name + ": unfinished, so not drawn", {}, {}, {}, {}, {}};
  trace.marks = marks_of(result);
  const Sample& sample = result.sample;
  if (!result.method || sample.pairs() == 0) {
    trace.name += ": no pairs were run";
    return trace;
  }
  trace.name += fmt::format("; {}, {}; {}", result.method->name,
                            scope_phrase(result.scope, result.method->is_declared),
                            counted(sample.pairs(), "pair"));
  trace.band_meaning = "upper band for all times at once, " + with_confidence(result.request);

  for (const auto& [time, survivors] : thinned(sample, points)) {
    const auto x = static_cast<double>(time);
    trace.curve.push_back(
        {x, static_cast<double>(survivors) / static_cast<double>(sample.pairs())});
    trace.band.push_back({x, survival_band(sample.pairs(), survivors, alpha_of(result.request))});
  }
  const double end = sample.censored() > 0 ? static_cast<double>(result.max_steps.value_or(0))
                                           : trace.curve.back().x;
  trace.curve = staircase(trace.curve, end);
  trace.band = staircase(trace.band, end);
  return trace;
}

Trace trace_of(const ExactResult& result, std::size_t points) {
  const auto& from = result.request.from;
  Trace trace{fmt::format("{}; exact distance from π, from {}", result.chain.title,
                          from.value_or("the worst start")),
              {},
              {},
              {},
              eps_of(result.request),
              {}};
  for (const ExactBound& bound : result.bounds) {
    if (bound.time) trace.marks.push_back({Exact, *bound.time, bound.eps});
  }
  const std::size_t stride = 1 + result.curve.size() / points;
  for (std::size_t i = 0; i < result.curve.size(); ++i) {
    const bool is_sparse = i > 0 && result.curve[i].time > result.curve[i - 1].time + 1;
    if (i % stride == 0 || is_sparse || i + 1 == result.curve.size()) {
      trace.curve.push_back({static_cast<double>(result.curve[i].time), result.curve[i].d});
    }
  }
  return trace;
}

Figure empty_figure(const std::vector<Trace>& traces, std::string y_title, bool log_scale) {
  double latest = 1;
  double least = 1;
  for (const Trace& trace : traces) {
    for (const auto& [x, y] : trace.curve) {
      latest = std::max(latest, x);
      if (y > 0 && !trace.band.empty()) least = std::min(least, y);
    }
    for (const double eps : trace.eps) least = std::min(least, eps);
    for (const Mark& mark : trace.marks) {
      if (mark.kind != Proved) latest = std::max(latest, static_cast<double>(mark.steps));
    }
  }
  const double reach = theorem_reach * latest;
  for (const Trace& trace : traces) {
    for (const Mark& mark : trace.marks) {
      if (const auto steps = static_cast<double>(mark.steps); steps <= reach)
        latest = std::max(latest, steps);
    }
  }
  return {y_title + " against time", linear_axis("steps t", 0, 1.06 * latest),
          probability_axis(std::move(y_title), least, log_scale)};
}

void draw_marks(Figure& figure, const Trace& trace, Series series, bool with_values,
                std::set<MarkIndex>& drawn) {
  for (const auto& [index, steps, eps] : trace.marks) {
    const MarkKind& kind = mark_kinds.at(index);
    const Xy at{static_cast<double>(steps), eps};
    const bool is_inside = at.x <= figure.x().high;
    if (is_inside) {
      figure.marker(at, kind.shape, series, kind.filled);
      drawn.insert(index);
    }
    if (!with_values) continue;
    // Below and to the right of a theorem that is nearly tight is where the curve runs.
    const bool is_tight =
        index == Proved && std::ranges::any_of(trace.marks, [&](const Mark& other) {
          return other.kind == Upper && other.eps == at.y &&
                 at.x < static_cast<double>(other.steps) + figure.x().high / 20;
        });
    figure.label(at, is_inside ? grouped(steps) : fmt::format("theorem: {} →", grouped(steps)),
                 is_tight ? Xy{-1, -1} : kind.label_side);
  }
}

}  // namespace

std::vector<SurvivalPoint> thinned(const Sample& sample, std::size_t points) {
  std::vector<SurvivalPoint> kept{{0, sample.pairs()}};
  const double log_range = std::log1p(sample.pairs());
  const auto height = [&](const SurvivalPoint& point) {
    return static_cast<double>(point.survivors) / static_cast<double>(sample.pairs()) +
           std::log1p(point.survivors) / log_range;
  };
  for (const SurvivalPoint& point : sample.curve()) {
    if (height(kept.back()) - height(point) >= 2 / static_cast<double>(points) ||
        point == sample.curve().back()) {
      kept.push_back(point);
    }
  }
  return kept;
}

std::vector<Xy> staircase(std::span<const Xy> points, double end) {
  std::vector<Xy> corners;
  for (std::size_t i = 0; i < points.size(); ++i) {
    corners.push_back(points[i]);
    corners.push_back({i + 1 < points.size() ? points[i + 1].x : end, points[i].y});
  }
  return corners;
}

Axis probability_axis(std::string title, double least, bool log_scale) {
  return log_scale ? log_axis(std::move(title), least / 2, 1.25)
                   : linear_axis(std::move(title), 0, 1.03);
}

Figure survival_figure(std::span<const Document> documents, bool log_scale) {
  const std::size_t points =
      std::clamp<std::size_t>(points_in_a_figure / documents.size(), 20, 600);
  std::vector<Trace> traces;
  std::set<std::string_view> quantities;
  for (const Document& document : documents) {
    if (const auto* run = std::get_if<Result>(&document)) {
      traces.push_back(trace_of(*run, points));
      quantities.insert("P[T > t]");
    } else if (const auto* exact = std::get_if<ExactResult>(&document)) {
      traces.push_back(trace_of(*exact, points));
      quantities.insert("d(t)");
    }
  }
  Figure figure =
      empty_figure(traces, fmt::format("{}", fmt::join(quantities, " and ")), log_scale);

  std::set<double> levels;
  std::set<std::string> bands;
  std::set<MarkIndex> marks;
  const bool is_alone = traces.size() == 1;
  for (std::size_t i = 0; i < traces.size(); ++i) {
    std::vector<Xy> outline = traces[i].band;
    if (!outline.empty()) {
      outline.insert(outline.end(), traces[i].curve.rbegin(), traces[i].curve.rend());
      bands.insert(traces[i].band_meaning);
    }
    figure.area(outline, i);
    figure.line(traces[i].curve, i);
    figure.explain_line(traces[i].name, i);
    // On a linear scale the labels of small ε would lie on top of each other.
    draw_marks(figure, traces[i], is_alone ? Series() : i, is_alone && log_scale, marks);
    levels.insert(traces[i].eps.begin(), traces[i].eps.end());
  }
  for (const double eps : levels) {
    if (log_scale || eps >= 0.05 || eps == *levels.rbegin() || *levels.upper_bound(eps) >= 0.05)
      figure.level(eps, fmt::format("ε = {}", eps));
  }
  for (const std::string& meaning : bands)
    figure.explain_area(meaning, is_alone ? Series(0) : Series());
  for (const MarkIndex index : marks) {
    const MarkKind& kind = mark_kinds.at(index);
    figure.explain_marker(kind.meaning, kind.shape, {}, kind.filled);
  }
  return figure;
}

}  // namespace taumix
