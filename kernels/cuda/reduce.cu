// All use of Thrust, which is slow to compile. Only the finished curve leaves the device.
#include "kernels/cuda/reduce.hpp"

#include <thrust/copy.h>
#include <thrust/device_vector.h>
#include <thrust/execution_policy.h>
#include <thrust/iterator/constant_iterator.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/system_error.h>

#include <cstddef>
#include <new>
#include <vector>

#include "kernels/cuda/launch.hpp"
#include "taumix/error.hpp"

namespace taumix::gpu {

/// True at each offset where a run of censored pairs begins or ends.
struct IsCensoringEdge {
  const u64* times;
  u64 count;

  TAUMIX_HD bool operator()(u64 i) const {
    return (i > 0 && times[i - 1] == censored_time) != (i < count && times[i] == censored_time);
  }
};

namespace {

using DeviceVector = thrust::device_vector<u64>;

std::vector<u64> download(DeviceVector::const_iterator begin, DeviceVector::const_iterator end) {
  std::vector<u64> values(end - begin);
  thrust::copy(begin, end, values.begin());
  return values;
}

std::vector<PairRange> censored_pairs(const u64* times, PairRange batch) {
  DeviceVector buffer(batch.size() + 1);
  const auto end = thrust::copy_if(thrust::device, thrust::counting_iterator<u64>(0),
                                   thrust::counting_iterator<u64>(batch.size() + 1), buffer.begin(),
                                   IsCensoringEdge{times, batch.size()});
  const std::vector<u64> edges = download(buffer.begin(), end);
  std::vector<PairRange> ranges;
  for (std::size_t i = 0; i < edges.size(); i += 2) {
    ranges.push_back({batch.begin + edges[i], batch.begin + edges[i + 1]});
  }
  return ranges;
}

std::vector<SurvivalPoint> survival_curve(u64* raw_times, u64 count) {
  const thrust::device_ptr<u64> times(raw_times);
  const auto times_end = times + static_cast<std::ptrdiff_t>(count);
  thrust::sort(times, times_end);

  DeviceVector distinct(count);
  DeviceVector counts(count);
  const auto ends = thrust::reduce_by_key(times, times_end, thrust::constant_iterator<u64>(1),
                                          distinct.begin(), counts.begin());
  thrust::inclusive_scan(counts.begin(), ends.second, counts.begin());

  const std::vector<u64> time = download(distinct.begin(), ends.first);
  const std::vector<u64> met_by = download(counts.begin(), ends.second);
  std::vector<SurvivalPoint> curve;
  for (std::size_t i = 0; i < time.size() && time[i] != censored_time; ++i) {
    curve.push_back({time[i], count - met_by[i]});
  }
  return curve;
}

}  // namespace

Sample reduce_times(u64* times, PairRange batch) {
  try {
    std::vector<PairRange> censored = censored_pairs(times, batch);  // before the sort
    return {batch.size(), survival_curve(times, batch.size()), std::move(censored)};
  } catch (const thrust::system_error& error) {
    throw DeviceError(concat("CUDA could not reduce the meeting times: ", error.what()));
  } catch (const std::bad_alloc&) {
    throw DeviceError("CUDA could not reduce the meeting times: out of memory");
  }
}

}  // namespace taumix::gpu
