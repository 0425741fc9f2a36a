// All use of Thrust, which is slow to compile. Only the histogram leaves the device.
#include "kernels/cuda/reduce.hpp"

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/functional.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/reduce.h>
#include <thrust/sort.h>
#include <thrust/system_error.h>
#include <thrust/transform.h>

#include <cstddef>
#include <new>
#include <numeric>
#include <utility>
#include <vector>

#include "taumix/detail/error.hpp"

namespace taumix::gpu {
namespace {

using DeviceVector = thrust::device_vector<u64>;
using DevicePointer = thrust::device_ptr<u64>;

std::vector<u64> to_host(DeviceVector::const_iterator begin, DeviceVector::const_iterator end) {
  std::vector<u64> values(end - begin);
  thrust::copy(begin, end, values.begin());
  return values;
}

/// The distinct values, and how many are at most each.
struct Cumulative {
  std::vector<u64> values, counts;
};

/// Less their ranks, consecutive numbers are equal.
Cumulative sort_and_count(std::span<u64> values, bool less_ranks) {
  if (values.empty()) return {};
  try {
    const DevicePointer begin(values.data());
    const DevicePointer end(values.data() + values.size());
    thrust::sort(begin, end);
    if (less_ranks) {
      thrust::transform(begin, end, thrust::counting_iterator<u64>(0), begin, thrust::minus<u64>());
    }
    DeviceVector distinct(values.size());
    DeviceVector counts(values.size());
    const auto ends = thrust::reduce_by_key(begin, end, thrust::constant_iterator<u64>(1),
                                            distinct.begin(), counts.begin());
    // The counts are fetched anyway, and Thrust's scan races on sm_90 in CCCL 3.3.3.
    std::vector<u64> sums = to_host(counts.begin(), ends.second);
    std::partial_sum(sums.begin(), sums.end(), sums.begin());
    return {to_host(distinct.begin(), ends.first), std::move(sums)};
  } catch (const thrust::system_error& error) {
    throw DeviceError(concat("CUDA could not reduce the meeting times: ", error.what()));
  } catch (const std::bad_alloc&) {
    throw DeviceError("CUDA could not reduce the meeting times: out of memory");
  }
}

}  // namespace

std::vector<SurvivalPoint> reduce_times(std::span<u64> times, u64 pairs) {
  const auto [time, met_by] = sort_and_count(times, false);
  std::vector<SurvivalPoint> curve(time.size());
  for (std::size_t i = 0; i < curve.size(); ++i) curve[i] = {time[i], pairs - met_by[i]};
  return curve;
}

PairSet reduce_pairs(std::span<u64> numbers) {
  const auto [offset, end_rank] = sort_and_count(numbers, true);
  std::vector<PairRange> ranges(offset.size());
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    ranges[i] = {offset[i] + (i == 0 ? 0 : end_rank[i - 1]), offset[i] + end_rank[i]};
  }
  return PairSet(std::move(ranges));
}

}  // namespace taumix::gpu
