#pragma once

#include <string>
#include <vector>

#include "kernels/program.hpp"

namespace taumix {

/// Copies of a chain and a statistic, whose law tells how far they are from stationarity.
struct Probe {
  static constexpr u32 most_bins = 4096;
  std::string statistic;
  u32 bins = 0;
  /// From one start, if `law` is known; else from two, with the statistic large near the first.
  std::vector<Program> ensembles;
  std::vector<double> law;  // of the bins under π
};

}  // namespace taumix
