// Matches the points of two studies, by their values.
#pragma once

#include <functional>
#include <string>

#include "taumix/study.hpp"

namespace taumix {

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
