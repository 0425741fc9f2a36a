// Matches the points of two studies, by their values.
#pragma once

#include <functional>
#include <ranges>
#include <string>

#include "taumix/study.hpp"

namespace taumix {

/// Every run of a study, curve by curve and point by point.
auto runs_of(auto& study) {
  using std::views::join, std::views::transform;
  return study.curves | transform(&Curve::points) | join | transform(&Point::runs) | join;
}

/// "L=8, q=9"
std::string name_of_point(const Study& study, const Curve& curve, const Point& point);

/// Names the point in whatever `action` has to complain of.
void at_point(const Study& study, const Curve& curve, const Point& point,
              const std::function<void()>& action);

/// Null if the study has none with those values.
const Curve* find_curve(const Study& study, const Curve& curve);
const Point* find_point(const Study& study, const Curve& curve, const Point& point);

/// Throws Mismatch if `other` has a run that `study` has no place for.
void require_places_for(const Study& other, const Study& study);

/// As for one result.
void require_within(const Study& part, const Study& whole);
Study without_shard(Study study);

}  // namespace taumix
