#include "kernels/cuda/shapes.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "kernels/cuda/runtime.hpp"
#include "taumix/detail/cuda/launch.hpp"

namespace taumix::gpu {
namespace {

std::size_t shared_limit() { return device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin); }

u64 resident_blocks(const void* kernel, u32 threads, std::size_t shared_bytes) {
  if (shared_bytes > shared_limit()) return 0;
  if (shared_bytes > 0) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize,
                               static_cast<int>(shared_limit())),
          "reserve shared memory");
  }
  int blocks = 0;
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, static_cast<int>(threads),
                                                      shared_bytes),
        "compute the occupancy");
  return static_cast<u64>(blocks) * device_attribute(cudaDevAttrMultiProcessorCount);
}

/// The block size that runs the most pairs at once. The smallest such wins, since it spreads few
/// pairs over more multiprocessors.
Shape thread_shape(Kernel kernel, std::size_t shared_bytes_per_thread, u64 pairs) {
  const auto* entry = reinterpret_cast<const void*>(kernel);
  Shape best;
  for (u32 threads = warp_lanes; threads <= max_block_threads; threads += warp_lanes) {
    const std::size_t shared_bytes = threads * shared_bytes_per_thread;
    const u64 resident = std::min(resident_blocks(entry, threads, shared_bytes) * threads, pairs);
    if (resident > best.resident_pairs) best = {entry, threads, shared_bytes, resident};
  }
  return best;
}

Shape block_shape(const Program& program, Kernel kernel, u32 window, u32 stamps, bool shares_state,
                  u64 pairs) {
  const std::size_t state_units = (program.start.bytes() + sizeof(Words) - 1) / sizeof(Words);
  Shape shape{.kernel = reinterpret_cast<const void*>(kernel),
              .block_threads = window,
              .stamp_count = std::min(std::bit_ceil(program.start.count), stamps),
              .scratch_offset = static_cast<u32>(1 + (shares_state ? state_units : 0)),
              .keeps_state_shared = shares_state};
  shape.shared_bytes = shape.scratch_offset * sizeof(Words) + window * sizeof(Move) * 4 +
                       shape.stamp_count * sizeof(u32) * 2;
  shape.resident_pairs = std::min(resident_blocks(shape.kernel, window, shape.shared_bytes), pairs);
  return shape;
}

/// With 16 stamps a step, false conflicts are about twice as common as true ones. Half as many
/// stamps are a small price for having the state in shared memory.
Shape stamps_shape(const Program& program, u32 window, bool may_share_state, u64 pairs) {
  Shape shape;
  for (const auto& [stamps, shares_state] :
       {std::pair(16, true), {8, true}, {16, false}, {2, false}}) {
    if (shape.resident_pairs > 0 || (shares_state && !may_share_state)) continue;
    shape =
        block_shape(program, program.code.gpu.block, window, stamps * window, shares_state, pairs);
  }
  return shape;
}

}  // namespace

std::vector<Shape> shapes_for(const Program& program, u64 pairs, const Tuning& tuning) {
  if (program.code.gpu.thread_in_global_memory == nullptr)
    throw DeviceError("this method was not compiled for CUDA");
  std::vector<Shape> shapes;
  if (tuning.executor != GpuExecutor::Block) {
    const Shape shared =
        tuning.shared_memory
            ? thread_shape(program.code.gpu.thread_in_shared_memory, program.start.bytes(), pairs)
            : Shape{};
    shapes.push_back(shared.resident_pairs > 0
                         ? shared
                         : thread_shape(program.code.gpu.thread_in_global_memory, 0, pairs));
  }
  if (tuning.executor != GpuExecutor::Thread && program.code.gpu.block != nullptr) {
    const Kernel claiming = tuning.shared_memory ? program.code.gpu.block_with_claims : nullptr;
    // A window that is longer than the state is all conflicts.
    for (u32 window = max_window / 16; window <= max_window; window *= window_growth) {
      if (window > program.start.count && window > max_window / 16) break;
      if (claiming == nullptr || tuning.claims != true)
        shapes.push_back(stamps_shape(program, window, tuning.shared_memory, pairs));
      if (claiming != nullptr && tuning.claims != false)
        shapes.push_back(block_shape(program, claiming, window, 2 * window, true, pairs));
    }
  }
  std::erase_if(shapes, [](const Shape& shape) { return shape.resident_pairs == 0; });
  if (shapes.empty()) {
    throw InputError(
        "--executor block is for the methods that update one vertex from its neighbors");
  }
  return shapes;
}

}  // namespace taumix::gpu
