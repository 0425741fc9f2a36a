#include "taumix/detail/sample.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace taumix {
namespace {

Histogram combine_sorted(const std::vector<Bin>& bins) {
  Histogram histogram;
  for (const auto& [value, count] : bins) {
    if (histogram.empty() || histogram.back().value != value) histogram.push_back({value, 0});
    histogram.back().count += count;
  }
  return histogram;
}

Histogram sum_of(const Histogram& x, const Histogram& y) {
  std::vector<Bin> bins;
  std::ranges::merge(x, y, std::back_inserter(bins), {}, &Bin::value, &Bin::value);
  return combine_sorted(bins);
}

}  // namespace

Histogram to_histogram(std::vector<Bin> bins) {
  std::ranges::sort(bins, {}, &Bin::value);
  return combine_sorted(bins);
}

Histogram without_zeros(std::span<const u64> counts) {
  Histogram histogram;
  for (u64 value = 0; value < counts.size(); ++value) {
    if (counts[value] > 0) histogram.push_back({value, counts[value]});
  }
  return histogram;
}

Sample::Sample(PairSet finished, std::optional<PairSet> censored, std::vector<SurvivalPoint> curve,
               Histogram observations)
    : finished_(std::move(finished)),
      censored_(std::move(censored)),
      curve_(std::move(curve)),
      observations_(std::move(observations)) {}

Sample::Sample(PairSet finished, std::optional<PairSet> censored, const Histogram& times,
               Histogram observations)
    : Sample(std::move(finished), std::move(censored), std::vector<SurvivalPoint>(),
             std::move(observations)) {
  curve_.reserve(times.size());
  u64 survivors = pairs();
  for (const auto& [time, count] : times) curve_.push_back({time, survivors -= count});
}

Histogram Sample::histogram() const {
  Histogram bins;
  bins.reserve(curve_.size());
  u64 before = pairs();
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

Sample Sample::without_censored() const {
  if (!censored_) return {};
  return {finished_ - *censored_, PairSet(), histogram(), observations_};
}

Sample& Sample::operator+=(const Sample& other) {
  const u64 all_censored = censored() + other.censored();
  std::optional<PairSet> listed;
  if (censored_ && other.censored_ &&
      lists_censored(pairs() + other.pairs() - all_censored, all_censored)) {
    listed = *censored_ | *other.censored_;
  }
  return *this = {finished_ | other.finished_, std::move(listed),
                  sum_of(histogram(), other.histogram()),
                  sum_of(observations_, other.observations_)};
}

}  // namespace taumix
