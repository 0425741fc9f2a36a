#pragma once

#include <string>

#include "host/run/experiment.hpp"
#include "taumix/study.hpp"

namespace taumix {

/// A study on its way. It is fit to be saved whenever the observer or the listener is called, and
/// after `run` has thrown.
class StudyRunner {
 public:
  /// Checks every point, and takes over the work of a saved study if there is one. Throws
  /// InputError, or Mismatch if any of that work would be lost.
  StudyRunner(const StudyRequest& request, const Study* saved, Workspace& workspace);

  /// With the run in hand as it now stands.
  const Study& result();

  void run(const Observer& observer, const PointListener& listener);

 private:
  void outline(Curve& curve, const Study* saved);
  Experiment prepare(const Curve& curve, const Point& point, u32 graph) const;
  std::string best_method(const Curve& curve, const Observer& observer) const;
  void choose_method(Curve& curve, const Observer& observer) const;
  void run_point(const Curve& curve, Point& point, const Observer& observer);

  Study study_;
  std::vector<std::vector<std::vector<MethodInfo>>> candidates_;  // by curve and by point
  Workspace& workspace_;
  std::optional<Experiment> in_hand_;
  Result* place_of_in_hand_ = nullptr;
};

}  // namespace taumix
