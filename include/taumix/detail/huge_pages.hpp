#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace taumix {

/// Reserves room in a vector or string. Page faults and TLB misses would otherwise take much of
/// the time to read a large graph, and to step on it.
void reserve_in_huge_pages(auto& container, std::size_t count) {
  container.reserve(count);
#ifdef MADV_HUGEPAGE
  constexpr std::size_t page = std::size_t{1} << 21;
  void* begin = container.data();
  std::size_t bytes = count * sizeof(container[0]);
  if (std::align(page, page, begin, bytes) != nullptr)
    madvise(begin, bytes / page * page, MADV_HUGEPAGE);
#endif
}

}  // namespace taumix
