#pragma once

#include <chrono>
#include <string>

#include "taumix/estimate.hpp"

namespace taumix {

/// Words for how far a run has come, with the time that its present stage has left.
class ProgressLine {
 public:
  /// Empty until the run has lasted long enough to need any.
  std::string update(const Progress& progress);

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point created_ = Clock::now();
  Clock::time_point stage_start_ = created_;
  Progress last_{.stage = Stage::Pilot};
};

}  // namespace taumix
