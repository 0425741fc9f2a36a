// The times are tested in ascending order, each at the full level, up to the first failure. A false
// claim must pass the test at the first time with d(t) <= ε, and that time is not random.
#include "host/run/lower.hpp"

#include <algorithm>

#include "host/run/request.hpp"

namespace taumix {
namespace {

/// The runs in each bin at the test of that number.
std::vector<u64> counts_at(const Sample& ensemble, u64 test, u32 bins) {
  const Histogram& all = ensemble.observations();
  std::vector<u64> counts(bins);
  for (auto bin = std::ranges::lower_bound(all, test * bins, {}, &Bin::value);
       bin != all.end() && bin->value / bins == test; ++bin) {
    counts[bin->value % bins] = bin->count;
  }
  return counts;
}

double distance_at(const LowerCurve& curve, u64 test, double alpha) {
  const std::vector<u64> first = counts_at(curve.ensembles[0], test, curve.bins);
  if (!curve.law.empty()) return distance_from_law(first, curve.law, alpha);
  return distance_from_two_starts(first, counts_at(curve.ensembles[1], test, curve.bins), alpha);
}

}  // namespace

bool has_own_starts(const Result& result) {
  return result.scope == Scope::Pair && (result.request.from || result.request.to);
}

std::vector<u64> test_times_up_to(u64 limit) {
  std::vector<u64> times;
  for (u64 t = 0; t <= limit; t += std::max<u64>(1, t / 20)) times.push_back(t);
  return times;
}

bool test_lower_curve(LowerCurve& curve, const Request& request) {
  const double smallest_eps = std::ranges::min(eps_of(request));
  curve.times.clear();
  curve.distances.clear();
  curve.reached_horizon = false;
  for (const u64 time : test_times_up_to(std::min(curve.limit, curve.horizon))) {
    curve.distances.push_back(distance_at(curve, curve.times.size(), alpha_of(request)));
    curve.times.push_back(time);
    if (curve.distances.back() <= smallest_eps) return true;
  }
  curve.reached_horizon = curve.limit >= curve.horizon;
  return curve.reached_horizon;
}

u64 lower_bound_on(const LowerCurve& curve, double eps) {
  const auto passed = std::ranges::find_if(curve.distances, [&](double d) { return d <= eps; }) -
                      curve.distances.begin();
  return passed == 0 ? 0 : curve.times[passed - 1] + 1;
}

}  // namespace taumix
