#include "host/run/experiment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "host/base/names.hpp"
#include "host/base/numbers.hpp"
#include "host/chains/starts.hpp"
#include "host/run/known_answers.hpp"
#include "host/run/lag_doubts.hpp"
#include "host/run/lower.hpp"
#include "host/run/merge.hpp"
#include "host/run/methods.hpp"
#include "host/run/standing.hpp"
#include "taumix/detail/cluster.hpp"

namespace taumix {
namespace {

/// A run beyond this many steps' cost for each thread takes minutes.
constexpr double long_run = 5e10;

/// If three far pairs in four meet within one lag, hardly any needs this many.
constexpr double far_limit_in_lags = 8;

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

}  // namespace

Experiment::Experiment(LoadedChain loaded, const Request& request, Workspace& workspace)
    : loaded_(std::move(loaded)),
      candidates_(wanted_methods(request)),
      devices_(choose_devices(request)),
      workspace_(workspace) {
  if (request.meeting_states && chain().matrix == nullptr) {
    throw InputError("--meeting-states is for matrix and graph-walk");
  }
  const u64 copies = devices_.gpus.empty() ? std::min<u64>(threads_of(request), request.pairs) : 1;
  require_memory_to_sample(chain().states.length, chain().states.bytes_per_site,
                           static_cast<double>(copies));
  const std::string obstacles = drop_inapplicable(chain(), candidates_);
  if (candidates_.empty() && !request.method.empty()) throw InputError(obstacles);

  record_.request = request;
  record_.chain = loaded_.summary;
  if (chain().defect) record_.defect = chain().defect();
  if (candidates_.empty()) record_.obstacle = obstacles;
  for (const MethodInfo& method : candidates_) {
    refutations_[method.name] = workspace.refuter.test(loaded_, method, request);
  }
  if (candidates_.size() == 1) choose(candidates_.front());
  for (const double eps : eps_of(request)) record_.theorems[eps] = proved_bounds(chain(), eps);
  record_.performance = describe(devices_, request, {});
}

std::vector<MethodInfo> Experiment::candidates() const {
  std::vector<MethodInfo> sound = candidates_;
  std::erase_if(sound, [&](const MethodInfo& method) {
    return !refutations_.at(method.name).as_certificate.empty();
  });
  return sound.empty() ? candidates_ : sound;
}

void Experiment::choose(const MethodInfo& method) {
  starts_ = adopt_method(chain().states, method, record_);
  const Refutation& refutation = refutations_.at(method.name);
  record_.refutation =
      record_.scope == Scope::AllStarts ? refutation.as_certificate : refutation.as_coupling;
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
  return pilot(cap, observer).compare(methods, starts_ ? *starts_ : none);
}

void Experiment::insist_on(const std::string& method) {
  if (method.empty() || candidates_.empty()) return;
  std::erase_if(candidates_, [&](const MethodInfo& each) { return each.name != method; });
  if (candidates_.empty()) {
    record_.obstacle = fmt::format("the curve's method, {}, does not suit this point", method);
    record_.method.reset();
  } else {
    record_.request.method = method;
    choose(candidates_.front());
  }
}

void Experiment::resume(const Record& saved) {
  const Request& request = record_.request;
  require_same_pairs(record_, saved);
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

  const auto cap = explicit_cap(request, record_.chain);
  const bool same_plan =
      cap == explicit_cap(saved.request, saved.chain) && request.method == saved.request.method;
  if (same_plan) record_.pilot = saved.pilot;
  if (same_plan || saved.sample.pairs() > 0) {
    record_.max_steps = saved.max_steps;
    record_.input_hash = saved.input_hash;
    record_.input_hash_version = saved.input_hash_version;
    record_.sample = saved.sample;
    record_.meeting_states = saved.meeting_states;
  }
  record_.performance = saved.performance;
  adopt_evidence(record_, saved);
  if (same_plan) record_.far_pairs = saved.far_pairs;
  if (cap && record_.max_steps) set_cap(*cap);
  record_.lower = saved.lower;
  if (record_.lower && is_planned(record_)) record_.lower->horizon = lower_horizon();
}

/// A request that names no method keeps the one that the saved pairs were run under.
void Experiment::resume_method(const Record& saved) {
  Request& request = record_.request;
  const bool same_choice =
      request.method == saved.request.method &&
      explicit_cap(request, record_.chain) == explicit_cap(saved.request, saved.chain);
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
  const Sample& sample = record_.sample;
  const u64 earlier = record_.max_steps.value_or(cap);
  // The histogram does not say which pairs a smaller cap would censor.
  if (cap < earlier && sample.pairs() > 0 &&
      sample.time_with_survivors(0).value_or(earlier) > cap) {
    require_equal("the cap", grouped(cap), grouped(earlier));
  }
  if (cap > earlier) record_.sample = sample.without_censored();
  record_.max_steps = cap;
  record_.performance.steps = steps_of(record_);
}

void Experiment::plan(const Observer& observer) {
  const auto cap = explicit_cap(record_.request, record_.chain);
  const std::vector<MethodInfo> methods = candidates();
  for (const auto& [name, refutation] : refutations_) {
    const bool is_passed_over =
        !record_.method && !std::ranges::contains(methods, name, &MethodInfo::name);
    if (is_passed_over && observer.notice) observer.notice(refutation.as_certificate);
  }
  if (!record_.method && methods.size() == 1) choose(methods.front());
  if (!cap || methods.size() > 1) record_.pilot = compare(methods, cap, observer);
  const auto times = record_.pilot ? record_.pilot->times : std::nullopt;
  const u64 suggested = times ? cap_for(*times) : 0;

  if (!cap && record_.max_steps > suggested) {
    record_.request.max_steps = record_.max_steps;  // saved pairs have gone further
    record_.pilot.reset();
  } else if (cap || times) {
    if (!record_.method && record_.pilot) {
      choose(type().method(record_.pilot->method));
    }
    set_cap(cap.value_or(suggested));
  }
}

void Experiment::test_lag(const Observer& observer) {
  const Request& request = record_.request;
  if (!request.lag || record_.far_pairs || !record_.method || !record_.max_steps || !starts_)
    return;
  const auto lag = static_cast<double>(*request.lag);
  record_.far_pairs =
      pilot({}, observer)
          .run_far_pairs(*record_.method, starts_->from, to_steps(far_limit_in_lags * lag));
  const std::string doubt = doubt_from(*record_.far_pairs, *request.lag);
  if (!doubt.empty() && observer.notice &&
      lag * static_cast<double>(request.pairs) > long_run / 8) {
    observer.notice(doubt + " These runs will give no estimate.");
  }
}

/// Where no certificate meets, a lagged estimate is suggested only if far pairs do.
void Experiment::look_for_a_lag(const Observer& observer) {
  const Request& request = record_.request;
  const auto& methods = type().methods;
  const auto pair = std::ranges::find(methods, MethodKind::Pair, &MethodInfo::kind);
  const auto cap = explicit_cap(request, record_.chain);
  if (record_.scope != Scope::AllStarts || !record_.sample.curve().empty() || record_.far_pairs ||
      pair == methods.end() || request.shard.count > 1 || (cap && *cap < chain().size)) {
    return;
  }
  try {
    record_.far_pairs =
        pilot(cap, observer).run_far_pairs(*pair, chain().states.default_start(), 0);
  } catch (const InputError&) {
    record_.far_pairs = FarPairs{};  // the chain has no start of its own
  }
}

void Experiment::sample(Assignment assignment, const Recorder& record, const Observer& observer) {
  assignment.tuning = workspace_.tuning;
  take_sample(loaded_, record_.request, devices_, std::move(assignment),
              workspace_.saves_runs ? &workspace_.checkpoint : nullptr, record, observer);
}

void Experiment::run_pairs(const Observer& observer) {
  const Request& request = record_.request;
  const PairSet pairs = own_pairs() - record_.sample.finished_pairs();
  if (!record_.method || !record_.max_steps || pairs.empty()) return;
  record_.performance = describe(devices_, request, record_.performance);

  const auto times = record_.pilot ? record_.pilot->times : std::nullopt;
  const double mean = times ? times->mean : static_cast<double>(*record_.max_steps);
  const double steps = mean * static_cast<double>(pairs.size());
  const double threads = record_.performance.threads * record_.performance.ranks;
  if (times && observer.notice && devices_.gpus.empty() &&
      steps * chain().outlook(record_.method->name).step_cost > long_run * threads) {
    observer.notice(fmt::format(
        "these {} need about {:.0e} steps, which takes minutes or more; fewer --pairs are quicker",
        counted(pairs.size(), "pair"), steps));
  }

  const u64 lag = request.lag.value_or(0);
  const Job job =
      meeting_job(request.seed, *record_.max_steps, lag, request.meeting_states ? chain().size : 0);
  const auto record = [&](const Scheduler::Returns& returns, std::optional<u64> input_hash) {
    record_.input_hash = input_hash;
    record_.input_hash_version = Data().input_hash_version;
    record_.performance.seconds += returns.seconds;
    add_pairs(record_, returns.sample,
              [&](u64 state) { return state_name(chain().states, {static_cast<u32>(state)}); });
  };
  sample(
      {{record_.method->name, std::nullopt, starts_, job},
       pairs,
       mean + static_cast<double>(lag),
       record_.input_hash_version == Data().input_hash_version ? record_.input_hash : std::nullopt},
      record, observer);
}

/// Fixed before any of the lower bound's runs, and never by the sampled upper bound.
u64 Experiment::lower_horizon() const {
  const Request& request = record_.request;
  if (const auto cap = explicit_cap(request, record_.chain)) return *cap;
  if (record_.pilot && record_.pilot->times && record_.scope == Scope::AllStarts) {
    return 4 * record_.pilot->times->longest;
  }
  // Nothing says when to stop, so the runs get a few seconds' work, or a few sweeps.
  const double step_cost = chain().outlook(type().methods.back().name).step_cost;
  return to_steps(
      std::max(2e9 / step_cost / static_cast<double>(request.pairs), 4.0 * chain().size));
}

/// Runs are repeated with a longer limit until a test fails. They are the same runs each time, so
/// this gives what one run to the horizon would, and the first limit may be any guess. A shard
/// cannot test, and goes to the horizon at once.
void Experiment::run_lower(const Observer& observer) {
  const Request& request = record_.request;
  const std::optional<Starts> starts = has_own_starts(record_) ? starts_ : std::nullopt;
  const u64 horizon = lower_horizon();
  if (!record_.lower) {
    Memory host;
    const Probe probe = chain().probe(starts, host);
    const Sample& pairs = record_.sample;
    const u64 guess = pairs.time_with_survivors(pairs.pairs() / 20).value_or(chain().size) + 1;
    record_.lower = {probe.statistic,
                     probe.bins,
                     probe.law,
                     horizon,
                     std::min(guess, horizon),
                     std::vector<Sample>(probe.starts.size())};
  }
  LowerRuns& curve = *record_.lower;
  curve.horizon = horizon;
  const auto restart = [&](u64 limit) {
    curve.limit = limit;
    std::ranges::fill(curve.ensembles, Sample());
  };
  if (request.shard.count > 1 && curve.limit != horizon) restart(horizon);

  while (result().standing == Standing::Unfinished) {
    if (standing_of(record_) == Standing::Finished) restart(std::min(4 * curve.limit + 1, horizon));
    const Job job = observing_job(derived_key(request.seed, Purpose::Lower),
                                  test_times_up_to(curve.limit), curve.bins);
    for (u32 i = 0; i < curve.ensembles.size(); ++i) {
      const auto record = [&](const Scheduler::Returns& returns,
                              std::optional<u64> /*input_hash*/) {
        curve.ensembles[i] += returns.sample;
      };
      sample({{"", i, starts, job},
              own_pairs() - curve.ensembles[i].finished_pairs(),
              static_cast<double>(job.cap()),
              std::nullopt},
             record, observer);
    }
  }
}

void Experiment::run(const Observer& observer) {
  if (observer.notice && !devices_.notice.empty()) observer.notice(devices_.notice);
  if (!record_.defect.empty()) return;
  if (!is_planned(record_)) {
    plan(observer);
    if (record_.lower) record_.lower->horizon = lower_horizon();
  }
  // What could refute an unproved answer comes first, so that no file holds the answer without it.
  const bool is_tested =
      workspace_.extras != Workspace::Extras::Never && is_unproved(record_.request);
  const bool has_extras = is_tested || workspace_.extras == Workspace::Extras::Always;
  if (is_tested) add_exact_times(chain(), starts_, record_);
  test_lag(observer);
  run_pairs(observer);
  if (record_.request.lower) run_lower(observer);
  if (has_extras && !is_tested) add_exact_times(chain(), starts_, record_);
  if (has_extras) look_for_a_lag(observer);
  if (observer.notice && record_.chain.is_declared()) report_false_theorems(record_, observer);
}

Result estimate(const Request& request, const Observer& observer) {
  Workspace workspace;
  Experiment experiment(load_chain(request), request, workspace);
  experiment.run(observer);
  return experiment.result();
}

}  // namespace taumix
