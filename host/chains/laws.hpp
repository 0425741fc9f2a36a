// Exact laws and bounds that several chains use. Values past the end of a law are negligible.
#pragma once

#include <vector>

#include "taumix/detail/chain.hpp"

namespace taumix {

/// The ones among n fair bits.
std::vector<double> binomial_law(u32 n);

/// Of a random deck of n cards: the length of the ascending run at one end, its fixed points, and
/// its descents.
std::vector<double> end_run_law(u32 n);
std::vector<double> rencontres_law(u32 n);
std::vector<double> eulerian_law(u32 n);

/// By n·ln(n/ε) every one of n coupons has been drawn, but for a chance of ε.
Theorem coupon_collector(u32 n, double eps);

/// A mean coupling time of at most `mean` from any starts leaves half of all pairs, at most, after
/// twice as long. Hence ⌈log₂(1/ε)⌉·⌈2·mean⌉.
double from_mean_coupling_time(double mean, double eps);

}  // namespace taumix
