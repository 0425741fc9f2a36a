#pragma once

#include <vector>

#include "taumix/rule/portable.hpp"

namespace taumix {

/// The pairs numbered from `begin` up to, but not including, `end`.
struct PairRange {
  u64 begin = 0, end = 0;

  u64 size() const { return end - begin; }
  bool operator==(const PairRange&) const = default;
};

/// Numbers of pairs, kept as ascending ranges that neither touch nor are empty.
class PairSet {
 public:
  PairSet() = default;
  PairSet(u64 begin, u64 end) : PairSet(std::vector<PairRange>{{begin, end}}) {}
  /// The union of ranges in any order.
  explicit PairSet(std::vector<PairRange> ranges);

  const std::vector<PairRange>& ranges() const { return ranges_; }
  u64 size() const { return size_; }
  bool empty() const { return size_ == 0; }

  /// The members whose ranks, counted from 0, lie in `ranks`.
  PairSet slice(PairRange ranks) const;
  /// Removes and returns the `count` smallest members, or all if there are fewer.
  PairSet take(u64 count);

  PairSet operator|(const PairSet& other) const;
  PairSet operator-(const PairSet& other) const;
  PairSet operator&(const PairSet& other) const { return *this - (*this - other); }
  bool operator==(const PairSet&) const = default;

 private:
  /// It must not begin before the last range does.
  void append(PairRange range);

  std::vector<PairRange> ranges_;
  u64 size_ = 0;
};

}  // namespace taumix
