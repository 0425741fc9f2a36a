#include <boost/math/special_functions/beta.hpp>
#include <cmath>
#include <ranges>

#include "taumix/statistics.hpp"

namespace taumix {
namespace {

/// P[Binomial(trials, p) <= k], for k < trials.
double binomial_cdf(u64 k, u64 trials, double p) {
  return boost::math::ibetac(static_cast<double>(k + 1), static_cast<double>(trials - k), p);
}

}  // namespace

std::optional<u64> allowed_survivors(u64 pairs, double eps, double alpha) {
  const auto counts = std::views::iota(u64{0}, pairs);
  const auto too_many = std::ranges::partition_point(
      counts, [&](u64 k) { return binomial_cdf(k, pairs, eps) <= alpha; });
  const auto allowed_counts = static_cast<u64>(too_many - counts.begin());
  return allowed_counts == 0 ? std::nullopt : std::optional(allowed_counts - 1);
}

double pairs_needed(double eps, double alpha) {
  return std::ceil(std::log(alpha) / std::log1p(-eps));
}

std::optional<u64> quantile_bound(const Sample& sample, double eps, double alpha) {
  const auto survivors = allowed_survivors(sample.pairs(), eps, alpha);
  return survivors ? sample.time_with_survivors(*survivors) : std::nullopt;
}

double survival_band(u64 pairs, u64 survivors, double alpha) {
  if (survivors == pairs) return 1;
  const auto k = static_cast<double>(survivors);
  return boost::math::ibetac_inv(k + 1, static_cast<double>(pairs - survivors),
                                 alpha / ((k + 1) * (k + 2)));
}

std::optional<u64> extrapolated_bound(const Sample& sample, double eps, double alpha) {
  double best = HUGE_VAL;
  for (const SurvivalPoint& point : std::views::reverse(sample.curve())) {
    const auto steps_if = [&](double survival) {
      return static_cast<double>(point.time) * std::ceil(std::log(eps) / std::log(survival));
    };
    // The band is costly, and lies above the empirical curve, which rules most points out.
    const double empirical =
        static_cast<double>(point.survivors) / static_cast<double>(sample.pairs());
    if (steps_if(empirical) >= best) continue;
    const double band = survival_band(sample.pairs(), point.survivors, alpha);
    if (band < 1) best = std::min(best, steps_if(band));
  }
  return whole_steps(best);
}

std::optional<u64> whole_steps(double steps) {
  return steps < 0x1p63 ? std::optional(static_cast<u64>(std::ceil(steps))) : std::nullopt;
}

}  // namespace taumix
