#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <vector>

#include "taumix/detail/pair_set.hpp"
#include "taumix/rule/portable.hpp"

namespace taumix {

struct Bin {
  u64 value, count;

  bool operator==(const Bin&) const = default;
};

/// The bins that are not empty, in ascending order.
using Histogram = std::vector<Bin>;

/// From bins in any order, several of which may have one value.
Histogram to_histogram(std::vector<Bin> bins);
/// From the count of every value, from 0 on.
Histogram without_zeros(std::span<const u64> counts);

/// A step of the empirical survival curve: how many pairs were still apart after `time` steps.
struct SurvivalPoint {
  u64 time, survivors;

  bool operator==(const SurvivalPoint&) const = default;
};

/// Whether a list of the censored pairs is sure to be short, as it is when few pairs are on one
/// side. Both counts only grow, so the answer does not depend on the order in which samples add.
constexpr bool lists_censored(u64 met, u64 censored) { return std::min(met, censored) <= 5000; }

/// What is known of some pairs. Samples of different pairs add, exactly and in any order, so
/// devices, ranks, shards and interruptions cannot change a result.
class Sample {
 public:
  Sample() = default;
  /// Every finished pair is either counted in `times` or censored. The censored need not be listed.
  Sample(PairSet finished, std::optional<PairSet> censored, const Histogram& times,
         Histogram observations = {});
  /// The same from the curve, which has a point for each distinct meeting time.
  Sample(PairSet finished, std::optional<PairSet> censored, std::vector<SurvivalPoint> curve,
         Histogram observations);

  u64 pairs() const { return finished_.size(); }
  u64 censored() const { return curve_.empty() ? pairs() : curve_.back().survivors; }
  const PairSet& finished_pairs() const { return finished_; }
  const std::optional<PairSet>& censored_pairs() const { return censored_; }
  const std::vector<SurvivalPoint>& curve() const { return curve_; }
  Histogram histogram() const;

  /// The first time with at most that many survivors; none if more were censored.
  std::optional<u64> time_with_survivors(u64 at_most) const;

  /// The sum of all runs' times, a censored run counting as `cap`.
  u64 total_steps(u64 cap) const;

  /// What else the job counted, if anything: for each test time the runs in each bin of a
  /// statistic, or the pairs that met in each state.
  const Histogram& observations() const { return observations_; }

  /// What still holds under a larger cap: nothing, unless the censored pairs are listed.
  Sample without_censored() const;

  /// Adds a sample of other pairs.
  Sample& operator+=(const Sample& other);
  bool operator==(const Sample&) const = default;

 private:
  PairSet finished_;
  std::optional<PairSet> censored_ = PairSet();
  std::vector<SurvivalPoint> curve_;
  Histogram observations_;
};

}  // namespace taumix
