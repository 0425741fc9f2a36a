#include "taumix/rule/stream.hpp"

#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <set>
#include <vector>

#include "kernels/random_scan.hpp"
#include "taumix/detail/cpu/moves.hpp"
#include "taumix/rule/random_scan.hpp"
#include "tests/support/checks.hpp"
#include "tests/support/simd.hpp"

namespace taumix::test {
namespace {

struct KnownAnswer {
  u64 key, pair, block;
  Words words;
};

// Published with Random123.
constexpr std::array<KnownAnswer, 3> known_answers{{
    {0, 0, 0, {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8}},
    {~u64{0}, ~u64{0}, ~u64{0}, {0x408f276d, 0x41c83b0e, 0xa20bc7c6, 0x6d5451fd}},
    {0x299f31d0'a4093822,
     0x03707344'13198a2e,
     0x85a308d3'243f6a88,
     {0xd16cfe09, 0x94fdcceb, 0x5001e420, 0x24126ea1}},
}};

TEST(Philox, KnownAnswers) {
  for (const auto& [key, pair, block, words] : known_answers) {
    EXPECT_EQ(Philox::generate(key, pair, block), words);
  }
}

TEST(Philox, KnownAnswersOnEverySimdTarget) {
  on_every_simd_target([] {
    for (const auto& [key, pair, block, words] : known_answers) {
      constexpr u32 blocks = 64;
      const u64 first = block - block % blocks;
      alignas(64) std::array<Words, blocks> generated{};
      cpu::generate_words(key, pair, first, 4 * blocks, &generated[0].w0);
      EXPECT_EQ(generated[block - first], words);
      for (u32 i = 0; i < blocks; ++i)
        EXPECT_EQ(generated[i], Philox::generate(key, pair, first + i));
    }
  });
}

TEST(Stream, PurposesAndNearbySeedsShareNoWords) {
  std::set<u64> seen;
  for (u64 seed = 0; seed < 50; ++seed) {
    for (const Purpose purpose : {Purpose::Redraw, Purpose::More, Purpose::Pilot, Purpose::Graph}) {
      SpareWords<Philox> words({seed, 0, 0}, purpose);
      for (int i = 0; i < 100; ++i) EXPECT_TRUE(seen.insert(words.double_word()).second);
    }
  }
}

// Without rejection, multiples of 3 would come up half of the time.
constexpr u32 awkward_range = u32{3} << 30;

TEST(Stream, BelowIsUniformWhereRejectionMatters) {
  SpareWords<Philox> words({1, 2, 3}, Purpose::More);
  u64 multiples = 0;
  for (int i = 0; i < 100'000; ++i) multiples += u64{words.below(awkward_range) % 3 == 0};
  EXPECT_TRUE(is_plausible_count(multiples, 100'000, 1.0 / 3));
}

TEST(Cuts, KeepTheRarerSideExact) {
  EXPECT_EQ(cut_with_odds(1, 1), u64{1} << 63);
  EXPECT_EQ(cut_with_odds(0x1p-60, 1), 16);
  EXPECT_EQ(cut_with_odds(1, 0x1p-60), 0 - u64{16});
  EXPECT_EQ(cut_with_odds(1, 1e-300), ~u64{0});
}

std::vector<u64> even_cuts(u32 count) {
  std::vector<u64> cuts(count);
  for (u32 i = 0; i < count; ++i) cuts[i] = ~u64{0} / (count + 1) * (i + 1);
  return cuts;
}

/// With one and two words, frequent rejections, frequent ties, and too many cuts for vectors.
std::vector<Draws> awkward_draws() {
  return {{1},
          {256, 17},
          {awkward_range},
          {8191, 8191},
          {awkward_range, awkward_range},
          {100, 1, {0, 0, 5, u64{1} << 63, ~u64{0}, ~u64{0}}},
          {11'000'000, 1, even_cuts(5)},
          {awkward_range, 1, even_cuts(2)},
          {60'000, 1, even_cuts(1000)}};
}

std::vector<Move> decode_one_by_one(const RandomScan& scan, Position at, u32 count) {
  std::vector<Move> moves;
  const u32 steps_per_block = 4 / scan.words_per_step;
  for (Words words{}; moves.size() < count; ++at.step) {
    if (at.step % steps_per_block == 0) {
      words = Philox::generate(at.seed, at.pair, at.step / steps_per_block);
    }
    moves.push_back(scan.decode<Philox>(words, at));
  }
  return moves;
}

TEST(RandomScan, VectorsGiveTheScalarMovesOnEveryTarget) {
  Memory memory;
  for (const Draws& draws : awkward_draws()) {
    const RandomScan scan = random_scan(draws, memory);
    for (const u64 step : {u64{0}, (u64{1} << 34) - cpu::Moves::capacity, u64{1} << 34}) {
      const Position at{5, 6, step};
      const auto expected = decode_one_by_one(scan, at, cpu::Moves::capacity);
      on_every_simd_target([&] {
        cpu::Moves moves{};
        cpu::draw_moves(scan, at, cpu::Moves::capacity, moves);
        for (u32 i = 0; i < expected.size(); ++i) {
          ASSERT_EQ((Move{moves.a[i], moves.b[i]}), expected[i]) << draws.a_range << " step " << i;
        }
      });
    }
  }
}

TEST(RandomScan, FourAtOnceAndTheGuideGiveThePlainMoves) {
  Memory memory;
  constexpr u32 steps = 40'000;
  std::vector<Draws> all = awkward_draws();
  all.push_back({300, 1, even_cuts(50)});
  for (const Draws& draws : all) {
    const RandomScan scan = random_scan(draws, memory);
    RandomScan unguided = scan;
    unguided.guide = nullptr;
    const auto expected = decode_one_by_one(unguided, {5, 6, 0}, steps);
    EXPECT_EQ(decode_one_by_one(scan, {5, 6, 0}, steps), expected);
    for (u32 step = 0; step < steps && scan.words_per_step == 1; step += 4) {
      const auto moves = scan.decode_four<Philox>(Philox::generate(5, 6, step / 4), {5, 6, step});
      ASSERT_TRUE(std::equal(moves.begin(), moves.end(), expected.begin() + step))
          << draws.a_range << " step " << step;
    }
  }
}

TEST(RandomScan, DrawsAreUniformAndIndependent) {
  Memory memory;
  for (const Draws& draws : {Draws{6, 9}, Draws{awkward_range, awkward_range}, Draws{8190, 8190},
                             Draws{awkward_range, 1, even_cuts(2)}, Draws{9, 1, even_cuts(5)}}) {
    std::array<u64, 9> counts{};
    constexpr u32 trials = 200'000;
    for (const auto [a, b] : decode_one_by_one(random_scan(draws, memory), {1, 0, 0}, trials)) {
      ++counts.at(3 * (a % 3) + b % 3);
    }
    for (const u64 count : counts) EXPECT_TRUE(is_plausible_count(count, trials, 1.0 / 9));
  }
}

/// Gives one chosen value for every spare 64 bits.
struct Scripted {
  static inline u64 fraction = 0;
  static Words generate(u64 /*key*/, u64 /*pair*/, u64 /*block*/) {
    return {low_half(fraction), high_half(fraction), 0, 0};
  }
};

TEST(RandomScan, ACoinThatSharesAWordIsExactTo64Bits) {
  // 2^22 sites leave 10 bits of the word to the coin, so the spare bits carry on from there.
  const u64 cut = 0x9E37'79B9'7F4A'7C15;
  Memory memory;
  const RandomScan scan = random_scan({1 << 22, 1, {cut}}, memory);
  const auto toss = [&](u32 top_bits, u64 rest) {
    Scripted::fraction = rest;
    Words words{(u32{77} << 10) | top_bits, 0, 0, 0};
    return scan.decode<Scripted>(words, {});
  };
  const auto top = static_cast<u32>(cut >> 54);
  EXPECT_EQ(toss(top - 1, ~u64{0}), (Move{77, 0}));
  EXPECT_EQ(toss(top, (cut << 10) - 1), (Move{77, 0}));
  EXPECT_EQ(toss(top, cut << 10), (Move{77, 1}));
  EXPECT_EQ(toss(top + 1, 0), (Move{77, 1}));
}

TEST(RandomScan, EverySiteGetsTheSameCoin) {
  // All 2^32 / sites words of a site, for a number of sites that does not divide 2^32.
  constexpr u32 sites = 3'000'017;
  constexpr u64 words_per_site = (u64{1} << 32) / sites;
  Memory memory;
  const RandomScan scan = random_scan({sites, 1, {cut_with_odds(3, 7)}}, memory);
  for (const u64 site : {1, 2, 1'234'567, 3'000'016}) {
    std::array<u64, 2> below{};
    for (const int tie_passes : {0, 1}) {
      Scripted::fraction = tie_passes == 0 ? 1 : ~u64{0} << 32 | 1;  // a redraw gives site 0
      const u64 first = (site << 32) / sites;
      u64 accepted = 0;
      for (u64 word = first - 1; word < std::min(first + words_per_site + 3, u64{1} << 32);
           ++word) {
        Words words{low_half(word), 0, 0, 0};
        const Move move = scan.decode<Scripted>(words, {});
        accepted += u64{move.a == site};
        below.at(tie_passes) += u64{move == Move{low_half(site), 0}};
      }
      EXPECT_EQ(accepted, words_per_site);
    }
    EXPECT_EQ(below[1], words_per_site * 3 / 10);
    EXPECT_EQ(below[0], below[1] + 1);
  }
}

}  // namespace
}  // namespace taumix::test
