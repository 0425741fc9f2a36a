// Checked calls and owned memory, over the CUDA runtime.
#pragma once

#include <cuda_runtime_api.h>

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "taumix/detail/error.hpp"

namespace taumix::gpu {

inline void check(cudaError_t status, const char* action) {
  if (status != cudaSuccess) {
    static_cast<void>(cudaGetLastError());  // or Thrust would report it as its own, later
    throw DeviceError(concat("CUDA could not ", action, ": ", cudaGetErrorString(status)));
  }
}

struct Free {
  /// A destructor cannot throw, and freeing fails only on an error that an earlier call reported.
  void operator()(void* pointer) const { static_cast<void>(cudaFree(pointer)); }
};

template <class T>
using DeviceArray = std::unique_ptr<T, Free>;

template <class T>
DeviceArray<T> allocate(std::size_t count) {
  void* pointer = nullptr;
  check(cudaMalloc(&pointer, count * sizeof(T)), "allocate memory");
  return DeviceArray<T>(static_cast<T*>(pointer));
}

template <class T>
void upload(T* to, std::span<const T> from) {
  check(cudaMemcpy(to, from.data(), from.size_bytes(), cudaMemcpyHostToDevice), "upload an array");
}

/// Waits for the kernels before it, and so reports their errors.
template <class T>
std::vector<T> download(const T* from, std::size_t count) {
  std::vector<T> values(count);
  check(cudaMemcpy(values.data(), from, count * sizeof(T), cudaMemcpyDeviceToHost),
        "run the kernel or fetch its results");
  return values;
}

template <class T>
void clear(T* array, std::size_t count) {
  check(cudaMemset(array, 0, count * sizeof(T)), "clear an array");
}

inline int device_attribute(cudaDeviceAttr attribute) {
  int device = 0;
  check(cudaGetDevice(&device), "select the GPU");
  int value = 0;
  check(cudaDeviceGetAttribute(&value, attribute, device), "query the GPU");
  return value;
}

}  // namespace taumix::gpu
