#include "host/exact/powers.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "host/chains/explorer.hpp"
#include "taumix/detail/stop.hpp"

namespace taumix {
namespace {

constexpr double streaming_cost = 0.3;  // of a multiply-add from memory
constexpr double blocked_cost = 0.06;   // and of one in a matrix product

/// Threads only slow a small matrix down.
constexpr u32 states_per_thread = 128;

/// Rescales a law, since squaring would double any error in its sum. It also clears the entries
/// whose products would be denormal, and slow.
void normalize(std::span<double> law) {
  const double sum = std::reduce(law.begin(), law.end());
  for (double& p : law) p = p < 1e-150 ? 0 : p / sum;
}

/// Exactly so: comparing column sums with 1 would overlook the tiny entries that can decide π.
bool is_symmetric(const Transitions& transitions) {
  for (u32 x = 0; x < transitions.size(); ++x) {
    for (const auto& [y, probability] : transitions.row(x)) {
      const auto row = transitions.row(y);
      const auto back = std::ranges::lower_bound(row, x, {}, &Entry::column);
      if (back == row.end() || back->column != x || back->probability != probability) return false;
    }
  }
  return true;
}

}  // namespace

Powers::Powers(const Transitions& transitions, u32 threads, double work)
    : transitions_(transitions),
      threads_(std::clamp(transitions.size() / states_per_thread, 1U, threads)),
      work_left_(work) {}

void Powers::spend(double work) {
  throw_if_stopped();
  work_left_ -= work;
  if (work_left_ < 0) throw TooLarge("this instance takes too long to solve");
}

double Powers::step_all_cost() const {
  return streaming_cost * static_cast<double>(transitions_.entry_count()) * transitions_.size();
}

double Powers::square_cost() const { return blocked_cost * std::pow(transitions_.size(), 3); }

Dense Powers::identity() const {
  Dense power(transitions_.size(), transitions_.size());
  for (u32 x = 0; x < power.rows(); ++x) power[x][x] = 1;
  return power;
}

Dense Powers::stationary_law(std::span<const u32> closed_class, bool transitive) {
  const u32 n = transitions_.size();
  Dense law(1, n);
  if (transitive || is_symmetric(transitions_)) {
    std::ranges::fill(law[0].first(n), 1.0 / n);
    return law;
  }

  // Grassmann, Taksar and Heyman's elimination never subtracts, so it keeps tiny entries exact.
  const auto size = static_cast<u32>(closed_class.size());
  Dense p(size, size);
  for (u32 i = 0; i < size; ++i) {
    for (const auto& [y, probability] : transitions_.row(closed_class[i])) {
      p[i][std::ranges::lower_bound(closed_class, y) - closed_class.begin()] = probability;
    }
  }
  std::vector<double> escape(size);
  for (u32 k = size - 1; k > 0; --k) {
    const std::size_t padded = (k + Dense::granule - 1) / Dense::granule * Dense::granule;
    const std::span<double> pivot = p[k].first(padded);
    std::vector<double> exits(pivot.begin(), pivot.begin() + k);
    // Where a way out underflows, the states behind it are negligible under π.
    escape[k] = std::max(std::reduce(exits.begin(), exits.end()), 1e-200);
    for (double& exit : exits) exit /= escape[k];
    exits.resize(padded);

    u32 changed = 0;
#pragma omp parallel for num_threads(threads_) reduction(+ : changed) schedule(static, 8)
    for (u32 i = 0; i < k; ++i) {
      if (p[i][k] == 0) continue;
      add_multiple(p[i][k], exits, p[i]);
      ++changed;
    }
    spend(streaming_cost * changed * k);
  }

  law[0][closed_class[0]] = 1;
  for (u32 k = 1; k < size; ++k) {
    double inflow = 0;
    for (u32 i = 0; i < k; ++i) inflow += law[0][closed_class[i]] * p[i][k];
    law[0][closed_class[k]] = inflow / escape[k];
    if (law[0][closed_class[k]] > 1e100) normalize(law[0]);
  }
  normalize(law[0]);
  return law;
}

void Powers::step_all(Dense& power, Dense& spare) {
  spend(step_all_cost());
  // Narrow panels keep the rows that are being combined in the cache.
  constexpr std::size_t panel_width = 16 * Dense::granule;
#pragma omp parallel for num_threads(threads_) schedule(dynamic)
  for (std::size_t begin = 0; begin < power.stride(); begin += panel_width) {
    const std::size_t width = std::min(panel_width, power.stride() - begin);
    for (u32 x = 0; x < power.rows(); ++x) {
      const std::span<double> sum = spare[x].subspan(begin, width);
      std::ranges::fill(sum, 0);
      for (const auto& [y, probability] : transitions_.row(x)) {
        add_multiple(probability, power[y].subspan(begin, width), sum);
      }
    }
  }
  std::swap(power, spare);
}

Dense Powers::step_each(const Dense& laws) {
  spend(static_cast<double>(transitions_.entry_count()) * laws.rows());
  Dense next(laws.rows(), laws.columns());
#pragma omp parallel for num_threads(threads_)
  for (u32 i = 0; i < laws.rows(); ++i) transitions_.step(laws[i], next[i]);
  return next;
}

Dense Powers::product(const Dense& laws, const Dense& power) {
  spend(square_cost() * laws.rows() / power.rows());
  Dense result = multiply(laws, power, threads_);
#pragma omp parallel for num_threads(threads_)
  for (u32 i = 0; i < result.rows(); ++i) normalize(result[i]);
  return result;
}

std::vector<double> Powers::distances(const Dense& laws, std::span<const u32> rows,
                                      std::span<const double> law) {
  spend(streaming_cost * static_cast<double>(rows.size() * law.size()));
  std::vector<double> result(rows.size());
#pragma omp parallel for num_threads(threads_)
  for (std::size_t i = 0; i < rows.size(); ++i) result[i] = total_variation(laws[rows[i]], law);
  return result;
}

std::optional<double> Powers::diameter(const Dense& power, std::span<const double> center,
                                       bool transitive, double& allowance) const {
  const u32 n = power.rows();
  const double pair_cost = streaming_cost * n;
  allowance -= pair_cost * n;
  if (allowance < 0) return std::nullopt;

  // Two rows are no further apart than their distances from the center together, so with the remote
  // rows first most pairs need not be looked at.
  std::vector<std::pair<double, u32>> remote(n);
  for (u32 x = 0; x < n; ++x) remote[x] = {transitive ? 1 : total_variation(power[x], center), x};
  std::ranges::sort(remote, std::greater());

  constexpr double rounding = 1e-14;
  double best = 0;
  for (u32 i = 0; i < (transitive ? 1 : n) && best < 1 - rounding; ++i) {
    u32 end = i + 1;
    while (end < n && remote[i].first + remote[end].first > best + rounding) ++end;
    allowance -= pair_cost * (end - i - 1);
    if (allowance < 0) return std::nullopt;
#pragma omp parallel for num_threads(threads_) reduction(max : best)
    for (u32 j = i + 1; j < end; ++j) {
      best = std::max(best, total_variation(power[remote[i].second], power[remote[j].second]));
    }
  }
  return std::min(best, 1.0);
}

}  // namespace taumix
