#include "taumix/detail/pair_set.hpp"

#include <algorithm>
#include <iterator>

namespace taumix {

PairSet::PairSet(std::vector<PairRange> ranges) {
  std::ranges::sort(ranges, {}, &PairRange::begin);
  for (const PairRange& range : ranges) append(range);
}

void PairSet::append(PairRange range) {
  if (range.begin >= range.end) return;
  if (ranges_.empty() || ranges_.back().end < range.begin) {
    ranges_.push_back({range.begin, range.begin});
  }
  const u64 end = std::max(ranges_.back().end, range.end);
  size_ += end - ranges_.back().end;
  ranges_.back().end = end;
}

PairSet PairSet::slice(PairRange ranks) const {
  PairSet part;
  u64 before = 0;
  for (const PairRange& range : ranges_) {
    if (before >= ranks.end) break;
    const auto member = [&](u64 rank) {
      return range.begin + std::clamp(rank, before, before + range.size()) - before;
    };
    part.append({member(ranks.begin), member(ranks.end)});
    before += range.size();
  }
  return part;
}

PairSet PairSet::take(u64 count) {
  PairSet front = slice({0, count});
  *this = slice({count, size_});
  return front;
}

PairSet PairSet::operator|(const PairSet& other) const {
  std::vector<PairRange> both;
  std::ranges::merge(ranges_, other.ranges_, std::back_inserter(both), {}, &PairRange::begin,
                     &PairRange::begin);
  PairSet sum;
  for (const PairRange& range : both) sum.append(range);
  return sum;
}

PairSet PairSet::operator-(const PairSet& other) const {
  PairSet rest;
  auto cut = other.ranges_.begin();
  for (auto [begin, end] : ranges_) {
    for (; cut != other.ranges_.end() && cut->begin < end; ++cut) {
      rest.append({begin, cut->begin});
      begin = std::max(begin, cut->end);
      if (cut->end > end) break;  // it may cut the next range too
    }
    rest.append({begin, end});
  }
  return rest;
}

}  // namespace taumix
