// The times are tested in ascending order, each at the full level, up to the first failure. A false
// claim must pass the test at the first time with d(t) <= ε, and that time is not random.
#include "host/run/lower.hpp"

#include <algorithm>

#include "host/request/loading.hpp"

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

double distance_at(const LowerRuns& runs, u64 test, double alpha) {
  const std::vector<u64> first = counts_at(runs.ensembles[0], test, runs.bins);
  if (!runs.law.empty()) return distance_from_law(first, runs.law, alpha);
  return distance_from_two_starts(first, counts_at(runs.ensembles[1], test, runs.bins), alpha);
}

}  // namespace

bool has_own_starts(const Plan& plan) {
  return plan.scope == Scope::Pair && (plan.request.from || plan.request.to);
}

std::vector<u64> test_times_up_to(u64 limit) {
  std::vector<u64> times;
  for (u64 t = 0; t <= limit; t += std::max<u64>(1, t / 20)) times.push_back(t);
  return times;
}

bool test_lower_runs(const LowerRuns& runs, const Request& request, LowerCurve& curve) {
  const double smallest_eps = std::ranges::min(eps_of(request));
  for (const u64 time : test_times_up_to(std::min(runs.limit, runs.horizon))) {
    curve.distances.push_back(distance_at(runs, curve.times.size(), alpha_of(request)));
    curve.times.push_back(time);
    if (curve.distances.back() <= smallest_eps) return true;
  }
  curve.reached_horizon = runs.limit >= runs.horizon;
  return curve.reached_horizon;
}

u64 lower_bound_on(const LowerCurve& curve, double eps) {
  const auto passed = std::ranges::find_if(curve.distances, [&](double d) { return d <= eps; }) -
                      curve.distances.begin();
  return passed == 0 ? 0 : curve.times[passed - 1] + 1;
}

}  // namespace taumix
