// Finds τ(ε) by single steps at first, then by repeated squaring and bisection.
#include "host/exact/solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>
#include <numeric>
#include <ranges>
#include <utility>

#include "host/base/numbers.hpp"
#include "host/base/system_limits.hpp"
#include "host/chains/starts.hpp"
#include "host/exact/powers.hpp"

namespace taumix {
namespace {

/// A step's probabilities are multiples of 2^-64, which could spoil a time beyond this.
constexpr u64 longest_time = u64{1} << 49;
constexpr double exact_up_to = 1e9;
constexpr double approximate_within = 1e-4;

constexpr double memory_for_powers = 4e9;
/// Besides the squares that are kept, bisection holds the latest power and three sets of laws.
constexpr double working_matrices = 4;
constexpr double fewest_squares = 4;

/// The error that arithmetic in double precision leaves in a distance.
constexpr double noise_per_squaring = 1e-15;
constexpr double noise_per_step = 1e-16;
/// d(t) is taken to equal ε if it is within its error of ε, and is this many errors away on both
/// sides. A curve that comes so near by chance falls slowly.
constexpr double tie_clearance = 1e4;

double matrix_bytes(u32 states) { return sizeof(double) * std::pow(states + Dense::granule, 2); }

/// As many as cost a few squarings, or a second or two.
u64 single_steps(const Powers& powers, double work) {
  const double affordable =
      std::max(2 * powers.square_cost(), std::min(work / 8, 2e9)) / powers.step_all_cost();
  return std::bit_floor(static_cast<u64>(std::clamp(affordable, 1.0, 1024.0)));
}

/// Whether the first and the last state are still too far apart after the single steps. That is
/// quick to find out, and squaring takes much more memory than stepping.
bool must_square(const Transitions& transitions, const SolverLimits& limits, double eps) {
  Powers powers(transitions, 1, HUGE_VAL);
  Dense laws(2, transitions.size());
  laws[0][0] = laws[1][transitions.size() - 1] = 1;
  for (u64 step = single_steps(powers, limits.work); step > 0; --step) {
    laws = powers.step_each(laws);
  }
  return total_variation(laws[0], laws[1]) > 2 * eps;
}

void require_matrices(double count, u32 states) {
  require_memory(count * matrix_bytes(states), "solving " + counted(states, "state"));
}

/// Refuses at once what would run out of memory after the single steps.
void require_room_to_solve(const Transitions& transitions, const SolverLimits& limits, double eps) {
  constexpr double for_squaring = fewest_squares + working_matrices;
  const u32 states = transitions.size();
  const bool is_tight = bytes_at_hand() < for_squaring * matrix_bytes(states);
  require_matrices(is_tight && must_square(transitions, limits, eps) ? for_squaring : 2, states);
}

/// The laws at one time from the starts that have not yet mixed.
struct Frontier {
  u64 time;
  double distance;  // of the furthest
  std::vector<u32> starts;
  Dense laws;
};

/// The first time at which d(t) is at most some level.
struct Crossing {
  u64 earliest, latest;  // equal, unless the squares that were kept are too coarse
  double before, after;  // d(t) one step earlier, and then
  u32 slowest_start;
};

class Solver {
 public:
  /// `model_error` is how far the rounding of the matrix may have moved any distance.
  Solver(const Chain& chain, const Transitions& transitions, std::span<const u32> closed_class,
         std::vector<u32> starts, double model_error, u32 threads, const SolverLimits& limits,
         ExactResult& result)
      : powers_(transitions, threads, limits.work),
        pi_(powers_.stationary_law(closed_class, chain.states.is_transitive)),
        transitive_(chain.states.is_transitive),
        starts_(std::move(starts)),
        single_steps_(single_steps(powers_, limits.work)),
        model_error_(model_error),
        dbar_allowance_(limits.dbar_work),
        result_(result) {}

  /// Returns a time by which all starts are within 1/4 of π, or 0 if it has found none.
  u64 run() {
    const double matrices_at_hand = bytes_at_hand() / matrix_bytes(pi_.columns());
    Dense power = powers_.identity();
    u64 time = 0;
    {
      Dense spare = power;
      for (; !record(time, power) && time < single_steps_; ++time) powers_.step_all(power, spare);
    }
    if (!is_done()) require_matrices(fewest_squares + working_matrices - 1, pi_.columns());
    const double most_kept = std::min(memory_for_powers / matrix_bytes(pi_.columns()),
                                      matrices_at_hand - working_matrices);
    for (; !is_done() && time < longest_time; time *= 2) {
      squares_.emplace_front(time, std::move(power));
      if (static_cast<double>(squares_.size()) > most_kept) squares_.pop_back();
      power = powers_.product(squares_.front().second, squares_.front().second);
      record(2 * time, power);
    }
    return mixed_by_;
  }

 private:
  bool is_done() const { return mixed_by_ > 0 && passed_ == result_.bounds.size(); }

