// What code needs in order to compile for the CPU, under nvcc, and under NVRTC. The headers of this
// folder and of chains/ take the standard library from here alone.
#pragma once

#ifdef __CUDACC_RTC__
#include <cuda/std/array>
#include <cuda/std/concepts>
#include <cuda/std/cstdint>
#include <cuda/std/type_traits>
namespace taumix {
namespace std = ::cuda::std;
}
#else
#include <algorithm>
#include <array>
#include <cassert>
#include <concepts>
#include <cstdint>
#include <cstring>
#include <type_traits>
#endif

/// Asserts a precondition in builds that define TAUMIX_ASSERTIONS, as the sanitized tests do.
#ifdef TAUMIX_ASSERTIONS
#define TAUMIX_EXPECT(condition) assert(condition)
#else
#define TAUMIX_EXPECT(condition) static_cast<void>(0)
#endif

#ifdef __CUDACC__
#define TAUMIX_HD __host__ __device__
#define TAUMIX_NOINLINE __noinline__
#else
#define TAUMIX_HD
#define TAUMIX_NOINLINE __attribute((noinline))
#endif

#ifdef __CUDA_ARCH__
#define TAUMIX_NO_UNROLL _Pragma("unroll 1")
#else
#define TAUMIX_NO_UNROLL
#endif

namespace taumix {

using u8 = std::uint8_t;
using u16 = std::uint16_t;
using u32 = std::uint32_t;
using u64 = std::uint64_t;

TAUMIX_HD constexpr u32 low_half(u64 x) { return static_cast<u32>(x); }
TAUMIX_HD constexpr u32 high_half(u64 x) { return static_cast<u32>(x >> 32); }
TAUMIX_HD constexpr u64 join_halves(u32 low, u32 high) { return (u64{high} << 32) | low; }

/// NVRTC has no std::min.
template <class T>
TAUMIX_HD constexpr T least_of(T x, T y) {
  return y < x ? y : x;
}

TAUMIX_HD inline u32 count_bits(u64 x) {
#ifdef __CUDA_ARCH__
  return __popcll(x);
#else
  return __builtin_popcountll(x);
#endif
}

/// Counts the zeros above the highest set bit, which must exist.
TAUMIX_HD inline u32 leading_zeros(u64 x) {
#ifdef __CUDA_ARCH__
  return __clzll(static_cast<long long>(x));
#else
  return __builtin_clzll(x);
#endif
}

/// Keeps the lowest set bit alone, if there is one.
TAUMIX_HD constexpr u64 lowest_bit(u64 x) { return x & (0 - x); }

/// A choice that a compiler will not turn into a branch, for conditions that are a coin's toss.
TAUMIX_HD constexpr u32 choose(bool condition, u32 if_true, u32 if_false) {
  return if_false ^ ((if_true ^ if_false) & (0 - u32{condition}));
}

/// The bits below `position`, which is at most 63.
TAUMIX_HD constexpr u64 bits_below(u32 position) { return (u64{1} << position) - 1; }

/// The position of the set bit that has `rank` set bits below it.
TAUMIX_HD inline u32 select_bit(u64 x, u32 rank) {
  for (; rank > 0; --rank) x &= x - 1;
  return count_bits(lowest_bit(x) - 1);
}

}  // namespace taumix
