// Finds τ(ε) by single steps at first, then by repeated squaring and bisection.
#include "host/exact/solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <deque>
#include <numeric>
#include <utility>

#include "host/exact/powers.hpp"
#include "host/input/starts.hpp"

namespace taumix {
namespace {

/// Steps' probabilities are multiples of 2^-64, which could spoil a time beyond this.
constexpr u64 longest_time = u64{1} << 49;
constexpr double exact_up_to = 1e9;
constexpr double memory_for_powers = 4e9;

/// Allows for rounding where d(t) is exactly ε.
bool is_within(double distance, double eps) {
  return distance <= eps + 1e-13 * std::min(eps, 1 - eps) + 1e-15;
}

/// The laws at one time from the starts that have not yet mixed.
struct Frontier {
  u64 time;
  std::vector<u32> starts;
  Dense laws;
};

class Solver {
 public:
  Solver(const Chain& chain, const Transitions& transitions, std::span<const u32> closed_class,
         std::vector<u32> starts, u32 threads, const SolverLimits& limits, ExactResult& result)
      : powers_(transitions, threads, limits.work),
        pi_(powers_.stationary_law(closed_class, chain.is_transitive())),
        transitive_(chain.is_transitive()),
        starts_(std::move(starts)),
        stepping_work_(std::min(limits.work / 8, 2e9)),
        dbar_allowance_(limits.dbar_work),
        result_(result) {}

  void run() {
    Dense power = powers_.identity();
    u64 time = 0;
    {
      Dense spare = power;
      for (; !record(time, power) && time < single_steps(); ++time) powers_.step_all(power, spare);
    }
    const auto most_kept =
        static_cast<std::size_t>(memory_for_powers / 8 / pi_.columns() / pi_.columns());
    for (; !is_done() && time < longest_time; time *= 2) {
      squares_.emplace_front(time, std::move(power));
      if (squares_.size() > most_kept) squares_.pop_back();
      power = powers_.product(squares_.front().second, squares_.front().second);
      record(2 * time, power);
    }
  }

 private:
  /// As many as cost a few squarings, or a second or two.
  u64 single_steps() const {
    const double affordable =
        std::max(2 * powers_.square_cost(), stepping_work_) / powers_.step_all_cost();
    return std::bit_floor(static_cast<u64>(std::clamp(affordable, 1.0, 1024.0)));
  }

  bool is_done() const {
    return !result_.stationary.empty() &&
           std::ranges::all_of(result_.bounds,
                               [](const ExactBound& b) { return b.time.has_value(); });
  }

  /// π turns on ratios of small probabilities, and rounding them moves it by about 2^-64 times the
  /// mixing time. So it, and every distance from it, stands only once all starts have come near it.
  void confirm_stationary_law(const Dense& power) {
    std::vector<u32> rows(transitive_ ? 1 : power.rows());
    std::iota(rows.begin(), rows.end(), 0);
    if (!is_within(std::ranges::max(powers_.distances(power, rows, pi_[0])), 0.25)) return;
    result_.stationary.assign(pi_[0].begin(), pi_[0].begin() + pi_.columns());
  }

  /// Adds a point to the curve, answers each ε that it has passed, and says whether all are.
  bool record(u64 time, const Dense& power) {
    const std::vector<double> distances = powers_.distances(power, starts_, pi_[0]);
    const double d = std::ranges::max(distances);
    if (result_.stationary.empty() && is_within(d, 0.25)) confirm_stationary_law(power);
    // Most of the allowance is left for later times, where dbar is no longer close to 1.
    double share = dbar_allowance_ / (std::has_single_bit(time) ? 8 : 64);
    dbar_allowance_ -= share;
    result_.curve.push_back({time, d, powers_.diameter(power, pi_[0], transitive_, share)});
    dbar_allowance_ += std::max(share, 0.0);

    for (ExactBound& bound : result_.bounds) {
      if (bound.time || !is_within(d, bound.eps)) continue;
      if (squares_.empty()) {
        bound.time = time;
        bound.slowest_start = slowest_;
      } else {
        bisect(bound);
      }
      const auto steps = static_cast<double>(bound.time.value_or(0));
      bound.approximate = steps > std::min(exact_up_to, 1e13 * bound.eps);
    }
    slowest_ = starts_[std::ranges::max_element(distances) - distances.begin()];
    return is_done();
  }

