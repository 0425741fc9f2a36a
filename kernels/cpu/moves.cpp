// Highway compiles this file once for each instruction set, and picks one at run time.
#include "taumix/detail/cpu/moves.hpp"

#include <array>
#include <bit>
#include <cstddef>
#include <span>

#include "taumix/detail/execution.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cpu/moves.cpp"
#include <hwy/foreach_target.h>  // must come before highway.h
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace taumix::cpu::HWY_NAMESPACE {
namespace {

/// `words` holds the whole run's words.
void decode_one(const RandomScan& scan, const u32* words, Position first, u32 i, Moves& moves) {
  const u32* own = words + std::size_t{i} * scan.words_per_step;
  Words copy{own[0], own[scan.words_per_step - 1], 0, 0};
  const Move move = scan.decode<Philox>(copy, {first.seed, first.pair, first.step + i});
  moves.a[i] = move.a;
  moves.b[i] = move.b;
}

// One target has a single lane, and vectors of unknown length cannot be members or elements.
// SVE's have no length even where the target fixes one.
#if HWY_TARGET == HWY_SCALAR || HWY_HAVE_SCALABLE || HWY_TARGET == HWY_SVE_256 || \
    HWY_TARGET == HWY_SVE2_128

void generate_words(u64 key, u64 pair, u64 first_block, u32 count, u32* words) {
  for (u32 i = 0; i < count; i += 4) {
    Words block = Philox::generate(key, pair, first_block + i / 4);
    for (u32 j = 0; j < 4; ++j) words[i + j] = block.take();
  }
}

void decode_all(const RandomScan& scan, const u32* words, Position first, u32 count, Moves& moves) {
  for (u32 i = 0; i < count; ++i) decode_one(scan, words, first, i, moves);
}

#else

namespace hn = hwy::HWY_NAMESPACE;

constexpr hn::ScalableTag<u32> narrow;
constexpr hn::ScalableTag<u64> wide;
using Narrow = hn::Vec<decltype(narrow)>;
using Wide = hn::Vec<decltype(wide)>;
constexpr u32 lanes = sizeof(Narrow) / sizeof(u32);
constexpr u32 wide_lanes = lanes / 2;

/// Multiplies the low halves.
HWY_INLINE Wide multiply(Wide x, Narrow factor) { return MulEven(BitCast(narrow, x), factor); }

/// Each lane is `low`'s low half under `high`'s low half.
HWY_INLINE Narrow join(Wide low, Wide high) {
  return OddEven(BitCast(narrow, hn::ShiftLeft<32>(high)), BitCast(narrow, low));
}

/// Each 64-bit lane has a Philox block, with its words in the low halves. The high halves hold
/// rubbish, which costs nothing, whereas packing the lanes would cost shuffles in every round.
void generate_words(u64 key, u64 pair, u64 first_block, u32 count, u32* words) {
  // Independent vectors in flight hide the multiplier's latency.
  constexpr u32 in_flight = 4;
  static_assert(word_granule % (4 * wide_lanes * in_flight) == 0);
  const Narrow multiplier0 = Set(narrow, Philox::multiplier0);
  const Narrow multiplier1 = Set(narrow, Philox::multiplier1);

  // NOLINTBEGIN(modernize-avoid-c-arrays): std::array's constructor lacks this target's attributes
  Wide keys[Philox::rounds][2];
  Wide flight[in_flight][4];
  // NOLINTEND(modernize-avoid-c-arrays)
  for (u32 round = 0; round < Philox::rounds; ++round) {
    keys[round][0] = Set(wide, low_half(key) + round * Philox::key_step0);
    keys[round][1] = Set(wide, high_half(key) + round * Philox::key_step1);
  }

  // With three words of the counter constant, the compiler hoists much of the first two rounds.
  Wide block = Add(Set(wide, first_block), Iota(wide, 0));
  for (const u32* const end = words + count; words != end;) {
    for (auto& c : flight) {
      c[0] = block;
      c[1] = Set(wide, first_block >> 32);
      c[2] = Set(wide, pair);
      c[3] = Set(wide, pair >> 32);
      block = Add(block, Set(wide, wide_lanes));
    }
#pragma GCC unroll 10
    for (const auto& round_key : keys) {
      for (auto& c : flight) {
        const Wide product0 = multiply(c[0], multiplier0);
        const Wide product1 = multiply(c[2], multiplier1);
        c[0] = Xor(hn::ShiftRight<32>(product1), Xor(c[1], round_key[0]));
        c[1] = product1;
        c[2] = Xor(hn::ShiftRight<32>(product0), Xor(c[3], round_key[1]));
        c[3] = product0;
      }
    }
    for (const auto& c : flight) {
      StoreInterleaved2(BitCast(wide, join(c[0], c[1])), BitCast(wide, join(c[2], c[3])), wide,
                        reinterpret_cast<u64*>(words));
      words += std::size_t{4} * wide_lanes;
    }
  }
}

HWY_INLINE Narrow high_half_of_product(Narrow x, Narrow factor) {
  const Wide odd = multiply(hn::ShiftRight<32>(BitCast(wide, x)), factor);
  return OddEven(BitCast(narrow, odd), BitCast(narrow, hn::ShiftRight<32>(MulEven(x, factor))));
}

enum class Coin : u8 { None, Compared, Guided };

/// The common case of RandomScan::decode, which is left the steps with a rejection or a tie.
template <bool TwoWords, Coin Kind>
void decode_vectors(const RandomScan& scan, const u32* words, Position first, u32 count,
                    Moves& moves) {
  const Narrow a_range = Set(narrow, scan.a_range);
  const Narrow b_range = Set(narrow, scan.b_range);
  const Narrow a_floor = Set(narrow, scan.a_floor);
  const Narrow b_floor = Set(narrow, scan.b_floor);
  const Narrow tie_width = Set(narrow, scan.tie_width);
  const std::span edges(scan.edges, scan.cut_count);

  for (u32 i = 0; i < count; i += lanes) {
    Narrow a_word;
    Narrow b_word;
    auto rare = FirstN(narrow, 0);
    if constexpr (TwoWords) {
      LoadInterleaved2(narrow, words + std::size_t{2} * i, a_word, b_word);
      rare = Lt(Mul(a_word, a_range), a_floor);
    } else {
      a_word = Load(narrow, words + i);
      b_word = Mul(a_word, a_range);
    }
    const Narrow leftover = Kind != Coin::None ? b_word : Mul(b_word, b_range);
    rare = Or(rare, Lt(leftover, b_floor));

    if constexpr (Kind == Coin::Guided) {
      const hn::RebindToSigned<decltype(narrow)> indices;
      const Narrow b = GatherIndex(
          narrow, scan.guide,
          BitCast(indices, ShiftRightSame(leftover, static_cast<int>(scan.guide_shift))));
      rare = Or(rare, Eq(b, Set(narrow, RandomScan::unsure)));
      Store(b, narrow, &moves.b[i]);
    } else if constexpr (Kind == Coin::Compared) {
      Narrow b = Zero(narrow);
      Narrow nearest = tie_width;
      for (const u32 value : edges) {
        const Narrow edge = Set(narrow, value);
        b = Sub(b, VecFromMask(narrow, Eq(Min(leftover, edge), edge)));
        nearest = Min(nearest, Sub(leftover, edge));
      }
      rare = Or(rare, Ne(nearest, tie_width));
      Store(b, narrow, &moves.b[i]);
    } else {
      Store(high_half_of_product(b_word, b_range), narrow, &moves.b[i]);
    }
    Store(high_half_of_product(a_word, a_range), narrow, &moves.a[i]);

    if (!AllFalse(narrow, rare)) [[unlikely]] {
      std::array<u8, 8> bytes{};
      StoreMaskBits(narrow, rare, bytes.data());
      for (u32 flags = bytes[0] | bytes[1] << 8; flags != 0; flags &= flags - 1) {
        decode_one(scan, words, first, i + std::countr_zero(flags), moves);
      }
    }
  }
}

template <bool TwoWords>
auto decoder_for(const RandomScan& scan) {
  if (scan.guide != nullptr) return decode_vectors<TwoWords, Coin::Guided>;
  return scan.cut_count > 0 ? decode_vectors<TwoWords, Coin::Compared>
                            : decode_vectors<TwoWords, Coin::None>;
}

void decode_all(const RandomScan& scan, const u32* words, Position first, u32 count, Moves& moves) {
  const auto decode = scan.words_per_step == 2 ? decoder_for<true>(scan) : decoder_for<false>(scan);
  decode(scan, words, first, count, moves);
}

#endif

void draw_moves(const RandomScan& scan, Position first, u32 count, Moves& moves) {
  alignas(64) std::array<u32, std::size_t{2} * Moves::capacity> words;
  TAUMIX_EXPECT(count % word_granule == 0 && first.step % count == 0);
  generate_words(first.seed, first.pair, scan.block_of(first.step), count * scan.words_per_step,
                 words.data());
  decode_all(scan, words.data(), first, count, moves);
}

std::int64_t target() { return HWY_TARGET; }

}  // namespace
}  // namespace taumix::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace taumix {
namespace cpu {

HWY_EXPORT(generate_words);
HWY_EXPORT(draw_moves);
HWY_EXPORT(target);

void generate_words(u64 key, u64 pair, u64 first_block, u32 count, u32* words) {
  HWY_DYNAMIC_DISPATCH(generate_words)(key, pair, first_block, count, words);
}

void draw_moves(const RandomScan& scan, Position first, u32 count, Moves& moves) {
  HWY_DYNAMIC_DISPATCH(draw_moves)(scan, first, count, moves);
}

// Better targets have lower numbers, and x86's come first.
bool has_avx2() { return HWY_DYNAMIC_DISPATCH(target)() <= HWY_AVX2; }

}  // namespace cpu

std::string simd_target() {
  using namespace cpu;  // the macro takes no qualified name
  return hwy::TargetName(HWY_DYNAMIC_DISPATCH(target)());
}

}  // namespace taumix
#endif
