#include "taumix/sample.hpp"

#include <algorithm>
#include <functional>
#include <utility>

namespace taumix {

Sample::Sample(u64 pairs, std::vector<SurvivalPoint> curve, std::vector<PairRange> censored)
    : pairs_(pairs), curve_(std::move(curve)), censored_(std::move(censored)) {}

Sample Sample::from_bins(std::vector<Bin> bins, std::vector<PairRange> censored) {
  std::ranges::sort(bins, {}, &Bin::time);
  std::ranges::sort(censored, {}, &PairRange::begin);

  Sample sample;
  for (const PairRange& range : censored) {
    if (sample.censored_.empty() || sample.censored_.back().end != range.begin) {
      sample.censored_.push_back(range);
    }
    sample.censored_.back().end = range.end;
    sample.pairs_ += range.size();
  }
  for (const Bin& bin : bins) sample.pairs_ += bin.count;

  u64 survivors = sample.pairs_;
  for (const Bin& bin : bins) {
    if (sample.curve_.empty() || sample.curve_.back().time != bin.time) {
      sample.curve_.push_back({bin.time, 0});
    }
    survivors -= bin.count;
    sample.curve_.back().survivors = survivors;
  }
  return sample;
}

std::vector<Bin> Sample::histogram() const {
  std::vector<Bin> bins;
  bins.reserve(curve_.size());
  u64 before = pairs_;
  for (const auto& [time, survivors] : curve_) {
    bins.push_back({time, std::exchange(before, survivors) - survivors});
  }
  return bins;
}

std::optional<u64> Sample::time_with_survivors(u64 at_most) const {
  const auto point = std::ranges::partition_point(
      curve_, [&](const SurvivalPoint& candidate) { return candidate.survivors > at_most; });
  return point == curve_.end() ? std::nullopt : std::optional(point->time);
}

u64 Sample::total_steps(u64 cap) const {
  u64 steps = censored() * cap;
  for (const auto& [time, count] : histogram()) steps += time * count;
  return steps;
}

void Sample::add_observations(const std::vector<u64>& counts) {
  observations_.resize(std::max(observations_.size(), counts.size()));
  std::ranges::transform(counts, observations_, observations_.begin(), std::plus());
}

Sample& Sample::operator+=(const Sample& other) {
  std::vector<Bin> bins = histogram();
  std::ranges::copy(other.histogram(), std::back_inserter(bins));
  std::vector<PairRange> censored = censored_;
  std::ranges::copy(other.censored_, std::back_inserter(censored));
  Sample sum = from_bins(std::move(bins), std::move(censored));
  sum.add_observations(observations_);
  sum.add_observations(other.observations_);
  return *this = std::move(sum);
}

}  // namespace taumix
