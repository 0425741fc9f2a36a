#include "kernels/random_scan.hpp"

#include <algorithm>
#include <bit>
#include <stdexcept>

namespace taumix {
namespace {

constexpr u64 word_values = u64{1} << 32;

/// Up to this many outcomes, fewer than 1 shared word in 64 is rejected or ties.
constexpr u64 most_outcomes_in_a_word = u64{1} << 26;

/// Past this many cuts, looking b up beats comparing with them all.
constexpr u32 most_compared_cuts = 8;

u32 rejected_leftovers(u64 range) { return static_cast<u32>(word_values % range); }

std::vector<u32> guide_for(const std::vector<u32>& edges, RandomScan& scan) {
  constexpr u32 buckets_per_cut = 128;
  constexpr int most_bits = 17;
  scan.guide_shift = 32 - std::min<u32>(std::bit_width(edges.size() * buckets_per_cut), most_bits);
  const u64 width = u64{1} << scan.guide_shift;
  std::vector<u32> guide;
  u32 passed = 0;
  for (u64 begin = 0; begin < word_values; begin += width) {
    while (passed < edges.size() && u64{edges[passed]} + scan.tie_width <= begin) ++passed;
    const bool is_sure = passed == edges.size() || edges[passed] >= begin + width;
    guide.push_back(is_sure ? passed : RandomScan::unsure);
  }
  return guide;
}

}  // namespace

RandomScan random_scan(const Draws& draws, Memory& memory) {
  const auto cut_count = static_cast<u32>(draws.cuts.size());
  if (const char* fault = draws.fault()) throw std::invalid_argument(fault);
  const u64 b_outcomes = u64{draws.b_range} + cut_count;
  const bool shared = b_outcomes == 1 || draws.a_range * b_outcomes <= most_outcomes_in_a_word;

  // Given a, the accepted leftovers of a shared word are evenly spaced, a_range apart.
  const u32 spacing = shared ? draws.a_range : 1;
  RandomScan scan{.a_range = draws.a_range,
                  .b_range = draws.b_range,
                  .words_per_step = shared ? 1U : 2U,
                  .a_floor = shared ? 0 : rejected_leftovers(draws.a_range),
                  .b_floor = rejected_leftovers(u64{spacing} * draws.b_range),
                  .cut_count = cut_count,
                  .tie_width = spacing};

  std::vector<u32> edges;
  std::vector<u64> remainders;
  for (const u64 cut : draws.cuts) {
    const auto scaled = static_cast<__uint128_t>(cut) * (word_values / spacing);
    edges.push_back(scan.b_floor + static_cast<u32>(scaled >> 64) * spacing);
    remainders.push_back(static_cast<u64>(scaled));
  }
  if (cut_count > most_compared_cuts) scan.guide = memory.place_derived(guide_for(edges, scan));
  scan.edges = memory.place_derived(std::move(edges));
  scan.remainders = memory.place_derived(std::move(remainders));
  return scan;
}

}  // namespace taumix
