#include <algorithm>
#include <boost/math/special_functions/beta.hpp>
#include <boost/math/special_functions/log1p.hpp>
#include <boost/math/tools/roots.hpp>
#include <cmath>
#include <ranges>

#include "taumix/detail/statistics.hpp"

namespace taumix {
namespace {

/// With this many pairs on both sides of k, the incomplete beta function is slow or fails.
bool is_huge(u64 k, u64 trials) { return std::min(k, trials - k) >= 1'000'000'000; }

/// Zubkov and Serov's upper bound (2013), which is below P[Binomial(trials, p) <= k + 1].
double binomial_cdf_bound(u64 k, u64 trials, double p) {
  const auto n = static_cast<double>(trials);
  const double x = static_cast<double>(k + 1) / n;
  if (p >= 1 || (x - p) / (1 - x) <= -1) return 0;
  if ((p - x) / x <= -1) return 1;
  const double divergence =
      -x * boost::math::log1pmx((p - x) / x) - (1 - x) * boost::math::log1pmx((x - p) / (1 - x));
  return std::erfc(std::copysign(std::sqrt(n * divergence), p - x)) / 2;
}

/// P[Binomial(trials, p) <= k], for k < trials.
double binomial_cdf(u64 k, u64 trials, double p) {
  if (is_huge(k, trials)) return binomial_cdf_bound(k, trials, p);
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
  const double level = alpha / ((k + 1) * (k + 2));
  if (!is_huge(survivors, pairs)) {
    return boost::math::ibetac_inv(k + 1, static_cast<double>(pairs - survivors), level);
  }
  const auto excess = [&](double p) { return binomial_cdf(survivors, pairs, p) - level; };
  return boost::math::tools::bisect(excess, k / static_cast<double>(pairs), 1.0,
                                    boost::math::tools::eps_tolerance<double>())
      .second;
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
