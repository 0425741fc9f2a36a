#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/base/numbers.hpp"
#include "host/base/text.hpp"
#include "host/report/figures.hpp"
#include "host/report/study_parts.hpp"

namespace taumix {
namespace {

struct StudyCurve {
  const Study& study;
  const Curve& curve;
};

std::vector<StudyCurve> curves_in(std::span<const Document> documents) {
  std::vector<StudyCurve> curves;
  for (const Document& document : documents) {
    const auto* study = std::get_if<Study>(&document);
    if (study == nullptr) continue;
    for (const Curve& curve : study->curves) curves.push_back({*study, curve});
  }
  return curves;
}

/// Places points by their size where that varies, else by their value, else by its rank.
class Abscissa {
 public:
  explicit Abscissa(const std::vector<StudyCurve>& curves)
      : by_size_(std::ranges::any_of(curves,
                                     [](const StudyCurve& c) { return c.curve.varies_in_size(); })),
        variable_(curves.front().study.variable) {
    for (const auto& [study, curve] : curves) {
      if (!by_size_ && study.variable != variable_) {
        throw InputError(fmt::format("studies over {} and over {} cannot share a plot", variable_,
                                     study.variable));
      }
      for (const Point& point : curve.points) {
        points_.push_back(&point);
        if (!std::ranges::contains(values_, point.value)) values_.push_back(point.value);
        by_value_ = by_value_ && to_real(point.value);
      }
    }
  }

  double of(const Point& point) const {
    if (by_size_) return point.size();
    if (by_value_) return to_real(point.value).value_or(0);
    return static_cast<double>(std::ranges::find(values_, point.value) - values_.begin());
  }

  Axis axis() const {
    if (!by_size_ && !by_value_) return named_axis(variable_, values_);
    std::vector<double> places(points_.size());
    std::ranges::transform(points_, places.begin(), [&](const Point* point) { return of(*point); });
    const double low = std::ranges::min(places);
    const double high = std::ranges::max(places);
    if (by_size_ || (low > 0 && high > 20 * low))
      return log_axis(by_size_ ? "size n" : variable_, low / 1.3, high * 1.3);
    const double margin = high > low ? (high - low) / 20 : 1;
    return linear_axis(variable_, low - margin, high + margin);
  }

