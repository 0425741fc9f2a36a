#pragma once

#include <chrono>
#include <string>

#include "taumix/estimate.hpp"

namespace taumix::cli {

/// The line for a run that has been in its present stage for that long.
std::string progress_line(const Progress& progress, double seconds);

/// Draws on stderr if that is a terminal, once a run has lasted long enough to need it.
class ProgressBar {
 public:
  ProgressBar() = default;
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() { erase(); }

  void update(const Progress& progress);

  /// Safe to call from a signal handler.
  static void erase();

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point created_ = Clock::now();
  Clock::time_point stage_start_ = created_;
  Progress last_{.stage = Stage::Pilot};
};

}  // namespace taumix::cli
