#include "host/study/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/base/numbers.hpp"
#include "host/run/merge.hpp"

namespace taumix {
namespace {

/// Calls `use` with each run of `study`, and the run in its place in `other`.
void for_each_match(auto& study, const Study& other, const auto& use) {
  for (auto& curve : study.curves) {
    for (auto& point : curve.points) {
      at_point(study, curve, point, [&] {
        const Point* theirs = find_point(other, curve, point);
        if (theirs == nullptr) throw Mismatch("the point is missing there");
        for (std::size_t i = 0; i < point.runs.size(); ++i) use(point.runs[i], theirs->runs.at(i));
      });
    }
  }
}

}  // namespace

std::string name_of_point(const Study& study, const Curve& curve, const Point& point) {
  const std::string name = fmt::format("{}={}", study.variable, point.value);
  return curve.value.empty() ? name
                             : fmt::format("{}, {}={}", name, study.curve_variable, curve.value);
}

void at_point(const Study& study, const Curve& curve, const Point& point,
              const std::function<void()>& action) {
  const auto placed = [&](const Error& error) {
    return fmt::format("at {}, {}", name_of_point(study, curve, point), error.what());
  };
  try {
    action();
  } catch (const Mismatch& error) {
    throw Mismatch(placed(error));
  } catch (const InputError& error) {
    throw InputError(placed(error));
  }
}

const Curve* find_curve(const Study& study, const Curve& curve) {
  const auto found = std::ranges::find(study.curves, curve.value, &Curve::value);
  return found == study.curves.end() ? nullptr : &*found;
}

const Point* find_point(const Study& study, const Curve& curve, const Point& point) {
  const Curve* same = find_curve(study, curve);
  if (same == nullptr) return nullptr;
  const auto found = std::ranges::find(same->points, point.value, &Point::value);
  return found == same->points.end() ? nullptr : &*found;
}

void require_places_for(const Study& other, const Study& study) {
  require_equal("the chain", study.request.chain, other.request.chain);
  if (other.curve_variable.empty() != study.curve_variable.empty()) {
    throw Mismatch("only one of the two has a second --over");
  }
  if (other.request.graphs > study.request.graphs) {
    require_equal("--graphs", grouped(study.request.graphs), grouped(other.request.graphs));
  }
  for (const Curve& curve : other.curves) {
    for (const Point& point : curve.points) {
      if (find_point(study, curve, point) != nullptr) continue;
      throw Mismatch(fmt::format("the point {} is only there", name_of_point(other, curve, point)));
    }
  }
}

void require_within(const Study& part, const Study& whole) {
  require_places_for(part, whole);
  for_each_match(part, whole,
                 [](const Result& own, const Result& theirs) { require_within(own, theirs); });
}

Study without_shard(Study study) {
  study.request.options.erase("shard");
  for (Result& run : runs_of(study)) run = without_shard(std::move(run));
  return study;
}

Study merge(Study study, const Study& other) {
  require_equal("--graphs", grouped(study.request.graphs), grouped(other.request.graphs));
  require_places_for(other, study);
  for_each_match(study, other,
                 [](Result& own, const Result& theirs) { own = merge(std::move(own), theirs); });
  for (Curve& curve : study.curves) {
    if (curve.method.empty()) curve.method = find_curve(other, curve)->method;
  }
  study.request.options.erase("shard");
  return study;
}

}  // namespace taumix
