// The part of the CUDA runtime that taumix calls, with the real signatures and the real limits.
// Fresh memory holds rubbish, and writing past an allocation or past shared memory is an error.
#include <algorithm>
#include <array>
#include <barrier>
#include <boost/align/aligned_allocator.hpp>
#include <cstring>
#include <deque>
#include <map>
#include <mutex>
#include <thread>
#include <vector>

#include "taumix/detail/cuda/launch.hpp"
#include "taumix/detail/program.hpp"
#include "tests/shim/device.hpp"
#include "tests/shim/fake_gpu.hpp"

// NOLINTBEGIN(readability-identifier-naming): CUDA's own names
thread_local uint3 threadIdx;
thread_local uint3 blockIdx;
thread_local uint3 blockDim;
// NOLINTEND(readability-identifier-naming)

namespace taumix::gpu {
// NOLINTNEXTLINE(modernize-avoid-c-arrays, misc-use-internal-linkage): the kernel declares it
Words shared_memory[test::FakeGpu::largest_shared_limit / sizeof(Words)];
}  // namespace taumix::gpu

taumix::test::FakeGpu& taumix::test::fake_gpu() {
  static FakeGpu gpu;
  return gpu;
}

namespace {

using taumix::gpu::warp_lanes;
using taumix::test::fake_gpu;

constexpr unsigned char rubbish = 0xA5;
constexpr std::size_t guard_bytes = 256;
constexpr std::size_t default_shared_limit = std::size_t{48} * 1024;

/// Host threads take turns, whole launches included, since there is one shared memory.
std::recursive_mutex turn;
thread_local int own_device = 0;

/// Aligned as cudaMalloc's is.
using Storage = std::vector<unsigned char, boost::alignment::aligned_allocator<unsigned char, 256>>;

struct Device {
  std::map<const void*, Storage> allocations;
  std::map<const void*, std::size_t> opted_shared_limits;
};

Device& device() {
  static std::map<int, Device> devices;
  return devices[own_device];
}

cudaError_t count_call() {
  const std::scoped_lock lock(turn);
  return fake_gpu().calls++ == fake_gpu().failing_call ? cudaErrorUnknown : cudaSuccess;
}

bool is_on_device(const void* pointer, std::size_t bytes) {
  auto block = device().allocations.upper_bound(pointer);
  if (block == device().allocations.begin()) return false;
  const auto& storage = (--block)->second;
  return static_cast<const unsigned char*>(pointer) + bytes <=
         storage.data() + storage.size() - guard_bytes;
}

bool is_untouched(const unsigned char* guard) {
  return std::all_of(guard, guard + guard_bytes, [](unsigned char c) { return c == rubbish; });
}

std::size_t shared_limit_of(const void* kernel) {
  return std::max(default_shared_limit, device().opted_shared_limits[kernel]);
}

/// A warp or a block, whose threads can wait for each other.
class Group {
 public:
  explicit Group(unsigned threads) : barrier_(threads, CloseBallot{this}) {}

  int count_votes(bool vote) {
    if (vote) votes_.fetch_add(1, std::memory_order_relaxed);
    barrier_.arrive_and_wait();
    return outcome_;
  }

 private:
  struct CloseBallot {
    Group* group;
    void operator()() const noexcept { group->outcome_ = group->votes_.exchange(0); }
  };
  std::atomic<int> votes_ = 0;
  int outcome_ = 0;
  std::barrier<CloseBallot> barrier_;
};

thread_local Group* own_warp = nullptr;
thread_local Group* own_block = nullptr;

void run_block(taumix::gpu::Kernel kernel, const taumix::gpu::Launch& launch, unsigned block,
               unsigned threads) {
  Group whole(threads);
  std::deque<Group> warps;
  while (warps.size() < threads / warp_lanes) warps.emplace_back(warp_lanes);
  std::vector<std::jthread> lanes;
  lanes.reserve(threads);
  for (unsigned thread = 0; thread < threads; ++thread) {
    lanes.emplace_back([&, thread] {
      threadIdx = {thread, 0, 0};
      blockIdx = {block, 0, 0};
      blockDim = {threads, 1, 1};
      own_warp = &warps[thread / warp_lanes];
      own_block = &whole;
      kernel(launch);
    });
  }
}

}  // namespace

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's own names
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)
long long clock64() {
  thread_local long long cycles = 0;
  return cycles += fake_gpu().cycles_per_round;
}

bool __any_sync(unsigned /*mask*/, bool predicate) { return own_warp->count_votes(predicate) > 0; }

int __syncthreads_count(bool predicate) { return own_block->count_votes(predicate); }

const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorUnknown ? "injected failure" : "the shim refused the call";
}

cudaError_t cudaGetLastError() { return cudaSuccess; }

cudaError_t cudaDriverGetVersion(int* version) {
  *version = fake_gpu().driver_version;
  return count_call();
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = fake_gpu().devices;
  return count_call();
}

