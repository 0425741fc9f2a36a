// Finds out whether there is a GPU that this build can use, and puts arrays on it.
#include <cuda_runtime.h>

#include <algorithm>
#include <memory>
#include <vector>

#include "kernels/cuda/runtime.hpp"
#include "kernels/executor.hpp"

namespace taumix {
namespace gpu {
namespace {

/// Built for the same architectures as the real kernels, so it loads exactly where they do.
__global__ void probe() {}

std::string usable_gpu_name(int device) {
  check(cudaSetDevice(device), "select a GPU");
  cudaDeviceProp properties{};
  check(cudaGetDeviceProperties(&properties, device), "query the GPU");
  const std::string name =
      concat(properties.name, " (sm_", properties.major, properties.minor, ")");
  cudaFuncAttributes attributes{};
  check(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(probe)),
        concat("load this build's kernels on ", name).c_str());
  return name;
}

class DeviceMemory final : public Memory {
 public:
  Backend backend() const override { return Backend::Cuda; }

 private:
  const void* place_bytes(std::span<const std::byte> bytes) override {
    if (bytes.empty()) return nullptr;
    std::byte* copy = copies_.emplace_back(allocate<std::byte>(bytes.size())).get();
    upload(copy, bytes);
    return copy;
  }

  std::vector<DeviceArray<std::byte>> copies_;
};

}  // namespace

std::unique_ptr<Memory> make_memory(u32 device) {
  check(cudaSetDevice(static_cast<int>(device)), "select a GPU");
  return std::make_unique<DeviceMemory>();
}

}  // namespace gpu

GpuStatus gpu_status(u32 number) {
  int count = 0;
  try {
    int driver_version = 0;
    gpu::check(cudaDriverGetVersion(&driver_version), "query the driver");
    if (driver_version == 0) {
      return {.present = has_nvidia_hardware(), .description = "no CUDA driver was found"};
    }
    gpu::check(cudaGetDeviceCount(&count), "find a GPU");
    const std::string name = gpu::usable_gpu_name(static_cast<int>(number) % std::max(count, 1));
    return {.usable = true, .present = true, .description = name, .count = static_cast<u32>(count)};
  } catch (const DeviceError& error) {
    return {.present = true, .description = error.what(), .count = static_cast<u32>(count)};
  }
}

}  // namespace taumix
