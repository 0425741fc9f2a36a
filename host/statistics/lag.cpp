// With one copy L steps ahead and T the time until they meet after that,
// TV(P^t(x, ·), π) <= E[max(0, ⌈(T − t) / L⌉)].
#include <algorithm>
#include <cmath>
#include <ranges>

#include "taumix/detail/statistics.hpp"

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

u64 first_within(const Histogram& histogram, double pairs, u64 lag, double level) {
  const auto times = std::views::iota(u64{0}, histogram.empty() ? 0 : histogram.back().value);
  const auto is_above = [&](u64 t) { return distance_at(histogram, pairs, lag, t).value > level; };
  return static_cast<u64>(std::ranges::partition_point(times, is_above) - times.begin());
}

Histogram without_longest(Histogram histogram) {
  constexpr int few = 3;
  for (int run = 0; run < few && !histogram.empty(); ++run) {
    if (--histogram.back().count == 0) histogram.pop_back();
  }
  return histogram;
}

}  // namespace

std::optional<LagEstimate> lag_estimate(const Sample& sample, u64 lag, double eps) {
  if (!sample.time_with_survivors(0)) return std::nullopt;
  const Histogram histogram = sample.histogram();
  const auto pairs = static_cast<double>(sample.pairs());
  const auto time_for = [&](double level) {
    return static_cast<double>(first_within(histogram, pairs, lag, level));
  };

  const u64 time = first_within(histogram, pairs, lag, eps);
  const auto [distance, error] = distance_at(histogram, pairs, lag, time);
  // The curve is convex and may fall in large steps, so three errors can reach much further than
  // three times as far as one does.
  const double time_error = std::max((time_for(eps - error) - time_for(eps + error)) / 2,
                                     (time_for(eps - 3 * error) - static_cast<double>(time)) / 3);
  return LagEstimate{time, time_error, distance, error,
                     first_within(without_longest(histogram), pairs, lag, eps)};
}

}  // namespace taumix
