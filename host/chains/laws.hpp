// The laws of statistics under the uniform distribution. Values past a list's end are negligible.
#pragma once

#include <vector>

#include "taumix/portable.hpp"

namespace taumix {

/// The ones among n fair bits.
std::vector<double> binomial_law(u32 n);

/// Of a random deck of n cards: the length of the ascending run at one end, its fixed points, and
/// its descents.
std::vector<double> end_run_law(u32 n);
std::vector<double> rencontres_law(u32 n);
std::vector<double> eulerian_law(u32 n);

}  // namespace taumix
