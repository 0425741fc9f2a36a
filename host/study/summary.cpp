// From the runs of a study to its means and fits.
#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/input/text.hpp"
#include "taumix/study.hpp"

namespace taumix {
namespace {

std::string graph_of(const Point& point) {
  const Options& options = point.runs.front().request.options;
  const auto graph = options.find(graph_option.name);
  return graph == options.end() ? "" : graph->second;
}

/// None unless the graph is a lattice, and a step changes one of its sites.
std::vector<double> sides_of(const Point& point) {
  const std::string graph = graph_of(point);
  const std::size_t colon = graph.find(':');
  const std::string family = graph.substr(0, colon);
  const bool is_lattice =
      family == "torus" || family == "grid" || family == "path" || family == "cycle";
  if (!is_lattice || colon == std::string::npos || !point.runs.front().chain.has_sweeps) return {};
  Fields fields;
  split_at('x', std::string_view(graph).substr(colon + 1), fields);
  std::vector<double> sides;
  for (const std::string_view field : fields) sides.push_back(to_real(field).value_or(1));
  return sides;
}

/// The points that have a positive mean, in ascending order of size.
std::vector<const Point*> usable_points(const Curve& curve) {
  std::vector<const Point*> points;
  for (const Point& point : curve.points) {
    if (point.mean().value_or(Measured{}).value > 0) points.push_back(&point);
  }
  std::ranges::stable_sort(points, {}, &Point::size);
  return points;
}

/// Against the first side that varies.
std::optional<Measured> side_exponent(const std::vector<const Point*>& points) {
  const std::size_t dimensions = sides_of(*points.front()).size();
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    std::vector<SizedMean> sweeps;
    for (const Point* point : points) {
      const std::vector<double> sides = sides_of(*point);
      if (sides.size() != dimensions) return std::nullopt;
      const auto [mean, error] = point->mean().value_or(Measured{});
      const double sweep = point->runs.front().chain.size;
      sweeps.push_back({sides[axis], {mean / sweep, error / sweep}});
    }
    if (count_sizes(sweeps) > 1) return fit_power(sweeps).exponent;
  }
  return std::nullopt;
}

}  // namespace

u32 Point::size() const {
  const ChainSummary& chain = runs.front().chain;
  return chain.graph ? chain.graph->vertices : chain.size;
}

Standing Point::standing() const {
  return std::ranges::min_element(runs, {}, &Result::standing)->standing;
}

std::optional<Measured> Point::mean() const {
  if (standing() != Standing::Finished) return std::nullopt;
  std::vector<double> means;
  double error = 0;
  for (const Result& run : runs) {
    const Summary summary = summarize(run.sample);
    if (!summary.mean || (runs.size() == 1 && !summary.standard_error)) return std::nullopt;
    means.push_back(*summary.mean);
    error = summary.standard_error.value_or(0);
  }
  if (means.size() == 1) return Measured{means.front(), error};

  const auto count = static_cast<double>(means.size());
  double mean = 0;
  for (const double each : means) mean += each / count;
  double squares = 0;
  for (const double each : means) squares += std::pow(each - mean, 2);
  return Measured{mean, std::sqrt(squares / (count - 1) / count)};
}

/// The largest of several upper bounds can fail only if that of the slowest graph does, so it has
/// the confidence of each; likewise the smallest lower bound.
Bound Point::bound(std::size_t index) const {
  const auto of = [&](const Result& run) {
    return index < run.bounds.size() ? run.bounds[index] : Bound{};
  };
  const auto larger = [](std::optional<u64> x, std::optional<u64> y) {
    return x && y ? std::max(x, y) : std::nullopt;
  };
  Bound joint = of(runs.front());
  for (const Result& run : std::span(runs).subspan(1)) {
    const Bound bound = of(run);
    joint.upper = larger(joint.upper, bound.upper);
    joint.coupling_time = larger(joint.coupling_time, bound.coupling_time);
    joint.lower = std::min(joint.lower, bound.lower);
    joint.exact.reset();
    if (!bound.lagged || (joint.lagged && bound.lagged->time > joint.lagged->time)) {
      joint.lagged = bound.lagged;
    }
    if (bound.theorems.empty() ||
        (!joint.theorems.empty() && bound.theorems[0].steps > joint.theorems[0].steps)) {
      joint.theorems = bound.theorems;
    }
  }
  return joint;
}

bool Curve::varies_in_size() const {
  return std::ranges::any_of(points, [&](const Point& p) { return p.size() != points[0].size(); });
}

Standing Study::standing() const {
  Standing least = Standing::Finished;
  for (const Curve& curve : curves) {
    for (const Point& point : curve.points) least = std::min(least, point.standing());
  }
  return least;
}

double Fit::operator()(double n) const {
  return laws.empty() ? power.prefactor.value * std::pow(n, power.exponent.value) : laws.front()(n);
}

std::optional<Fit> fit(const Curve& curve) {
  const auto is_finished = [](const Point& p) { return p.standing() == Standing::Finished; };
  if (!std::ranges::all_of(curve.points, is_finished)) return std::nullopt;
  const std::vector<const Point*> points = usable_points(curve);
  std::vector<SizedMean> means;
  means.reserve(points.size());
  for (const Point* point : points) {
    means.push_back({static_cast<double>(point->size()), point->mean().value_or(Measured{})});
  }
  if (count_sizes(means) < 2) return std::nullopt;

  Fit fitted{fit_power(means), {}, {}, {}, side_exponent(points)};
  for (std::size_t i = 1; i < means.size(); ++i) {
    if (means[i].size == means[i - 1].size) continue;
    fitted.local_slopes.push_back(
        {means[i - 1].size, means[i].size, local_slope(means[i - 1], means[i])});
  }
  const auto has_one_random_graph = [](const Point* point) {
    return point->runs.size() == 1 && is_random_family(graph_of(*point));
  };
  if (count_sizes(means) < sizes_for_a_law) {
    fitted.why_no_law = fmt::format("that needs means at {} sizes", sizes_for_a_law);
  } else if (std::ranges::any_of(points, has_one_random_graph)) {
    fitted.why_no_law = "the errors leave out the spread between random graphs; add --graphs 8";
  } else {
    fitted.laws = surviving_laws(means);
    if (fitted.laws.empty())
      fitted.why_no_law = "none of n, n ln n, ..., n^3 ln n fits these sizes";
  }
  return fitted;
}

}  // namespace taumix
