#include "host/chains/laws.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace taumix {
namespace {

constexpr u32 longest_factorial = 40;
constexpr double negligible = 1e-40;

double inverse_factorial(u32 k) { return 1 / std::tgamma(k + 1); }

}  // namespace

std::vector<double> binomial_law(u32 n) {
  std::vector<double> law(n + 1);
  law[n / 2] = law[n - n / 2] = 1;
  for (u32 k = n / 2; k > 0 && law[k] > negligible; --k) {
    law[k - 1] = law[n - k + 1] = law[k] * k / (n - k + 1);
  }
  const double total = std::reduce(law.begin(), law.end());
  for (double& probability : law) probability /= total;
  return law;
}

std::vector<double> end_run_law(u32 n) {
  std::vector<double> law(std::min(n, longest_factorial) + 1);
  for (u32 length = 1; length < law.size(); ++length) {
    law[length] = inverse_factorial(length) - (length < n ? inverse_factorial(length + 1) : 0);
  }
  return law;
}

std::vector<double> rencontres_law(u32 n) {
  std::vector<double> law(std::min(n, longest_factorial) + 1);
  for (u32 fixed = 0; fixed < law.size(); ++fixed) {
    for (u32 j = 0; j <= std::min(n - fixed, longest_factorial); ++j) {
      law[fixed] += (j % 2 == 0 ? 1 : -1) * inverse_factorial(j) * inverse_factorial(fixed);
    }
  }
  return law;
}

std::vector<double> eulerian_law(u32 n) {
  // Card m adds no descent in k + 1 of its m places. Only a window of about √n values matters.
  std::vector<double> law(n);
  law[0] = 1;
  u32 first = 0;
  u32 last = 0;
  for (u32 m = 2; m <= n; ++m) {
    if (law[last] > negligible) ++last;
    for (u32 k = last; k > first; --k) law[k] = (law[k] * (k + 1) + law[k - 1] * (m - k)) / m;
    law[first] *= (first + 1.0) / m;
    if (law[first] < negligible) ++first;
  }
  return law;
}

Theorem coupon_collector(u32 n, double eps) {
  return {"coupon collector", "n·ln(n/ε)", n * (std::log(n) - std::log(eps))};
}

double from_mean_coupling_time(double mean, double eps) {
  return std::ceil(-std::log2(eps)) * std::ceil(2 * mean);
}

}  // namespace taumix
