// With one copy L steps ahead and T the time until they meet after that,
// TV(P^t(x, ·), π) <= E[max(0, ⌈(T − t) / L⌉)].
#include <algorithm>
#include <cmath>
#include <ranges>

#include "taumix/statistics.hpp"

namespace taumix {
namespace {

struct Mean {
  double value, error;
};

Mean distance_at(const std::vector<Bin>& histogram, double pairs, u64 lag, u64 t) {
  double sum = 0;
  double squares = 0;
  for (const auto& [time, count] : histogram) {
    const u64 lags = time > t ? (time - t + lag - 1) / lag : 0;
    sum += static_cast<double>(count) * static_cast<double>(lags);
    squares += static_cast<double>(count) * std::pow(lags, 2);
  }
  const double mean = sum / pairs;
  return {mean, std::sqrt(std::max(squares / pairs - mean * mean, 0.0) / std::max(pairs - 1, 1.0))};
}

}  // namespace

std::optional<LagEstimate> lag_estimate(const Sample& sample, u64 lag, double eps) {
  const auto longest = sample.time_with_survivors(0);
  if (!longest) return std::nullopt;
  const std::vector<Bin> histogram = sample.histogram();
  const auto at = [&](u64 t) {
    return distance_at(histogram, static_cast<double>(sample.pairs()), lag, t);
  };
  const auto first_within = [&](double level) {
    const auto times = std::views::iota(u64{0}, *longest);
    return static_cast<u64>(
        std::ranges::partition_point(times, [&](u64 t) { return at(t).value > level; }) -
        times.begin());
  };

  const u64 time = first_within(eps);
  const auto [distance, error] = at(time);
  const u64 spread = first_within(eps - error) - first_within(eps + error);
  return LagEstimate{time, static_cast<double>(spread) / 2, distance, error};
}

}  // namespace taumix
