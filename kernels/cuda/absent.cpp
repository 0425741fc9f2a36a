// Stands in for the rest of this folder in a build without the CUDA toolkit.
#include "kernels/executor.hpp"
#include "taumix/detail/error.hpp"

namespace taumix {

GpuStatus gpu_status(u32 /*number*/) {
  return {.present = has_nvidia_hardware(), .description = "taumix was built without CUDA"};
}

std::unique_ptr<Memory> gpu::make_memory(u32 /*device*/) {
  throw DeviceError(gpu_status().description);
}

std::unique_ptr<Executor> gpu::make_executor(const Program& /*program*/, const Job& /*job*/,
                                             u64 /*pairs*/, const Tuning& /*tuning*/,
                                             Memory& /*memory*/) {
  throw DeviceError(gpu_status().description);
}

}  // namespace taumix
