#include <cmath>

#include "taumix/detail/statistics.hpp"

namespace taumix {

Summary summarize(const Sample& sample) {
  Summary summary;
  summary.median = sample.time_with_survivors(sample.pairs() / 2);
  summary.longest = sample.time_with_survivors(0);
  if (!summary.longest) return summary;

  const auto pairs = static_cast<double>(sample.pairs());
  const double mean = static_cast<double>(sample.total_steps(0)) / pairs;
  double squares = 0;
  for (const auto& [time, count] : sample.histogram()) {
    squares += static_cast<double>(count) * std::pow(static_cast<double>(time) - mean, 2);
  }
  summary.mean = mean;
  if (pairs > 1) summary.standard_error = std::sqrt(squares / (pairs - 1) / pairs);
  return summary;
}

}  // namespace taumix
