// The host's Philox against cuRAND's generator, as curand_init lays it out. That compiles for the
// host too, so only the second test needs a GPU.
#define QUALIFIERS static inline __host__ __device__
#include <curand_kernel.h>
#include <gtest/gtest.h>

#include <array>

#include "kernels/cuda/runtime.hpp"
#include "taumix/detail/execution.hpp"
#include "taumix/rule/philox.hpp"

namespace taumix::test {
namespace {

constexpr std::array<u64, 5> awkward{0, 1, 0xFFFF'FFFF, 0x1'0000'0000, 0x1234'5678'9ABC'DEF0};

__host__ __device__ Words from_curand(u64 seed, u64 pair, u64 block) {
  curandStatePhilox4_32_10_t state;
  curand_init(seed, pair, 4 * block, &state);
  const uint4 words = curand4(&state);
  return {words.x, words.y, words.z, words.w};
}

__global__ void generate(u64 seed, u64 pair, u64 block, Words* words) {
  *words = from_curand(seed, pair, block);
}

void expect_equal_to_philox(Words (*generator)(u64, u64, u64)) {
  for (const u64 seed : awkward) {
    for (const u64 pair : awkward) {
      for (const u64 block : awkward) {
        EXPECT_EQ(generator(seed, pair, block), Philox::generate(seed, pair, block));
      }
    }
  }
}

TEST(Curand, EqualsPhiloxOnTheHost) { expect_equal_to_philox(from_curand); }

TEST(Curand, EqualsPhiloxOnTheDevice) {
  if (const GpuStatus status = gpu_status(); !status.usable) GTEST_SKIP() << status.description;
  expect_equal_to_philox([](u64 seed, u64 pair, u64 block) {
    const auto on_device = gpu::allocate<Words>(1);
    generate<<<1, 1>>>(seed, pair, block, on_device.get());
    gpu::check(cudaGetLastError(), "launch");
    Words words{};
    gpu::check(cudaMemcpy(&words, on_device.get(), sizeof(words), cudaMemcpyDeviceToHost), "copy");
    return words;
  });
}

}  // namespace
}  // namespace taumix::test
