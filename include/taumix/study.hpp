// One chain over a range of sizes or parameters.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "taumix/detail/fit.hpp"
#include "taumix/estimate.hpp"

namespace taumix {

inline constexpr u32 max_study_runs = 10'000;

struct StudyRequest {
  std::string chain;
  Options options;                // of `run` and of the chain, as typed, with {name} for a value
  std::vector<std::string> over;  // such as "n=16..1024:x2"; a second gives a curve for each value
  u32 graphs = 1;                 // of a random family, for each point
  Cluster* cluster = nullptr;
  std::shared_ptr<const Graph> graph;  // these three are as in a Request
  std::shared_ptr<const RawMatrix> matrix;
  Registry chains;
};

/// From the options of `scale` and of the chain, as typed. Throws InputError.
StudyRequest to_study_request(std::string chain, Options options, std::vector<std::string> over);

struct Point {
  std::string value;
  std::vector<Result> runs;  // one for each graph

  /// Vertices, cards or coordinates.
  u32 size() const;
  Standing standing() const;
  /// Of the coupling time; none if a run was censored, or none was made. With several graphs, the
  /// error comes from the spread between them.
  std::optional<Measured> mean() const;
  /// For the ε of that index, what holds for each of the graphs.
  Bound bound(std::size_t index) const;
};

struct Curve {
  std::string value;   // of the second variable; empty if there is none
  std::string method;  // empty until it is chosen, or if the points compare methods
  std::vector<Point> points;

  bool varies_in_size() const;
};

struct Study {
  StudyRequest request;
  std::string variable, curve_variable;
  std::vector<Curve> curves;

  Standing standing() const;
};

struct LocalSlope {
  double from, to;
  Measured slope;
};

struct Fit {
  PowerFit power;
  std::vector<LawFit> laws;  // all that are left open
  std::string why_no_law;    // empty if they are one, which can be named
  std::vector<LocalSlope> local_slopes;
  std::optional<Measured> side_exponent;  // z in sweeps ∝ side^z, for lattices

  const LawFit* law() const { return why_no_law.empty() ? &laws.front() : nullptr; }
  /// The mean by the law, or else by the power if that fits.
  std::optional<double> operator()(double n) const;
};

/// None unless the curve is finished, and has means at two sizes at least.
std::optional<Fit> fit(const Curve& curve);

/// Hears of each point as it ends, with the indices of its curve and of itself.
using PointListener = std::function<void(const Study&, std::size_t, std::size_t)>;

/// Checks every point before it runs the first. Throws as `estimate` does.
Study scale(const StudyRequest& request, const Observer& observer = {},
            const PointListener& listener = {});

/// Joins shards point by point. Throws InputError as the merger of results does.
Study merge(Study study, const Study& other);

}  // namespace taumix
