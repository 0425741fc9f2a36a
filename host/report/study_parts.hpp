// What the text and the page of a study share.
#pragma once

#include <string>
#include <vector>

#include "taumix/study.hpp"

namespace taumix {

/// "coloring --colors 9 --graph torus:{L}x{L}"
std::string title_of(const Study& study);
/// The same with the curve's value, if there are several.
std::string title_of(const Study& study, const Curve& curve);
/// The method, the pairs and what the bounds mean.
std::string subtitle_of(const Study& study, const Curve& curve);

std::vector<std::string> headings_of(const Study& study, const Curve& curve);
/// The last cell says why something is missing, and is otherwise empty.
std::vector<std::string> cells_of(const Study& study, const Curve& curve, const Point& point);

/// "T ≈ 1.00 n ln n + 0.58 n"
std::string formula_of(const LawFit& law);
/// The fit or why there is none, a sentence a line.
std::vector<std::string> findings_of(const Study& study, const Curve& curve);

}  // namespace taumix
