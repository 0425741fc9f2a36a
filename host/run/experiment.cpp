#include "host/run/experiment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/exact/explorer.hpp"
#include "host/exact/solver.hpp"
#include "host/input/starts.hpp"
#include "host/output/names.hpp"
#include "host/output/numbers.hpp"
#include "host/run/answers.hpp"
#include "host/run/lag_doubts.hpp"
#include "host/run/lower.hpp"
#include "host/run/merge.hpp"
#include "host/run/methods.hpp"
#include "host/run/pilot.hpp"
#include "host/run/sampling.hpp"
#include "host/run/standing.hpp"
#include "kernels/probe.hpp"
#include "taumix/cluster.hpp"

namespace taumix {
namespace {

/// What `run` spends on the exact value: well under a second.
constexpr SolverLimits cheap{.states = 1024, .work = 6e8, .dbar_work = 0};

/// A run beyond this many steps' cost for each thread takes minutes.
constexpr double long_run = 5e10;

/// If three far pairs in four meet within one lag, hardly any needs this many.
constexpr double far_limit_in_lags = 8;

/// An unproved answer is tested for ε down to this, since `report` may be asked for another.
constexpr double smallest_tested_eps = 1e-4;

Performance describe(const Devices& devices, const Request& request, const Performance& earlier) {
  const Cluster* cluster = request.execution.cluster;
  const bool on_cpu = devices.gpus.empty();
  return {
      .backend = on_cpu ? Backend::Cpu : Backend::Cuda,
      .device = devices.description,
      .threads = on_cpu ? static_cast<u32>(std::min<u64>(threads_of(request), request.pairs)) : 0,
      .gpus = static_cast<u32>(devices.gpus.size()),
      .ranks = cluster != nullptr ? cluster->place().ranks : 1,
      .steps = earlier.steps,
      .seconds = earlier.seconds};
}

/// Keeps the points that are about 5% apart. A chain that does not converge has one, at the end of
/// time.
std::vector<ExactDistance> outline_of(const ExactResult& exact) {
  if (!exact.bounds.empty() && exact.bounds.front().at_least == never) return {{never - 1, 1}};
  std::vector<ExactDistance> outline;
  for (const ExactPoint& point : exact.curve) {
    if (outline.empty() || point.time > outline.back().time + outline.back().time / 20) {
      outline.push_back({point.time, point.d});
    }
  }
  return outline;
}

}  // namespace

Experiment::Experiment(LoadedChain loaded, const Request& request, Refuter& refuter)
    : loaded_(std::move(loaded)),
      candidates_(wanted_methods(request)),
      devices_(choose_devices(request)) {
  if (request.meeting_states && chain().matrix() == nullptr) {
    throw InputError("--meeting-states is for matrix and graph-walk");
  }
  const u64 copies = devices_.gpus.empty() ? std::min<u64>(threads_of(request), request.pairs) : 1;
  require_memory_to_sample(chain().state_length(), chain().bytes_per_site(),
                           static_cast<double>(copies));
  const std::string obstacles = drop_inapplicable(chain(), candidates_);
  if (candidates_.empty() && !request.method.empty()) throw InputError(obstacles);

  result_.request = request;
  result_.chain = loaded_.summary;
  result_.defect = chain().defect();
  if (candidates_.empty()) result_.obstacle = obstacles;
  for (const MethodInfo& method : candidates_) {
    refutations_[method.name] = refuter.test(loaded_, method, request);
  }
  if (candidates_.size() == 1) choose(candidates_.front());
  result_.bounds = proved_bounds(chain(), request);
  result_.performance = describe(devices_, request, {});
  conclude(result_);
}

std::vector<MethodInfo> Experiment::candidates() const {
  std::vector<MethodInfo> sound = candidates_;
  std::erase_if(sound, [&](const MethodInfo& method) {
    return !refutations_.at(method.name).as_certificate.empty();
  });
  return sound.empty() ? candidates_ : sound;
}

void Experiment::choose(const MethodInfo& method) {
  starts_ = settle_method(chain(), method, result_);
  const Refutation& refutation = refutations_.at(method.name);
  result_.refutation =
      result_.scope == Scope::AllStarts ? refutation.as_certificate : refutation.as_coupling;
}

PilotReport Experiment::compare(const std::vector<MethodInfo>& methods, std::optional<u64> cap,
                                const Observer& observer) const {
  const Outlook outlook = chain().outlook(methods.front().name);
  if (!cap && observer.notice && outlook.meets_within * outlook.step_cost > long_run / 8) {
    observer.notice(
        fmt::format("one pair may need {:.0e} steps, so even the pilot can take minutes; "
                    "--max-steps sets a limit",
                    outlook.meets_within));
  }
  const Starts none;
  return run_pilot(chain(), methods, starts_ ? *starts_ : none, cap, result_.request, observer);
}

void Experiment::insist_on(const std::string& method) {
  if (method.empty() || candidates_.empty()) return;
  std::erase_if(candidates_, [&](const MethodInfo& each) { return each.name != method; });
  if (candidates_.empty()) {
    result_.obstacle = fmt::format("the curve's method, {}, does not suit this point", method);
    result_.method.reset();
  } else {
    result_.request.method = method;
    choose(candidates_.front());
  }
  conclude(result_);
}

void Experiment::resume(const Result& saved) {
  const Request& request = result_.request;
  require_same_pairs(result_, saved);
  if (saved.request.lower && !request.lower) throw Mismatch("--lower is on there, not off");
  PairSet done = saved.sample.finished_pairs();
  if (saved.lower) {
    for (const Sample& runs : saved.lower->ensembles) done = done | runs.finished_pairs();
  }
  if (!(done - own_pairs()).empty()) {
    require_equal("--shard", name_of(request.shard), name_of(saved.request.shard));
    require_equal("--pairs", grouped(request.pairs), grouped(saved.request.pairs));
  }
  resume_method(saved);

  const auto cap = explicit_cap(request, result_.chain);
  const bool same_plan =
      cap == explicit_cap(saved.request, saved.chain) && request.method == saved.request.method;
  if (same_plan) result_.pilot = saved.pilot;
  if (same_plan || saved.sample.pairs() > 0) {
    result_.max_steps = saved.max_steps;
    result_.input_hash = saved.input_hash;
    result_.input_hash_version = saved.input_hash_version;
    result_.sample = saved.sample;
    result_.meeting_states = saved.meeting_states;
  }
  result_.performance = saved.performance;
  adopt_evidence(result_, saved);
  if (same_plan) result_.far_pairs = saved.far_pairs;
  if (cap && result_.max_steps) set_cap(*cap);
  result_.lower = saved.lower;
  if (result_.lower && is_planned(result_)) result_.lower->horizon = lower_horizon();
  conclude(result_);
}

/// A request that names no method keeps the one that the saved pairs were run under.
void Experiment::resume_method(const Result& saved) {
  Request& request = result_.request;
  const bool same_choice =
      request.method == saved.request.method &&
      explicit_cap(request, result_.chain) == explicit_cap(saved.request, saved.chain);
  if (!saved.method || (!same_choice && saved.sample.pairs() == 0)) return;
  const auto method = std::ranges::find(candidates_, saved.method->name, &MethodInfo::name);
  if (method == candidates_.end()) {
    throw Mismatch(fmt::format("the method is {} there", saved.method->name));
  }
  // A fresh pilot might choose another, so the command that repeats this must name it.
  if (!same_choice && candidates_.size() > 1) request.method = method->name;
  choose(*method);
  candidates_ = {MethodInfo(*method)};
}

void Experiment::set_cap(u64 cap) {
  const Sample& sample = result_.sample;
  const u64 earlier = result_.max_steps.value_or(cap);
  // The histogram does not say which pairs a smaller cap would censor.
  if (cap < earlier && sample.pairs() > 0 &&
      sample.time_with_survivors(0).value_or(earlier) > cap) {
    require_equal("the cap", grouped(cap), grouped(earlier));
  }
  if (cap > earlier) result_.sample = sample.without_censored();
  result_.max_steps = cap;
  result_.performance.steps = steps_of(result_);
}

void Experiment::plan(const Observer& observer) {
  const auto cap = explicit_cap(result_.request, result_.chain);
  const std::vector<MethodInfo> methods = candidates();
  for (const auto& [name, refutation] : refutations_) {
    const bool is_passed_over =
        !result_.method && std::ranges::count(methods, name, &MethodInfo::name) == 0;
    if (is_passed_over && observer.notice) observer.notice(refutation.as_certificate);
  }
  if (!result_.method && methods.size() == 1) choose(methods.front());
  if (!cap || methods.size() > 1) result_.pilot = compare(methods, cap, observer);
  const auto times = result_.pilot ? result_.pilot->times : std::nullopt;
  const u64 suggested = times ? cap_for(*times) : 0;

  if (!cap && result_.max_steps > suggested) {
    result_.request.max_steps = result_.max_steps;  // saved pairs have gone further
    result_.pilot.reset();
  } else if (cap || times) {
    if (!result_.method && result_.pilot) {
      choose(chain_type(result_.request.chain).method(result_.pilot->method));
    }
    set_cap(cap.value_or(suggested));
  }
}

void Experiment::test_lag(const Observer& observer) {
  const Request& request = result_.request;
  if (!request.lag || result_.far_pairs || !result_.method || !result_.max_steps || !starts_)
    return;
  const auto lag = static_cast<double>(*request.lag);
  result_.far_pairs = run_far_pairs(chain(), *result_.method, starts_->from,
                                    to_steps(far_limit_in_lags * lag), {}, request, observer);
  const std::string doubt = doubt_from(*result_.far_pairs, *request.lag);
  if (!doubt.empty() && observer.notice &&
      lag * static_cast<double>(request.pairs) > long_run / 8) {
    observer.notice(doubt + " These runs will give no estimate.");
  }
  conclude(result_);
}

/// Where no certificate meets, a lagged estimate is suggested only if far pairs do.
void Experiment::look_for_a_lag(const Observer& observer) {
  const Request& request = result_.request;
  const auto& methods = chain_type(request.chain).methods;
  const auto pair = std::ranges::find(methods, MethodKind::Pair, &MethodInfo::kind);
  const auto cap = explicit_cap(request, result_.chain);
  if (result_.scope != Scope::AllStarts || !result_.sample.curve().empty() || result_.far_pairs ||
      pair == methods.end() || request.shard.count > 1 || cap.value_or(never) < chain().size()) {
    return;
  }
  try {
    result_.far_pairs =
        run_far_pairs(chain(), *pair, chain().default_start(), 0, cap, request, observer);
  } catch (const InputError&) {
    result_.far_pairs = FarPairs{};  // the chain has no start of its own
  }
  conclude(result_);
}

void Experiment::run_pairs(const Observer& observer) {
  const Request& request = result_.request;
  const PairSet pairs = own_pairs() - result_.sample.finished_pairs();
  if (!result_.method || !result_.max_steps || pairs.empty()) return;
  result_.performance = describe(devices_, request, result_.performance);

  const auto times = result_.pilot ? result_.pilot->times : std::nullopt;
  const double mean = times ? times->mean : static_cast<double>(*result_.max_steps);
  const double steps = mean * static_cast<double>(pairs.size());
  const double threads = result_.performance.threads * result_.performance.ranks;
  if (times && observer.notice && devices_.gpus.empty() &&
      steps * chain().outlook(result_.method->name).step_cost > long_run * threads) {
    observer.notice(fmt::format(
        "these {} need about {:.0e} steps, which takes minutes or more; fewer --pairs are quicker",
        counted(pairs.size(), "pair"), steps));
  }

  const Job job{request.seed, *result_.max_steps, request.lag.value_or(0),
                request.meeting_states ? chain().size() : 0};
  const auto record = [&](const Foreman::Takings& takings, std::optional<u64> input_hash) {
    result_.input_hash = input_hash;
    result_.input_hash_version = Result().input_hash_version;
    result_.performance.seconds += takings.seconds;
    add_pairs(result_, takings.sample,
              [&](u64 state) { return state_name(chain(), {static_cast<u32>(state)}); });
    conclude(result_);
  };
  take_sample(loaded_, request, devices_,
              {{result_.method->name, std::nullopt, starts_, job},
               pairs,
               mean + static_cast<double>(job.lag),
               result_.input_hash_version == Result().input_hash_version ? result_.input_hash
                                                                         : std::nullopt},
              record, observer);
}

/// Fixed before any of the lower bound's runs, and never by the sampled upper bound.
u64 Experiment::lower_horizon() const {
  const Request& request = result_.request;
  if (const auto cap = explicit_cap(request, result_.chain)) return *cap;
  if (result_.pilot && result_.pilot->times && result_.scope == Scope::AllStarts) {
    return 4 * result_.pilot->times->longest;
  }
  // Nothing says when to stop, so the runs get a few seconds' work, or a few sweeps.
  const double step_cost = chain().outlook(chain_type(request.chain).methods.back().name).step_cost;
  return to_steps(
      std::max(2e9 / step_cost / static_cast<double>(request.pairs), 4.0 * chain().size()));
}

/// Runs are repeated with a longer limit until a test fails. They are the same runs each time, so
/// this gives what one run to the horizon would, and the first limit may be any guess. A shard
/// cannot test, and goes to the horizon at once.
void Experiment::run_lower(const Observer& observer) {
  const Request& request = result_.request;
  const std::optional<Starts> starts = has_own_starts(result_) ? starts_ : std::nullopt;
  const u64 horizon = lower_horizon();
  if (!result_.lower) {
    Memory host;
    const Probe probe = chain().probe(starts, host);
    const Sample& pairs = result_.sample;
    const u64 guess = pairs.time_with_survivors(pairs.pairs() / 20).value_or(chain().size()) + 1;
    result_.lower = {probe.statistic,
                     probe.bins,
                     probe.law,
                     horizon,
                     std::min(guess, horizon),
                     std::vector<Sample>(probe.ensembles.size()),
                     {},
                     {}};
  }
  LowerCurve& curve = *result_.lower;
  curve.horizon = horizon;
  const auto restart = [&](u64 limit) {
    curve.limit = limit;
    std::ranges::fill(curve.ensembles, Sample());
  };
  if (request.shard.count > 1 && curve.limit != horizon) restart(horizon);

  for (conclude(result_); result_.standing == Standing::Unfinished; conclude(result_)) {
    if (standing_of(result_) == Standing::Finished) restart(std::min(4 * curve.limit + 1, horizon));
    const std::vector<u64> times = test_times_up_to(curve.limit);
    // A statistic is taken before a step, so the runs need one step more.
    const Job job{derived_key(request.seed, Purpose::Lower), times.back() + 1, 0, curve.bins,
                  times};
    for (u32 i = 0; i < curve.ensembles.size(); ++i) {
      const auto record = [&](const Foreman::Takings& takings, std::optional<u64> /*input_hash*/) {
        curve.ensembles[i] += takings.sample;
        conclude(result_);
      };
      take_sample(loaded_, request, devices_,
                  {{"", i, starts, job},
                   own_pairs() - curve.ensembles[i].finished_pairs(),
                   static_cast<double>(job.max_steps),
                   std::nullopt},
                  record, observer);
    }
  }
}

void Experiment::add_exact_times() {
  std::vector<double> eps = eps_of(result_.request);
  std::erase_if(eps, [](double each) { return !is_solvable(each); });
  if (is_unproved(result_.request)) eps.push_back(smallest_tested_eps);
  std::optional<State> start;
  if (result_.scope == Scope::OneStart && starts_) start = starts_->from;
  ExactResult exact;
  try {
    solve_exactly(chain(), start, eps, threads_of(result_.request), cheap, exact);
  } catch (const TooLarge&) {  // NOLINT(bugprone-empty-catch): whatever was found by then stands
  }
  if (is_unproved(result_.request)) result_.exact_curve = outline_of(exact);
  for (Bound& bound : result_.bounds) {
    const auto found = std::ranges::find(exact.bounds, bound.eps, &ExactBound::eps);
    if (exact.stationary.empty() || found == exact.bounds.end()) continue;
    bound.exact = found->approximate ? std::nullopt : found->time;
  }
  conclude(result_);
}

/// The theorems of a chain of the user's own are declared, as its methods are.
void Experiment::drop_false_theorems(const Observer& observer) {
  if (!chain_type(result_.request.chain).methods.front().is_declared) return;
  for (Bound& bound : result_.bounds) {
    const u64 least = std::max(exact_floor(result_, bound), bound.lower.value_or(0));
    std::erase_if(bound.theorems, [&](const ProvedBound& theorem) {
      if (theorem.steps < least && observer.notice) {
        observer.notice(fmt::format(
            "the declared theorem '{}' is left out: it gives τ({}) ≤ {}, which this run refutes",
            theorem.name, bound.eps, grouped(theorem.steps)));
      }
      return theorem.steps < least;
    });
  }
}

void Experiment::run(const Observer& observer) {
  if (observer.notice && !devices_.notice.empty()) observer.notice(devices_.notice);
  if (!result_.defect.empty()) return;
  if (!is_planned(result_)) {
    plan(observer);
    if (result_.lower) result_.lower->horizon = lower_horizon();
    conclude(result_);
  }
  // What could refute an unproved answer comes first, so that no file holds the answer without it.
  const bool is_tested = result_.request.exact_if_cheap && is_unproved(result_.request);
  if (is_tested) add_exact_times();
  test_lag(observer);
  run_pairs(observer);
  if (result_.request.lower) run_lower(observer);
  if (result_.request.exact_if_cheap && !is_tested) add_exact_times();
  if (result_.request.exact_if_cheap) look_for_a_lag(observer);
  drop_false_theorems(observer);
}

Result estimate(const Request& request, const Observer& observer) {
  Refuter refuter;
  Experiment experiment(load_chain(request), request, refuter);
  experiment.run(observer);
  return experiment.result();
}

}  // namespace taumix
