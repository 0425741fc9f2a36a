// Where each random word lives. A step's fixed words are under the seed itself, and fill the
// counter; any other word is under a key derived from the seed, its purpose and its index.
#pragma once

#include "taumix/rule/philox.hpp"
#include "taumix/rule/portable.hpp"

namespace taumix {

/// Raised whenever a seed would give another histogram than before.
inline constexpr u32 stream_version = 1;

/// One step of one pair. The first step is number 0.
struct Position {
  u64 seed, pair, step;
};

enum class Purpose : u8 {
  Redraw = 1,
  More = 2,
  Pilot = 3,
  Graph = 4,
  Lag = 5,
  Lower = 6,
  Point = 7
};

/// SplitMix64's finalizer, so that the keys of nearby seeds do not run into each other.
TAUMIX_HD constexpr u64 derived_key(u64 seed, Purpose purpose) {
  u64 z = seed + 0x9E3779B97F4A7C15 * static_cast<u64>(purpose);
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
  return z ^ (z >> 31);
}

/// A uniform integer of up to 64 bits. Rules may only compare it, so that an enumeration need
/// follow only the outcomes of the comparisons, and not all its values.
class WideUniform {
 public:
  TAUMIX_HD explicit WideUniform(u64 value) : value_(value) {}
  TAUMIX_HD bool at_most(u64 limit) const { return value_ <= limit; }
  /// For a table that is only a quicker way to make such comparisons. An enumeration has none.
  TAUMIX_HD u64 shifted_right(u32 shift) const { return value_ >> shift; }

 private:
  u64 value_;
};

/// The first words of a step's SpareWords, where they have been generated ahead.
struct PreparedWords {
  static constexpr u32 block_stride = 512;
  const u32* words = nullptr;
  u32 count = 0;
};

/// As many further words as one step needs. It costs nothing until it is used, and a copy repeats
/// the same words, which is how two chains share their draws.
template <class Generator>
class SpareWords {
 public:
  TAUMIX_HD SpareWords(Position at, Purpose purpose, PreparedWords prepared = {})
      : at_(at), purpose_(purpose), prepared_(prepared) {}

  TAUMIX_HD u32 word() {
    const u64 index = used_++;
    if (index < prepared_.count)
      return prepared_.words[index / 4 * PreparedWords::block_stride + index % 4];
    if (index % 4 == 0) words_ = block(at_.seed, purpose_, index / 4, at_.pair, at_.step);
    return words_.take();
  }

  TAUMIX_HD u64 double_word() {
    const u32 low = word();
    return join_halves(low, word());
  }

  /// Exactly uniform in [0, range): multiply and shift, with Lemire's rejection.
  TAUMIX_HD u32 below(u32 range) {
    while (true) {
      const u64 product = u64{word()} * range;
      if (low_half(product) >= range || low_half(product) >= (0 - range) % range) {
        return high_half(product);
      }
    }
  }

  /// The same as `below`, for the next try of a rejection loop in which a repeated value changes
  /// nothing. Consecutive retries are one loop, which an enumeration follows without replacement.
  TAUMIX_HD u32 retry(u32 range) { return below(range); }

  /// Exactly uniform in [0, last].
  TAUMIX_HD WideUniform up_to(u64 last) {
    const u64 mask = last == 0 ? 0 : ~u64{0} >> leading_zeros(last);
    while (true) {
      const u64 value = double_word() & mask;
      if (value <= last) return WideUniform(value);
    }
  }

 private:
  /// Out of line, since a copy at every draw would crowd the loops that seldom need it.
  TAUMIX_HD TAUMIX_NOINLINE static Words block(u64 seed, Purpose purpose, u64 number, u64 pair,
                                               u64 step) {
    return Generator::generate(derived_key(seed, purpose) + number, pair, step);
  }

  Position at_;
  Purpose purpose_;
  PreparedWords prepared_;
  u64 used_ = 0;
  Words words_{};
};

}  // namespace taumix
