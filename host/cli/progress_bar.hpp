#pragma once

#include "host/report/progress_line.hpp"

namespace taumix::cli {

/// Draws on stderr if that is a terminal.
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
  ProgressLine line_;
};

}  // namespace taumix::cli
