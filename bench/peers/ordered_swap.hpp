#pragma once

#include <algorithm>
#include <vector>

#include "bench/peers/cells.hpp"

namespace bench {

/// Swaps the i-th of one sorted list with the i-th of the other, and fixes everything else.
inline int ordered_swap(const Both<std::vector<int>>& lists, int value) {
  const auto shorter = static_cast<std::ptrdiff_t>(std::min(lists.x.size(), lists.y.size()));
  const auto in_x = std::ranges::lower_bound(lists.x, value) - lists.x.begin();
  if (in_x < shorter && lists.x[in_x] == value) return lists.y[in_x];
  const auto in_y = std::ranges::lower_bound(lists.y, value) - lists.y.begin();
  return in_y < shorter && lists.y[in_y] == value ? lists.x[in_y] : value;
}

}  // namespace bench