  double error_at(u64 time) const {
    const auto steps = static_cast<double>(time);
    return model_error_ + noise_per_squaring * (1 + std::log2(1 + steps)) +
           (time <= single_steps_ ? noise_per_step * steps : 0);
  }

  /// π turns on ratios of small probabilities, and an error in those moves it by that error times
  /// the mixing time. So it, and every distance from it, stands only once all starts are near it.
  void confirm_stationary_law(u64 time, const Dense& power) {
    std::vector<u32> rows(transitive_ ? 1 : power.rows());
    std::ranges::iota(rows, 0);
    if (std::ranges::max(powers_.distances(power, rows, pi_[0])) >
        0.25 + tie_clearance * noise_per_squaring)
      return;
    result_.stationary.assign(pi_[0].begin(), pi_[0].begin() + pi_.columns());
    mixed_by_ = time + 1;
  }

  /// Adds a point to the curve, answers each ε that it has passed, and says whether all are.
  bool record(u64 time, const Dense& power) {
    const std::vector<double> distances = powers_.distances(power, starts_, pi_[0]);
    const double d = std::ranges::max(distances);
    if (mixed_by_ == 0 && d < 0.26) confirm_stationary_law(time, power);
    // Most of the allowance is left for later times, where dbar is no longer close to 1.
    double share = dbar_allowance_ / (std::has_single_bit(time) ? 8 : 64);
    dbar_allowance_ -= share;
    result_.curve.push_back({time, d, powers_.diameter(power, pi_[0], transitive_, share)});
    dbar_allowance_ += std::max(share, 0.0);

    const double error = error_at(time);
    for (std::size_t i = 0; i < result_.bounds.size(); ++i) {
      ExactBound& bound = result_.bounds[i];
      Crossings& found = crossings_[i];
      if (d > bound.eps + error) bound.at_least = time + 1;
      if (found.surely || d > bound.eps + error) continue;
      if (d <= bound.eps - error) found.surely = cross(bound.eps - error);
      if (!found.possibly) {
        const bool is_one_step = found.surely && found.surely->before > bound.eps + error;
        found.possibly = is_one_step ? *found.surely : cross(bound.eps + error);
        bound.at_least = found.possibly->earliest;
      }
      if (found.surely) answer(*found.possibly, *found.surely, error, bound);
    }
    slowest_ = starts_[std::ranges::max_element(distances) - distances.begin()];
    return is_done();
  }

  /// τ lies between the times at which d(t) is possibly and surely within ε.
  void answer(const Crossing& possibly, const Crossing& surely, double error, ExactBound& bound) {
    ++passed_;
    const double clearance = tie_clearance * error;
    const bool is_tie =
        possibly.before > bound.eps + clearance && surely.after < bound.eps - clearance;
    const u64 earliest = possibly.earliest;
    const u64 latest = is_tie ? possibly.latest : surely.latest;
    const auto steps = static_cast<double>(earliest);
    if (static_cast<double>(latest - earliest) > 2 * approximate_within * steps) {
      result_.shortfall = fmt::format(
          "τ({}) is from {} to {} steps, where d(t) is so near ε that rounding would spoil the "
          "answer. Try another --eps.",
          bound.eps, grouped(earliest), grouped(latest));
      return;
    }
    bound.time = std::midpoint(earliest, latest);
    bound.approximate = latest > earliest || steps > std::min(exact_up_to, 1e13 * bound.eps);
    bound.slowest_start = possibly.slowest_start;
  }

  /// The curve has passed that level between its last two points.
  Crossing cross(double level) {
    const std::vector<ExactPoint>& curve = result_.curve;
    const u64 time = curve.back().time;
    if (!squares_.empty()) return bisect(level);
    return {time, time, time == 0 ? HUGE_VAL : curve[time - 1].d, curve.back().d, slowest_};
  }

  /// Those of `rows` that are further than `level` from π.
  Frontier unmixed(u64 time, const Dense& laws, std::span<const u32> rows,
                   std::span<const u32> starts, double level) {
    const std::vector<double> distances = powers_.distances(laws, rows, pi_[0]);
    const auto count = std::ranges::count_if(distances, [&](double d) { return d > level; });
    Frontier frontier{
        time, std::ranges::max(distances), {}, Dense(static_cast<u32>(count), laws.columns())};
    for (std::size_t i = 0; i < rows.size(); ++i) {
      if (distances[i] <= level) continue;
      std::ranges::copy(laws[rows[i]],
                        frontier.laws[static_cast<u32>(frontier.starts.size())].begin());
      frontier.starts.push_back(starts[i]);
    }
    return frontier;
  }

  /// Moves the frontier on to these later laws, unless they have all mixed. Returns their distance.
  double try_advance(Frontier& frontier, u64 steps, const Dense& later, double level) {
    std::vector<u32> rows(later.rows());
    std::ranges::iota(rows, 0);
    Frontier next = unmixed(frontier.time + steps, later, rows, frontier.starts, level);
    const double distance = next.distance;
    if (!next.starts.empty()) frontier = std::move(next);
    return distance;
  }