cudaError_t cudaSetDevice(int number) {
  if (number >= fake_gpu().devices) return cudaErrorInvalidDevice;
  own_device = number;
  return count_call();
}

cudaError_t cudaGetDevice(int* number) {
  *number = own_device;
  return count_call();
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int /*device*/) {
  std::ranges::copy("shim", properties->name);
  return count_call();
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int /*device*/) {
  if (attribute == cudaDevAttrMultiProcessorCount) {
    *value = fake_gpu().multiprocessors;
  } else if (attribute == cudaDevAttrMaxSharedMemoryPerBlockOptin) {
    *value = fake_gpu().shared_limit;
  } else {
    return cudaErrorInvalidValue;
  }
  return count_call();
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes* /*attributes*/, const void* /*kernel*/) {
  return own_device == fake_gpu().broken_device ? cudaErrorNoKernelImageForDevice : count_call();
}

cudaError_t cudaFuncSetAttribute(const void* kernel, cudaFuncAttribute attribute, int value) {
  const std::scoped_lock lock(turn);
  if (attribute != cudaFuncAttributeMaxDynamicSharedMemorySize || value > fake_gpu().shared_limit) {
    return cudaErrorInvalidValue;
  }
  device().opted_shared_limits[kernel] = value;
  return count_call();
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int* blocks, const void* kernel,
                                                          int threads, std::size_t shared_bytes) {
  const std::scoped_lock lock(turn);
  *blocks = shared_bytes > shared_limit_of(kernel)
                ? 0
                : std::min({fake_gpu().blocks_per_multiprocessor,
                            fake_gpu().threads_per_multiprocessor / threads,
                            fake_gpu().shared_limit / std::max(static_cast<int>(shared_bytes), 1)});
  return count_call();
}

cudaError_t cudaMemGetInfo(std::size_t* free_bytes, std::size_t* total_bytes) {
  const std::scoped_lock lock(turn);
  *free_bytes = fake_gpu().memory - fake_gpu().allocated;
  *total_bytes = fake_gpu().memory;
  return count_call();
}

cudaError_t cudaMalloc(void** pointer, std::size_t bytes) {
  const std::scoped_lock lock(turn);
  if (const cudaError_t status = count_call(); status != cudaSuccess) return status;
  if (fake_gpu().allocated + bytes > fake_gpu().memory) return cudaErrorMemoryAllocation;
  fake_gpu().allocated += bytes;
  Storage storage(bytes + guard_bytes, rubbish);
  *pointer = storage.data();
  device().allocations[*pointer] = std::move(storage);
  return cudaSuccess;
}

cudaError_t cudaFree(void* pointer) {
  const std::scoped_lock lock(turn);
  fake_gpu().allocated -= device().allocations.at(pointer).size() - guard_bytes;
  device().allocations.erase(pointer);
  return cudaSuccess;
}

cudaError_t cudaMemset(void* pointer, int value, std::size_t bytes) {
  const std::scoped_lock lock(turn);
  if (!is_on_device(pointer, bytes)) return cudaErrorInvalidValue;
  std::memset(pointer, value, bytes);
  return count_call();
}

cudaError_t cudaMemcpy(void* to, const void* from, std::size_t bytes, cudaMemcpyKind kind) {
  const std::scoped_lock lock(turn);
  if (!is_on_device(kind == cudaMemcpyHostToDevice ? to : from, bytes))
    return cudaErrorInvalidValue;
  std::memcpy(to, from, bytes);
  return count_call();
}

cudaError_t cudaLaunchKernel(const void* kernel, dim3 grid, dim3 block, void** arguments,
                             std::size_t shared_bytes, cudaStream_t /*stream*/) {
  const std::scoped_lock lock(turn);
  if (grid.x == 0 || block.x == 0 || block.x % warp_lanes != 0 ||
      block.x > taumix::gpu::max_window || shared_bytes > shared_limit_of(kernel)) {
    return cudaErrorInvalidConfiguration;
  }
  ++fake_gpu().launches;
  ++fake_gpu().launches_on.at(own_device);
  fake_gpu().last_shared_bytes = shared_bytes;
  fake_gpu().last_block_threads = block.x;

  auto* shared = reinterpret_cast<unsigned char*>(taumix::gpu::shared_memory);
  for (unsigned index = 0; index < grid.x; ++index) {
    std::memset(shared, rubbish, shared_bytes + guard_bytes);
    run_block(reinterpret_cast<taumix::gpu::Kernel>(const_cast<void*>(kernel)),
              *static_cast<const taumix::gpu::Launch*>(arguments[0]), index, block.x);
    if (!is_untouched(shared + shared_bytes)) return cudaErrorIllegalAddress;
  }
  for (const auto& [pointer, storage] : device().allocations) {
    if (!is_untouched(storage.data() + storage.size() - guard_bytes))
      return cudaErrorIllegalAddress;
  }
  return count_call();
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
