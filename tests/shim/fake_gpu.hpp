#pragma once

#include <array>
#include <cstddef>

namespace taumix::test {

/// The GPU that the shim pretends to be. Tests may change it between runs.
struct FakeGpu {
  static constexpr int largest_shared_limit = 227 * 1024;

  int driver_version = 12'000;
  int devices = 1;
  int broken_device = -1;  // whose kernels do not load
  int multiprocessors = 2;
  int threads_per_multiprocessor = 64;
  int blocks_per_multiprocessor = 16;
  int shared_limit = 64 * 1024;
  int cycles_per_round = 0;
  std::size_t memory = std::size_t{1} << 30;

  int calls = 0;          // to the runtime, other than cudaFree
  int failing_call = -1;  // the number of the call that is to fail
  int launches = 0;
  std::array<int, 8> launches_on{};
  unsigned last_block_threads = 0;
  std::size_t last_shared_bytes = 0;
  std::size_t allocated = 0;
};

FakeGpu& fake_gpu();

}  // namespace taumix::test
