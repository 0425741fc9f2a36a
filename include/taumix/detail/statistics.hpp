// Exact confidence bounds from a sample of meeting times. `alpha` is one minus the confidence.
// docs/guarantee.md has the proofs.
#pragma once

#include <optional>
#include <span>

#include "taumix/detail/sample.hpp"
#include "taumix/rule/portable.hpp"

namespace taumix {

/// The largest k with P[Binomial(pairs, eps) <= k] <= alpha. There is none for too few pairs.
std::optional<u64> allowed_survivors(u64 pairs, double eps, double alpha);

/// The fewest pairs for which `allowed_survivors` exists. It can exceed any integer type.
double pairs_needed(double eps, double alpha);

/// An upper confidence bound on the first t with P[T > t] <= eps, from one order statistic.
std::optional<u64> quantile_bound(const Sample& sample, double eps, double alpha);

/// An upper bound on P[T > t] where that many pairs survive t. It holds for all t at once.
double survival_band(u64 pairs, u64 survivors, double alpha);

/// A bound on τ(eps) for any eps, from the band and dbar(kt) <= dbar(t)^k. For certificates only.
std::optional<u64> extrapolated_bound(const Sample& sample, double eps, double alpha);

/// A lower confidence bound on the distance between the law that `counts` were drawn from and
/// `law`, by Dvoretzky, Kiefer and Wolfowitz's inequality. It may be negative.
double distance_from_law(std::span<const u64> counts, std::span<const double> law, double alpha);

/// The same for the distance of one of two laws, at least, from π; `high` tends to higher bins.
double distance_from_two_starts(std::span<const u64> high, std::span<const u64> low, double alpha);

/// The first time at which the lagged estimate of the distance from π is at most ε.
struct LagEstimate {
  u64 time;
  double time_error;  // one standard error, carried over from the distance's
  double distance, distance_error;
  u64 time_without_longest = 0;  // what the few longest runs do not decide

  /// The true time is taken to be no later than this.
  double latest() const { return static_cast<double>(time) + 3 * time_error; }
};

/// Biswas, Jacob and Vanetti's estimate, which is no confidence bound. None if a run was censored.
std::optional<LagEstimate> lag_estimate(const Sample& sample, u64 lag, double eps);

/// Rounds a bound up; none if it is beyond 2^63.
std::optional<u64> whole_steps(double steps);

/// What a censored run leaves unknown is empty.
struct Summary {
  std::optional<double> mean, standard_error;
  std::optional<u64> median, longest;
};

Summary summarize(const Sample& sample);

}  // namespace taumix