 private:
  bool by_size_;
  bool by_value_ = true;
  std::string variable_;
  std::vector<std::string> values_;
  std::vector<const Point*> points_;
};

bool has_mean(const Point& point) { return point.mean().value_or(Measured{}).value > 0; }

Axis time_axis(const std::vector<StudyCurve>& curves, bool with_bounds) {
  std::vector<double> times;
  for (const StudyCurve& each : curves) {
    for (const Point& point : each.curve.points) {
      const Bound bound = with_bounds ? point.bound(0) : Bound{};
      times.insert(times.end(), {point.mean().value_or(Measured{}).value,
                                 static_cast<double>(bound.upper.value_or(0)),
                                 static_cast<double>(bound.lower.value_or(0))});
    }
  }
  std::erase(times, 0);
  if (times.empty()) times = {1, 10};
  const auto [least, most] = std::ranges::minmax(times);
  return log_axis("steps", least / 1.5, most * 1.5);
}

void draw_fit(Figure& figure, const Fit& fitted, std::size_t series) {
  const double first = fitted.local_slopes.front().from;
  const double last = fitted.local_slopes.back().to;
  constexpr int pieces = 40;
  std::vector<Xy> line;
  for (int i = 0; i <= pieces; ++i) {
    const double n = first * std::pow(last / first, static_cast<double>(i) / pieces);
    line.push_back({n, fitted(n).value_or(0)});
  }
  figure.line(line, series);
}

/// Describes the line that is drawn, with n² for n^2.
std::string legend_of(const Fit& fitted) {
  const LawFit* named = fitted.law();
  if (named == nullptr) {
    return fmt::format("no law chosen; T ≈ {:.3g} nᵇ, b = {}", fitted.power.prefactor.value,
                       with_error(fitted.power.exponent));
  }
  std::string formula = formula_of(*named);
  for (const auto& [typed, set] : {std::pair("^2", "²"), {"^3", "³"}}) {
    for (std::size_t at = 0;
         named->law.form == Law::Form::Fixed && (at = formula.find(typed)) != std::string::npos;)
      formula.replace(at, 2, set);
  }
  return formula;
}

void draw_means(Figure& figure, const StudyCurve& each, const Abscissa& x, std::size_t series) {
  const auto& [study, curve] = each;
  if (&curve == study.curves.data()) figure.explain(title_of(study));
  std::string name = curve.method.empty() ? "mean" : curve.method;
  if (!curve.value.empty() && curve.value != curve.method)
    name = fmt::format("{} = {}, {}", study.curve_variable, curve.value, name);
  const auto fitted = fit(curve);
  if (fitted && (fitted->law() != nullptr || fitted->power.fits)) {
    draw_fit(figure, *fitted, series);
    figure.explain_line(fmt::format("{}: {}", name, legend_of(*fitted)), series, shape_of(series));
  } else {
    figure.explain_marker(fitted ? name + ": no law chosen" : name, shape_of(series), series);
  }
  for (const Point& point : each.curve.points) {
    if (!has_mean(point)) continue;
    const auto [mean, error] = point.mean().value_or(Measured{});
    figure.error_bar({x.of(point), mean}, error, series);
    figure.marker({x.of(point), mean}, shape_of(series), series);
  }
}

void draw_bounds(Figure& figure, const Curve& curve, const Abscissa& x, bool upper) {
  const Shape shape = upper ? Shape::Down : Shape::Up;
  std::optional<double> eps;
  for (const Point& point : curve.points) {
    const Bound bound = point.bound(0);
    const u64 steps = (upper ? bound.upper : bound.lower).value_or(0);
    if (steps == 0 || bound.eps != eps.value_or(bound.eps)) continue;
    eps = bound.eps;
    figure.marker({x.of(point), static_cast<double>(steps)}, shape, {}, false);
  }
  if (eps)
    figure.explain_marker(fmt::format("{} bound on τ({})", upper ? "upper" : "lower", *eps), shape,
                          {}, false);
}

}  // namespace

Figure growth_figure(std::span<const Document> documents) {
  const std::vector<StudyCurve> curves = curves_in(documents);
  const Abscissa x(curves);
  const bool is_alone = curves.size() == 1;
  Figure figure("mean coupling time", x.axis(), time_axis(curves, is_alone));
  std::size_t without_mean = 0;
  for (std::size_t i = 0; i < curves.size(); ++i) {
    draw_means(figure, curves[i], x, i);
    without_mean += std::ranges::count_if(curves[i].curve.points,
                                          [](const Point& point) { return !point.mean(); });
  }
  if (is_alone) {
    for (const bool upper : {true, false}) draw_bounds(figure, curves.front().curve, x, upper);
  }
  figure.explain(fmt::format(
      "Filled marks are mean coupling times T, with one standard error.{}",
      without_mean == 0 ? "" : fmt::format(" No mean: {}.", counted(without_mean, "point"))));
  return figure;
}

Figure rescaled_figure(const Study& study, const Curve& curve, bool log_scale) {
  constexpr std::size_t most_shown = 6;
  constexpr std::size_t points_of_each = 160;
  std::vector<const Point*> all;
  for (const Point& point : curve.points) {
    if (has_mean(point)) all.push_back(&point);
  }

  const std::size_t shown = std::min(most_shown, all.size());
  std::vector<std::pair<const Point*, std::vector<Xy>>> lines;
  double latest = 1;
  double least = 1;
  for (std::size_t i = 0; i < shown; ++i) {
    const Point* point = all[shown == 1 ? 0 : i * (all.size() - 1) / (shown - 1)];
    const Sample& sample = point->runs.front().sample;
    const double mean = summarize(sample).mean.value_or(1);
    const auto pairs = static_cast<double>(sample.pairs());
    std::vector<Xy> line;
    for (const auto& [time, survivors] : thinned(sample, points_of_each)) {
      line.push_back({static_cast<double>(time) / mean, static_cast<double>(survivors) / pairs});
    }
    latest = std::max(latest, line.back().x);
    least = std::min(least, 1 / pairs);
    lines.emplace_back(point, staircase(line, line.back().x));
  }

  Figure figure("survival curves in units of their means",
                linear_axis("t / mean coupling time", 0, 1.03 * latest),
                probability_axis("P[T > t]", least, log_scale));
  for (std::size_t i = 0; i < lines.size(); ++i) {
    figure.line(lines[i].second, i);
    figure.explain_line(fmt::format("{} = {}{}", study.variable, lines[i].first->value,
                                    study.request.graphs > 1 ? ", the first graph" : ""),
                        i);
  }
  return figure;
}

}  // namespace taumix
