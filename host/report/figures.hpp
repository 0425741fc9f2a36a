// The figures that results make.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "host/report/figure.hpp"
#include "taumix/output.hpp"

namespace taumix {

/// Of the runs and the exact results among the documents.
Figure survival_figure(std::span<const Document> documents, bool log_scale);

/// The mean coupling times of the studies among the documents, with their fits.
Figure growth_figure(std::span<const Document> documents);

/// The survival curves of some of a curve's points, in units of their means.
Figure rescaled_figure(const Study& study, const Curve& curve, bool log_scale);

/// From time 0 on, about that many points of the curve, spread evenly on either scale.
std::vector<SurvivalPoint> thinned(const Sample& sample, std::size_t points);

/// The corners of a function that keeps each value until the next point, and the last until `end`.
std::vector<Xy> staircase(std::span<const Xy> points, double end);

/// From 1 down to 0, or on a logarithmic scale to below `least`.
Axis probability_axis(std::string title, double least, bool log_scale);

}  // namespace taumix