  /// The crossing is after the latest square's time, and at most twice that.
  Crossing bisect(double level) {
    const auto& [latest, power] = squares_.front();
    Frontier frontier = unmixed(latest, power, starts_, starts_, level);
    // The error grows with the time, so the level may have risen past the last point.
    if (frontier.starts.empty()) return {latest, latest, level, frontier.distance, slowest_};
    for (const auto& [steps, square] : squares_ | std::views::drop(1)) {
      try_advance(frontier, steps, powers_.product(frontier.laws, square), level);
    }
    u64 gap = squares_.back().first;
    double after = level;
    const bool is_too_coarse =
        static_cast<double>(gap) > approximate_within * static_cast<double>(frontier.time);
    if (static_cast<double>(frontier.time) < exact_up_to) {
      while ((after = try_advance(frontier, 1, powers_.step_each(frontier.laws), level)) > level) {
      }
      gap = 1;
    } else if (is_too_coarse) {
      require_matrices(working_matrices - std::log2(approximate_within), pi_.columns());
    }
    return {frontier.time + 1, frontier.time + gap, frontier.distance, after,
            frontier.starts.front()};
  }

  struct Crossings {
    std::optional<Crossing> possibly, surely;
  };

  Powers powers_;
  Dense pi_;
  bool transitive_;
  std::vector<u32> starts_;
  u32 slowest_ = starts_.front();  // at the last time recorded
  u64 single_steps_;
  double model_error_;
  double dbar_allowance_;
  std::deque<std::pair<u64, Dense>> squares_;  // each time and its power, the latest first
  ExactResult& result_;
  std::vector<Crossings> crossings_{result_.bounds.size()};
  std::size_t passed_ = 0;
  u64 mixed_by_ = 0;
};

void explain_open_bounds(ExactResult& result) {
  if (result.stationary.empty()) {
    for (ExactBound& bound : result.bounds) bound = {.eps = bound.eps, .at_least = bound.at_least};
    result.shortfall.clear();
  }
  const auto open =
      std::ranges::find_if(result.bounds, [](const ExactBound& b) { return !b.time; });
  if (open == result.bounds.end() || !result.shortfall.empty()) return;
  const bool is_beyond = result.stationary.empty() || open->at_least > longest_time;
  result.shortfall =
      is_beyond
          ? fmt::format(
                "From the worst start, τ({}) is above {:.1e} steps, where rounding "
                "would spoil the answer.",
                result.stationary.empty() ? 0.25 : open->eps, static_cast<double>(longest_time))
          : fmt::format(
                "d(t) stays so near {} that rounding would spoil the answer. Try "
                "another --eps.",
                open->eps);
}

}  // namespace

void solve_exactly(const Chain& chain, const std::optional<State>& start,
                   std::span<const double> eps, u32 threads, const SolverLimits& limits,
                   ExactResult& result) {
  const auto begin = [&] {
    result.curve.clear();
    result.bounds.clear();
    result.stationary.clear();
    for (const double each : eps) result.bounds.push_back({.eps = each});
  };
  const auto never_mixes = [&](const std::string& defect) {
    if (defect.empty()) return false;
    result.shortfall = cannot_converge(defect);
    for (ExactBound& bound : result.bounds) bound.at_least = never;
    return true;
  };
  begin();
  if (chain.defect && never_mixes(chain.defect())) return;

  const EnumeratedChain enumerated =
      enumerate_chain(chain, limits.states, std::min(limits.work, 6e10), Cuts::Unrounded);
  const std::vector<State>& states = enumerated.states;
  const Transitions& transitions = enumerated.transitions;
  for (const State& state : states) result.states.push_back(state_name(chain.states, state));
  const Structure structure = structure_of(transitions);
  const std::string defect = structure.defect([&](u32 x) {
    return states[x].size() > 1 ? "(" + result.states[x] + ")" : result.states[x];
  });
  if (never_mixes(defect)) return;
  require_room_to_solve(transitions, limits,
                        start || eps.empty() ? 0.25 : std::min(std::ranges::min(eps), 0.25));

  std::vector<u32> starts(start || chain.states.is_transitive ? 1 : states.size());
  std::ranges::iota(starts, start ? std::ranges::find(states, *start) - states.begin() : 0);
  const auto solve = [&](double model_error) {
    begin();
    return Solver(chain, transitions, structure.closed_classes.front(), starts, model_error,
                  threads, limits, result)
        .run();
  };
  // Rounding the rows moves π, and each later law, by at most that times the sum of dbar(t) over
  // all t. That sum is at most twice the time by which every start is within 1/4.
  const double model_error = 4 * enumerated.rounding * static_cast<double>(solve(0));
  if (model_error > noise_per_squaring) solve(model_error);

  explain_open_bounds(result);
}

}  // namespace taumix
