// Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011): four random words as a pure function of a
// key and a counter. The layout is that of curand_init(key, pair, 4 * block).
#pragma once

#include "taumix/rule/portable.hpp"

namespace taumix {

struct alignas(16) Words {
  u32 w0, w1, w2, w3;

  /// Shifts, because indexing would push a GPU thread's words out of its registers.
  TAUMIX_HD u32 take() {
    const u32 first = w0;
    w0 = w1;
    w1 = w2;
    w2 = w3;
    return first;
  }

  bool operator==(const Words&) const = default;
};

/// The host's generator. Kernels use cuRAND's, and a test holds the two equal.
struct Philox {
  static constexpr int rounds = 10;
  static constexpr u32 multiplier0 = 0xD2511F53;
  static constexpr u32 multiplier1 = 0xCD9E8D57;
  static constexpr u32 key_step0 = 0x9E3779B9;
  static constexpr u32 key_step1 = 0xBB67AE85;

  TAUMIX_HD static Words generate(u64 key, u64 pair, u64 block) {
    Words c{low_half(block), high_half(block), low_half(pair), high_half(pair)};
    for (u32 round = 0; round < rounds; ++round) {
      const u64 product0 = u64{multiplier0} * c.w0;
      const u64 product1 = u64{multiplier1} * c.w2;
      c = {high_half(product1) ^ c.w1 ^ (low_half(key) + round * key_step0), low_half(product1),
           high_half(product0) ^ c.w3 ^ (high_half(key) + round * key_step1), low_half(product0)};
    }
    return c;
  }
};

}  // namespace taumix
