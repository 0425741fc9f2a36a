// The soundness of `color-sets`: whatever colors a copy's neighbors have within their masks, the
// rule's verdict on a slot must cover what that copy does with it.
#include "taumix/chains/coloring/color_sets.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>
#include <vector>

namespace taumix::coloring {
namespace {

struct Neighbor {
  u64 mask;
  u32 color;
};

/// The color that a copy reads in each slot, built as the proof builds it.
std::vector<u32> permutation_of(std::vector<Neighbor> neighbors, u32 colors) {
  u64 known = 0;
  u64 open = 0;
  for (const auto [mask, color] : neighbors) (std::has_single_bit(mask) ? known : open) |= mask;
  std::erase_if(neighbors, [](Neighbor n) { return std::has_single_bit(n.mask); });
  std::ranges::stable_sort(neighbors, {}, [](Neighbor n) { return std::popcount(n.mask); });

  std::vector<u32> in_slot(colors);
  std::ranges::iota(in_slot, 0);
  u64 taken_slots = known;
  u64 seen_colors = known;
  for (const auto [mask, color] : neighbors) {
    const u64 choices = ((mask & ~taken_slots) != 0 ? mask : open) & ~taken_slots;
    if (choices != 0) {
      const int slot = std::countr_zero(choices);
      taken_slots |= u64{1} << slot;
      if (((seen_colors >> color) & 1) == 0) {
        std::swap(in_slot[slot], *std::ranges::find(in_slot, color));
      }
    }
    seen_colors |= u64{1} << color;
  }
  return in_slot;
}

testing::AssertionResult is_sound(const std::vector<Neighbor>& neighbors, u32 colors) {
  const std::vector<u32> in_slot = permutation_of(neighbors, colors);
  u32 sure_slots = 0;
  for (u32 slot = 0; slot < colors; ++slot) {
    NeighborMasks<u64, 63> around;
    for (const Neighbor& neighbor : neighbors) around.add(neighbor.mask);
    const auto [accepted, may_reject] = around.outcome(u64{1} << slot);
    const bool rejects = std::ranges::count(neighbors, in_slot[slot], &Neighbor::color) > 0;
    if (rejects ? !may_reject : ((accepted >> in_slot[slot]) & 1) == 0) {
      return testing::AssertionFailure() << "slot " << slot << " is not covered";
    }
    sure_slots += u32{!may_reject};
  }
  // Heat-bath's loop ends only because of this.
  return testing::AssertionResult(sure_slots + neighbors.size() >= colors) << "too few sure slots";
}

TEST(ColorSets, IsSoundForEveryTripleOfMasksOnFiveColors) {
  constexpr u32 colors = 5;
  std::vector<Neighbor> choices;
  for (u64 mask = 1; mask < (1U << colors); ++mask) {
    for (u32 color = 0; color < colors; ++color) {
      if (((mask >> color) & 1) != 0) choices.push_back({mask, color});
    }
  }
  ASSERT_EQ(choices.size(), 80);
  for (const Neighbor a : choices) {
    for (const Neighbor b : choices) {
      for (const Neighbor c : choices) {
        ASSERT_TRUE(is_sound({a, b, c}, colors)) << a.mask << " " << b.mask << " " << c.mask;
      }
    }
  }
}

TEST(ColorSets, IsSoundForRandomLargerCases) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 60'000; ++trial) {
    const u32 colors = 2 + random() % (trial % 20 == 0 ? 63 : 13);
    const u32 extra_colors = 1 + random() % colors;
    std::vector<Neighbor> neighbors(random() % colors);
    for (auto& [mask, color] : neighbors) {
      color = random() % colors;
      mask = u64{1} << color;
      for (u64 i = random() % (extra_colors + 1); i > 0; --i) mask |= u64{1} << (random() % colors);
    }
    ASSERT_TRUE(is_sound(neighbors, colors)) << "trial " << trial;
  }
}

}  // namespace
}  // namespace taumix::coloring
