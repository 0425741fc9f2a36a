// What a range of pairs gave: the exact law of their meeting times. Samples merge by addition.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "taumix/portable.hpp"

namespace taumix {

/// The pairs numbered from `begin` up to, but not including, `end`.
struct PairRange {
  u64 begin = 0, end = 0;

  u64 size() const { return end - begin; }
  bool operator==(const PairRange&) const = default;
};

struct Bin {
  u64 time, count;

  bool operator==(const Bin&) const = default;
};

/// A step of the empirical survival curve: how many pairs were still apart after `time` steps.
struct SurvivalPoint {
  u64 time, survivors;

  bool operator==(const SurvivalPoint&) const = default;
};

class Sample {
 public:
  Sample() = default;
  /// `curve` has a point for each distinct meeting time, in ascending order; `censored` ascends.
  Sample(u64 pairs, std::vector<SurvivalPoint> curve, std::vector<PairRange> censored);

  /// Either list may be in any order, and a time may have several bins.
  static Sample from_bins(std::vector<Bin> bins, std::vector<PairRange> censored = {});

  u64 pairs() const { return pairs_; }
  u64 censored() const { return curve_.empty() ? pairs_ : curve_.back().survivors; }
  const std::vector<PairRange>& censored_pairs() const { return censored_; }
  const std::vector<SurvivalPoint>& curve() const { return curve_; }
  std::vector<Bin> histogram() const;

  /// The first time with at most that many survivors; none if more were censored.
  std::optional<u64> time_with_survivors(u64 at_most) const;

  /// The sum of all runs' times, a censored run counting as `cap`.
  u64 total_steps(u64 cap) const;

  /// What else the job counted, if anything: for each test time the runs in each bin of a
  /// statistic, or the pairs that met in each state.
  const std::vector<u64>& observations() const { return observations_; }
  void add_observations(const std::vector<u64>& counts);

  /// Adds a sample of other pairs.
  Sample& operator+=(const Sample& other);
  bool operator==(const Sample&) const = default;

 private:
  u64 pairs_ = 0;
  std::vector<SurvivalPoint> curve_;
  std::vector<PairRange> censored_;
  std::vector<u64> observations_;
};

}  // namespace taumix
