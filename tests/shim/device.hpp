// Lets a host compiler build the unchanged kernel source. It is included before every such file.
// Each lane is a host thread, and runtime.cpp stands in for the CUDA runtime library.
#pragma once

#define TAUMIX_CUDA_SHIM

#include <cuda_runtime.h>

#include <atomic>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's own names
#undef __launch_bounds__
#define __launch_bounds__(threads)

extern thread_local uint3 threadIdx;
extern thread_local uint3 blockIdx;
extern thread_local uint3 blockDim;

long long clock64();
bool __any_sync(unsigned mask, bool predicate);

inline unsigned long long atomicAdd(unsigned long long* address, unsigned long long value) {
  return std::atomic_ref(*address).fetch_add(value);
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
