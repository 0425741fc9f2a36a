// Exact answers, from enumerating each chain and each method's process outside this project.
#pragma once

#include <array>
#include <cmath>
#include <string>
#include <vector>

#include "taumix/portable.hpp"

namespace taumix::test {

inline constexpr std::array reference_eps{0.25, 0.01};
inline constexpr double never = HUGE_VAL;

struct Instance {
  std::string arguments;
  u32 vertices;
  std::string edges;
};

/// The law of one method's time T.
struct Law {
  std::string arguments;
  double mean;
  std::array<u64, 2> quantiles;  // the first t with P[T > t] <= ε
};

struct ReferenceCase {
  Instance instance;
  std::array<u64, 2> tau;  // 0 where it is unknown or infinite
  std::vector<Law> laws;
};

inline std::vector<ReferenceCase> reference_cases() {
  return {
      {{"hypercube -n 8", 0, ""}, {12, 36}, {{"--method identity", 21.742857, {26, 51}}}},
      {{"move-to-top -n 5", 0, ""}, {6, 13}, {{"--method identity", 6.416667, {7, 14}}}},
      {{"transpositions -n 5", 0, ""}, {4, 11}, {{"--method marking", 19.027778, {23, 42}}}},
      {{"coloring --colors 5", 3, "0-1 1-2"},
       {8, 27},
       {{"--method disagreement-bits", 11.277778, {14, 37}},
        {"--method color-sets", 16.532524, {20, 43}}}},
      {{"coloring --colors 5", 3, "0-1 0-2 1-2"},
       {11, 34},
       {{"--method disagreement-bits", 20.416667, {26, 73}},
        {"--method color-sets", 28.889585, {36, 77}}}},
      {{"coloring --colors 4", 4, "0-1 0-3 1-2 2-3"},
       {20, 75},
       {{"--method disagreement-bits", never, {}}, {"--method color-sets", 70.195768, {89, 214}}}},
      {{"coloring --colors 5", 4, "0-1 0-3 1-2 2-3"},
       {15, 51},
       {{"--method disagreement-bits", 30.85034, {40, 102}},
        {"--method color-sets", 40.012214, {50, 101}}}},
      {{"coloring --colors 5 --dynamics heat-bath", 3, "0-1 1-2"},
       {6, 19},
       {{"--method disagreement-bits", 7.956522, {10, 25}},
        {"--method color-sets", 12.085559, {15, 30}}}},
      {{"coloring --colors 4 --dynamics heat-bath", 4, "0-1 0-3 1-2 2-3"},
       {13, 47},
       {{"--method disagreement-bits", never, {}}, {"--method color-sets", 44.37473, {56, 137}}}},
      {{"independent-set-fixed --size 2", 12,
        "0-1 0-11 1-2 2-3 3-4 4-5 5-6 6-7 7-8 8-9 9-10 10-11"},
       {4, 11},
       {{"--method birth-death", 5.333333, {7, 18}}}},
      {{"independent-set-fixed --size 3", 18,
        "0-1 0-17 1-2 2-3 3-4 4-5 5-6 6-7 7-8 8-9 9-10 10-11 11-12 12-13 13-14 14-15 15-16 16-17"},
       {8, 22},
       {{"--method birth-death", 13.5, {17, 45}}}},
      {{"independent-set-edge", 6, "0-1 0-5 1-2 2-3 3-4 4-5"},
       {8, 28},
       {{"--method bounding", 12.493013, {16, 36}}}},
      {{"independent-set-edge", 8, "0-1 0-4 1-2 1-5 2-3 2-6 3-7 4-5 5-6 6-7"},
       {15, 53},
       {{"--method bounding", 23.647489, {30, 68}}}},
      {{"independent-set --fugacity 1", 7, "0-1 0-6 1-2 2-3 3-4 4-5 5-6"},
       {22, 85},
       {{"--method bounding", 43.604506, {55, 131}}}},
      {{"independent-set --fugacity 2", 9, "0-1 0-3 1-2 1-4 2-5 3-4 3-6 4-5 4-7 5-8 6-7 7-8"},
       {118, 428},
       {{"--method bounding", 144.376495, {186, 496}}}},
      {{"ising --beta 0.4 --field 0", 8, "0-1 0-4 1-2 1-5 2-3 2-6 3-7 4-5 5-6 6-7"},
       {39, 161},
       {{"--method bounding", 68.082414, {86, 209}}}},
      {{"ising --beta 0.5 --field 0.2", 6, "0-1 0-5 1-2 2-3 3-4 4-5"},
       {32, 101},
       {{"--method bounding", 38.699304, {49, 117}}}},
      {{"ising --beta -0.5 --field 0", 5, "0-1 0-4 1-2 2-3 3-4"},
       {13, 53},
       {{"--method bounding", 32.919766, {42, 108}}}},
      {{"independent-set --fugacity 4", 10,
        "0-2 0-3 0-4 0-5 0-6 0-7 0-8 0-9 1-2 1-3 1-4 1-5 1-6 1-7 1-8 1-9"},
       {301, 965},
       {{"--method bounding", 239.043873, {319, 983}},
        {"--method identity --from 0,0,0,0,0,0,0,0,0,0 --to 0,0,1,1,1,1,1,1,1,1",
         65.80747,
         {43, 632}}}},
      {{"coloring --colors 3", 6, "0-1 0-5 1-2 2-3 3-4 4-5"},
       {},
       {{"--method jerrum --from 0,1,0,1,0,1 --to 1,2,1,2,1,2", 133.035472, {178, 542}}}},
      {{"hypercube -n 16", 0, ""}, {29, 79}, {{"--method identity", 54.091664, {63, 115}}}},
      {{"hypercube -n 52", 0, ""}, {126, 292}, {{"--method identity", 235.978285, {269, 441}}}},
      {{"hypercube -n 100", 0, ""}, {275, 596}, {{"--method identity", 518.737752, {584, 916}}}},
      {{"hypercube -n 1000", 0, ""},
       {3903, 7137},
       {{"--method identity", 7485.470861, {8151, 11503}}}},
      {{"move-to-top -n 16", 0, ""}, {36, 65}, {{"--method identity", 38.091664, {44, 70}}}},
      {{"move-to-top -n 52", 0, ""}, {179, 281}, {{"--method identity", 183.978285, {206, 299}}}},
      {{"move-to-top -n 100", 0, ""}, {409, 609}, {{"--method identity", 418.737752, {462, 645}}}},
      {{"move-to-top -n 1000", 0, ""},
       {6390, 8439},
       {{"--method identity", 6485.470861, {6944, 8806}}}},
      {{"transpositions -n 16", 0, ""}, {}, {{"--method marking", 101.819603, {118, 184}}}},
      {{"transpositions -n 52", 0, ""}, {}, {{"--method marking", 463.05173, {517, 737}}}},
      {{"transpositions -n 100", 0, ""}, {}, {{"--method marking", 1027.203469, {1132, 1556}}}},
      {{"transpositions -n 1000", 0, ""}, {}, {{"--method marking", 14955.985735, {15996, 20248}}}},
  };
}

/// Chains that do not converge.
inline std::vector<Instance> defective_instances() {
  return {
      {"coloring --colors 3", 3, "0-1 0-2 1-2"},
      {"coloring --colors 3 --dynamics heat-bath", 6, "0-1 0-5 1-2 2-3 3-4 4-5"},
      {"coloring --colors 2", 2, "0-1"},
      {"independent-set-edge", 4, "0-1 1-2"},
      {"independent-set-fixed --size 3", 6, "0-1 0-5 1-2 2-3 3-4 4-5"},
  };
}

}  // namespace taumix::test
