// The times are tested in ascending order, each at the full level, up to the first failure. A false
// claim must pass the test at the first time with d(t) <= ε, and that time is not random.
#include "host/run/lower.hpp"

#include <algorithm>
#include <cmath>

#include "host/run/request.hpp"
#include "host/run/sampling.hpp"
#include "kernels/executor.hpp"
#include "kernels/probe.hpp"
#include "taumix/random/stream.hpp"

namespace taumix {
namespace {

/// From 0 on, each about 5% after the last.
std::vector<u64> test_times_up_to(u64 limit) {
  std::vector<u64> times;
  for (u64 t = 0; t <= limit; t += std::max<u64>(1, t / 20)) times.push_back(t);
  return times;
}

std::vector<double> distances_at(const std::vector<u64>& times, const Probe& probe, Memory& memory,
                                 const Request& request, const Observer& observer) {
  // A statistic is taken before a step, so the runs need one step more.
  const Job job{.seed = derived_key(request.seed, Purpose::Lower),
                .pairs = {0, request.pairs},
                .max_steps = times.back() + 1,
                .bins = probe.bins,
                .test_times = times};
  const Listener listener =
      progress_of(Stage::Lower, request.pairs, static_cast<double>(job.max_steps), observer);
  std::vector<Sample> samples;
  samples.reserve(probe.ensembles.size());
  for (const Program& program : probe.ensembles) {
    samples.push_back(run_job(program, memory, job, request.execution, listener));
  }

  std::vector<double> distances;
  distances.reserve(times.size());
  for (std::size_t i = 0; i < times.size(); ++i) {
    const auto counts = [&](const Sample& sample) {
      return std::span(sample.observations()).subspan(i * probe.bins, probe.bins);
    };
    distances.push_back(
        probe.law.empty()
            ? distance_from_two_starts(counts(samples[0]), counts(samples[1]), alpha_of(request))
            : distance_from_law(counts(samples[0]), probe.law, alpha_of(request)));
  }
  return distances;
}

/// How many tests pass before the first that fails.
std::size_t passes(const LowerCurve& curve, double eps) {
  return std::ranges::find_if(curve.distances, [&](double d) { return d <= eps; }) -
         curve.distances.begin();
}

}  // namespace

void bound_from_below(const Chain& chain, u64 horizon, const Observer& observer, Result& result) {
  const Request& request = result.request;
  const auto memory = make_memory(result.performance.backend);
  const bool has_own_starts = result.scope == Scope::Pair && (request.from || request.to);
  const Probe probe = chain.probe(has_own_starts ? result.starts : std::nullopt, *memory);
  LowerCurve curve{probe.statistic, !probe.law.empty(), {}, {}};

  // Runs are repeated with a longer limit until a test fails. They are the same runs each time, so
  // this gives what one run to the horizon would, and the first limit may be any guess.
  const double smallest_eps = std::ranges::min(eps_of(request));
  const u64 guess =
      result.sample.time_with_survivors(result.sample.pairs() / 20).value_or(chain.size());
  for (u64 limit = std::min(guess + 1, horizon);; limit = std::min(4 * limit, horizon)) {
    curve.times = test_times_up_to(limit);
    curve.distances = distances_at(curve.times, probe, *memory, request, observer);
    const std::size_t passed = passes(curve, smallest_eps);
    curve.reached_horizon = passed == curve.times.size();
    if (curve.reached_horizon && limit < horizon) continue;
    curve.times.resize(std::min(passed + 1, curve.times.size()));
    curve.distances.resize(curve.times.size());
    break;
  }

  for (Bound& bound : result.bounds) {
    const std::size_t passed = passes(curve, bound.eps);
    bound.lower = passed == 0 ? 0 : curve.times[passed - 1] + 1;
  }
  result.lower = std::move(curve);
}

}  // namespace taumix
