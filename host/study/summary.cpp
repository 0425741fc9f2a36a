// From the runs of a study to its means and fits.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "host/base/numbers.hpp"
#include "host/base/text.hpp"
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

/// The first side that varies, at each point; none unless all are lattices of one dimension.
std::vector<double> varying_side(const std::vector<const Point*>& points) {
  const std::size_t dimensions = sides_of(*points.front()).size();
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    std::vector<double> lengths;
    for (const Point* point : points) {
      const std::vector<double> sides = sides_of(*point);
      if (sides.size() != dimensions) return {};
      lengths.push_back(sides[axis]);
    }
    if (std::ranges::min(lengths) < std::ranges::max(lengths)) return lengths;
  }
  return {};
}

Measured side_exponent(const std::vector<const Point*>& points, const std::vector<double>& sides) {
  std::vector<SizedMean> sweeps;
  for (std::size_t i = 0; i < points.size(); ++i) {
    const auto [mean, error] = points[i]->mean().value_or(Measured{});
    const double sweep = points[i]->runs.front().chain.size;
    sweeps.push_back({sides[i], {mean / sweep, error / sweep}});
  }
  return fit_power(sweeps).exponent;
}

Side side_through(std::span<const SizedMean> means, const std::vector<double>& sides) {
  if (sides.empty() || sides.back() <= sides.front()) return {};
  const double power =
      std::log(sides.back() / sides.front()) / std::log(means.back().size / means.front().size);
  return {sides.back() / std::pow(means.back().size, power), power};
}

/// What a point's mean time is sure to exceed, though its runs did not all end.
double floor_of_mean(const Point& point) {
  double floor = 0;
  for (const Result& run : point.runs) {
    const auto pairs = static_cast<double>(run.sample.pairs());
    if (run.max_steps && pairs > 0) {
      const double capped = static_cast<double>(run.sample.total_steps(*run.max_steps)) / pairs;
      floor += capped * std::max(1 - 3 / std::sqrt(pairs), 0.1);
    } else if (run.pilot && !run.pilot->attempts.empty()) {
      floor +=
          static_cast<double>(run.pilot->attempts.front().budget) / 4;  // most runs exceeded it
    }
  }
  return floor / static_cast<double>(point.runs.size());
}

/// Returns the first point that is far slower than `mean_at` its size, or null.
const Point* contradiction_of(const std::function<double(double)>& mean_at, const Curve& curve) {
  constexpr double slack = 1.25;  // for the error of an extrapolation
  const auto point = std::ranges::find_if(curve.points, [&](const Point& each) {
    return !each.mean() && floor_of_mean(each) > slack * mean_at(each.size());
  });
  return point == curve.points.end() ? nullptr : &*point;
}

std::string names_of(std::span<const LawFit> laws) {
  std::vector<std::string_view> names;
  for (const LawFit& fitted : laws) names.push_back(fitted.law.name);
  return fmt::format("{}", fmt::join(names, ", "));
}

/// Fills in the laws that are left open, and why none is named if none is.
void weigh_laws(const Curve& curve, std::span<const SizedMean> means, Side side, Fit& fitted) {
  const Point* contradicting = nullptr;
  std::vector<LawFit> contradicted;
  for (const LawFit& law : surviving_laws(means, side)) {
    const Point* point = contradiction_of(law, curve);
    (point != nullptr ? contradicted : fitted.laws).push_back(law);
    if (point != nullptr) contradicting = point;
  }
  if (contradicted.empty() && decides(fitted.laws, means, side)) return;

  std::vector<std::string> reasons;
  if (contradicting != nullptr) {
    reasons.push_back(fmt::format("the unfinished point at n = {} is too slow for {}",
                                  grouped(contradicting->size()), names_of(contradicted)));
  }
  if (fitted.laws.empty()) {
    reasons.emplace_back(contradicted.empty()
                             ? "none fits these sizes; leave out the smallest, and add larger ones"
                             : "no other law fits");
  } else {
    const std::string names = names_of(fitted.laws);
    reasons.push_back(fitted.laws.size() > 1 ? fmt::format("these sizes leave open {}", names)
                                             : fmt::format("these sizes only suggest {}", names));
    const auto size = size_that_decides(fitted.laws, means, side);
    reasons.push_back(size ? fmt::format("sizes up to about n = {} would decide", rounded(*size))
                           : "that takes more --pairs, as well as larger sizes");
  }
  fitted.why_no_law = fmt::format("{}", fmt::join(reasons, "; "));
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

std::optional<double> Fit::operator()(double n) const {
  if (const LawFit* named = law()) return (*named)(n);
  if (!power.fits) return std::nullopt;
  return power.prefactor.value * std::pow(n, power.exponent.value);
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

  Fit fitted{fit_power(means), {}, {}, {}, {}};
  const auto by_power = [&](double n) {
    return fitted.power.prefactor.value * std::pow(n, fitted.power.exponent.value);
  };
  if (contradiction_of(by_power, curve) != nullptr) fitted.power.fits = false;
  const std::vector<double> sides = varying_side(points);
  if (!sides.empty()) fitted.side_exponent = side_exponent(points, sides);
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
    weigh_laws(curve, means, side_through(means, sides), fitted);
  }
  return fitted;
}

}  // namespace taumix
