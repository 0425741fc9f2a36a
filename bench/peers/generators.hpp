// The two generators of the plain C++ peer. Both draw exactly uniform integers and 53-bit reals.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <random>

namespace bench {

class Mt19937 {
 public:
  explicit Mt19937(std::uint32_t seed) : engine_(seed) {}

  int below(int limit) { return std::uniform_int_distribution<int>(0, limit - 1)(engine_); }
  double real() { return std::uniform_real_distribution<double>()(engine_); }

 private:
  std::mt19937 engine_;
};

/// Blackman and Vigna's xoshiro256++, with Lemire's multiply and shift.
class Xoshiro {
 public:
  explicit Xoshiro(std::uint32_t seed) {
    std::mt19937_64 seeder(seed);
    for (std::uint64_t& word : state_) word = seeder();
  }

  int below(int limit) {
    const auto range = static_cast<std::uint32_t>(limit);
    for (;;) {
      const std::uint64_t product = (next() >> 32) * range;
      const auto low = static_cast<std::uint32_t>(product);
      if (low >= range || low >= -range % range) [[likely]] {
        return static_cast<int>(product >> 32);
      }
    }
  }
  double real() { return static_cast<double>(next() >> 11) * 0x1p-53; }

 private:
  std::uint64_t next() {
    auto& [a, b, c, d] = state_;
    const std::uint64_t result = std::rotl(a + d, 23) + a;
    const std::uint64_t shifted = b << 17;
    c ^= a;
    d ^= b;
    b ^= c;
    a ^= d;
    c ^= shifted;
    d = std::rotl(d, 45);
    return result;
  }

  std::array<std::uint64_t, 4> state_{};
};

}  // namespace bench
