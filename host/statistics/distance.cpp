#include <algorithm>
#include <cmath>
#include <numeric>

#include "taumix/detail/statistics.hpp"

namespace taumix {
namespace {

/// The empirical distribution function is within this of the true one, but for a chance of alpha;
/// or on one given side, but for half that.
double margin(double runs, double alpha) { return std::sqrt(std::log(2 / alpha) / (2 * runs)); }

double total(std::span<const u64> counts) {
  return static_cast<double>(std::reduce(counts.begin(), counts.end()));
}

}  // namespace

double distance_from_law(std::span<const u64> counts, std::span<const double> law, double alpha) {
  const double runs = total(counts);
  double gap = 0;
  double widest = 0;
  for (std::size_t bin = 0; bin < counts.size(); ++bin) {
    gap += static_cast<double>(counts[bin]) / runs - law[bin];
    widest = std::max(widest, std::abs(gap));
  }
  return widest - margin(runs, alpha);
}

double distance_from_two_starts(std::span<const u64> high, std::span<const u64> low, double alpha) {
  const double runs = total(high);
  double gap = 0;
  double widest = 0;
  for (std::size_t bin = 0; bin < high.size(); ++bin) {
    gap += (static_cast<double>(low[bin]) - static_cast<double>(high[bin])) / runs;
    widest = std::max(widest, gap);
  }
  return widest / 2 - margin(runs, alpha);
}

}  // namespace taumix