  /// Those of `rows` that are further than ε from π.
  Frontier unmixed(u64 time, const Dense& laws, std::span<const u32> rows,
                   std::span<const u32> starts, double eps) {
    const std::vector<double> distances = powers_.distances(laws, rows, pi_[0]);
    const auto count =
        std::ranges::count_if(distances, [&](double d) { return !is_within(d, eps); });
    Frontier frontier{time, {}, Dense(static_cast<u32>(count), laws.columns())};
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (is_within(distances[i], eps)) continue;
      std::ranges::copy(laws[rows[i]],
                        frontier.laws[static_cast<u32>(frontier.starts.size())].begin());
      frontier.starts.push_back(starts[i]);
    }
    return frontier;
  }

  /// Moves the frontier on to these later laws, unless they have all mixed.
  bool try_advance(Frontier& frontier, u64 steps, const Dense& later, double eps) {
    std::vector<u32> rows(later.rows());
    std::iota(rows.begin(), rows.end(), 0);
    Frontier next = unmixed(frontier.time + steps, later, rows, frontier.starts, eps);
    if (next.starts.empty()) return false;
    frontier = std::move(next);
    return true;
  }

  /// τ is after the latest square's time, and at most twice that.
  void bisect(ExactBound& bound) {
    const auto& [latest, power] = squares_.front();
    Frontier frontier = unmixed(latest, power, starts_, starts_, bound.eps);
    for (std::size_t i = 1; i < squares_.size(); ++i) {
      try_advance(frontier, squares_[i].first, powers_.product(frontier.laws, squares_[i].second),
                  bound.eps);
    }
    u64 gap = squares_.back().first;
    if (static_cast<double>(frontier.time) < exact_up_to) {
      while (gap > 1 && try_advance(frontier, 1, powers_.step_each(frontier.laws), bound.eps))
        --gap;
      gap = 1;
    }
    bound.time = frontier.time + gap;
    bound.slowest_start = frontier.starts.front();
  }

  Powers powers_;
  Dense pi_;
  bool transitive_;
  std::vector<u32> starts_;
  u32 slowest_ = starts_.front();  // at the last time recorded
  double stepping_work_;
  double dbar_allowance_;
  std::deque<std::pair<u64, Dense>> squares_;  // each time and its power, the latest first
  ExactResult& result_;
};

}  // namespace

void solve_exactly(const Chain& chain, const std::optional<State>& start,
                   std::span<const double> eps, u32 threads, const SolverLimits& limits,
                   ExactResult& result) {
  const auto clear_answers = [&] {
    result.curve.clear();
    result.bounds.clear();
    for (const double each : eps) result.bounds.push_back({.eps = each});
  };
  clear_answers();
  if (const std::string defect = chain.defect(); !defect.empty()) {
    result.shortfall = cannot_converge(defect);
    return;
  }

  const auto [states, transitions] =
      enumerate_chain(chain, limits.states, std::min(limits.work, 6e10));
  for (const State& state : states) result.states.push_back(state_name(chain, state));
  const Structure structure = structure_of(transitions);
  const std::string defect = structure.defect([&](u32 x) {
    return states[x].size() > 1 ? "(" + result.states[x] + ")" : result.states[x];
  });
  // A matrix's own structure is sound by now, so there only rounding can have made a defect.
  if (!defect.empty() && chain.matrix() == nullptr) {
    result.shortfall = cannot_converge(defect);
    return;
  }

  std::vector<u32> starts(start || chain.is_transitive() ? 1 : states.size());
  std::iota(starts.begin(), starts.end(),
            start ? std::ranges::find(states, *start) - states.begin() : 0);
  if (defect.empty()) {
    Solver(chain, transitions, structure.closed_classes.front(), starts, threads, limits, result)
        .run();
  }

  if (result.stationary.empty()) clear_answers();
  const auto open =
      std::ranges::find_if(result.bounds, [](const ExactBound& b) { return !b.time; });
  if (open != result.bounds.end()) {
    result.shortfall = fmt::format(
        "From the worst start, τ({}) is above {:.1e} steps, where rounding would spoil the answer.",
        result.stationary.empty() ? 0.25 : open->eps, static_cast<double>(longest_time));
  }
}

}  // namespace taumix
