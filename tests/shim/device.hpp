// Lets a host compiler build the unchanged kernel source. It is included before every such file.
// Each lane is a host thread, and runtime.cpp stands in for the CUDA runtime library.
#pragma once

#define TAUMIX_CUDA_SHIM

#include <cuda_runtime.h>

#include <algorithm>
#include <atomic>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming): CUDA's own names
#undef __launch_bounds__
#define __launch_bounds__(...)

extern thread_local uint3 threadIdx;
extern thread_local uint3 blockIdx;
extern thread_local uint3 blockDim;

long long clock64();
bool __any_sync(unsigned mask, bool predicate);
inline void __syncwarp() { __any_sync(~0U, false); }
int __syncthreads_count(bool predicate);
inline bool __syncthreads_or(bool predicate) { return __syncthreads_count(predicate) > 0; }
inline void __syncthreads() { __syncthreads_count(false); }

// Relaxed, as CUDA's are. Stronger ones would hide a missing barrier from ThreadSanitizer.
inline unsigned long long atomicAdd(unsigned long long* address, unsigned long long value) {
  return std::atomic_ref(*address).fetch_add(value, std::memory_order_relaxed);
}

inline unsigned atomicOr(unsigned* address, unsigned value) {
  return std::atomic_ref(*address).fetch_or(value, std::memory_order_relaxed);
}

inline void atomicMax(unsigned* address, unsigned value) {
  const std::atomic_ref target(*address);
  unsigned seen = target.load(std::memory_order_relaxed);
  while (!target.compare_exchange_weak(seen, std::max(seen, value), std::memory_order_relaxed)) {
  }
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
