#include "host/run/pilot.hpp"

#include <algorithm>
#include <cmath>

#include "host/run/request.hpp"
#include "kernels/executor.hpp"
#include "taumix/random/stream.hpp"

namespace taumix {
namespace {

/// Scouts go first, so that little is spent on a method that never meets.
constexpr PairRange scouts{0, 4};
constexpr PairRange followers{4, 32};

/// What one run may cost, in the unit of Outlook::step_cost: about a quarter of a second.
constexpr double work_per_run = 1.5e8;
/// A large instance gets up to this many times the n·ln n of a rapidly mixing chain, for as long as
/// a fourfold limit leaves at most `progress` times as many cells unsettled.
constexpr double rapid_mixing_allowance = 24;
constexpr double progress = 0.9;

constexpr double cap_margin = 1000;
constexpr double cap_floor = 1e6;

struct Candidate {
  Program program;
  u64 sure_budget;
  u64 budget;
  double unsettled = HUGE_VAL;  // of the last scouts
};

Candidate make_candidate(const Chain& chain, const MethodInfo& method, const Starts& starts,
                         std::optional<u64> cap, Memory& memory) {
  const Outlook outlook = chain.outlook(method.name);
  const double n = chain.size();
  // With few cells, steps wait for each other and often touch the witness.
  const double step_cost = outlook.step_cost + 24 / n;
  const u64 sure = to_steps(std::max(work_per_run / step_cost, outlook.meets_within));
  const u64 most = std::max(sure, to_steps(rapid_mixing_allowance * n * std::log(n + 1)));
  return {chain.program(method.name, starts, memory), cap.value_or(sure), cap.value_or(most)};
}

/// The pilot stays on the CPU: it has too few pairs for a GPU, and would get the same times there.
class Trials {
 public:
  Trials(const Request& request, u64 lag, const Observer& observer, Memory& host)
      : request_(request), lag_(lag), observer_(observer), host_(host) {}

  /// Whether a scout meets within the limit. If they have stalled, it cuts the budget.
  bool scout(Candidate& candidate, u64 limit) {
    if (!run(candidate, scouts, limit).curve().empty()) return true;
    const auto unsettled = static_cast<double>(last_tally_.unsettled);
    if (unsettled > progress * candidate.unsettled && limit >= candidate.sure_budget) {
      candidate.budget = limit;
    }
    candidate.unsettled = unsettled;
    return false;
  }

  /// All the pilot's pairs, if the scouts give hope and at least half meet.
  std::optional<Sample> complete(const Candidate& candidate, u64 limit) {
    Sample sample = run(candidate, scouts, limit);
    if (sample.curve().empty()) return std::nullopt;
    sample += run(candidate, followers, limit);
    return 2 * sample.censored() <= sample.pairs() ? std::optional(sample) : std::nullopt;
  }

 private:
  Sample run(const Candidate& candidate, PairRange pairs, u64 limit) {
    const Job job{derived_key(request_.seed, Purpose::Pilot), limit, lag_};
    return run_job(candidate.program, host_, job, {pairs.begin, pairs.end},
                   {.backend = Backend::Cpu, .threads = threads_of(request_)},
                   [&](const Tally& tally) {
                     last_tally_ = tally;
                     if (observer_.progress) observer_.progress({.stage = Stage::Pilot});
                   });
  }

  const Request& request_;
  u64 lag_;
  const Observer& observer_;
  Memory& host_;
  Tally last_tally_;
};

/// The first candidate with a scout that meets, under limits that grow fourfold: one that never
/// meets must not use up its budget while another would meet at once.
std::optional<std::size_t> find_leader(Trials& trials, std::span<Candidate> candidates,
                                       const Chain& chain) {
  u64 limit = std::min(u64{4} * chain.size(), candidates.front().sure_budget);
  const auto largest_budget = [&] {
    return std::ranges::max_element(candidates, {}, &Candidate::budget)->budget;
  };
  for (u64 reached = 0; reached < largest_budget(); reached = limit, limit *= 4) {
    for (std::size_t i = 0; i < candidates.size(); ++i) {
      Candidate& candidate = candidates[i];
      if (reached < candidate.budget &&
          trials.scout(candidate, std::min(limit, candidate.budget))) {
        return i;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

u64 to_steps(double steps) {
  return static_cast<u64>(std::clamp(steps, 1.0, static_cast<double>(max_step_cap)));
}

u64 cap_for(const PilotTimes& times) {
  return to_steps(std::max(cap_margin * static_cast<double>(times.longest), cap_floor));
}

FarPairs run_far_pairs(const Chain& chain, const MethodInfo& method, const State& start,
                       u64 least_limit, std::optional<u64> cap, const Request& request,
                       const Observer& observer) {
  std::vector<State> partners = chain.remote_states(start);
  std::ranges::sort(partners);
  partners.erase(std::ranges::unique(partners).begin(), partners.end());
  std::erase(partners, start);

  FarPairs far{.met = !partners.empty() || chain.has_one_state()};
  for (const State& partner : partners) {
    Memory host;
    Candidate candidate = make_candidate(chain, method, {start, partner}, cap, host);
    candidate.sure_budget = std::max(candidate.sure_budget, least_limit);
    candidate.budget = std::max(candidate.budget, least_limit);
    Trials trials(request, 0, observer, host);
    const auto sample = find_leader(trials, {&candidate, 1}, chain)
                            ? trials.complete(candidate, candidate.budget)
                            : std::nullopt;
    if (!sample || sample->censored() > 0) return {.limit = candidate.budget};
    far = {
        candidate.budget, true,
        std::max(far.upper_quartile, sample->time_with_survivors(sample->pairs() / 4).value_or(0)),
        std::max(far.longest, sample->curve().back().time)};
  }
  return far;
}

PilotReport run_pilot(const Chain& chain, std::span<const MethodInfo> methods, const Starts& starts,
                      std::optional<u64> cap, const Request& request, const Observer& observer) {
  Memory host;
  std::vector<Candidate> candidates;
  for (const MethodInfo& method : methods) {
    candidates.push_back(make_candidate(chain, method, starts, cap, host));
  }
  Trials trials(request, request.lag.value_or(0), observer, host);
  const auto leader = find_leader(trials, candidates, chain);

  PilotReport report{.method = methods[leader.value_or(0)].name, .times = {}, .attempts = {}};
  for (std::size_t i = 0; i < methods.size(); ++i) {
    report.attempts.push_back({methods[i].name, candidates[i].budget});
  }
  if (!leader) return report;

  // The leader goes first, so that the others need only be followed for as long as they could win.
  for (std::size_t turn = 0; turn < candidates.size(); ++turn) {
    const std::size_t i = (*leader + turn) % candidates.size();
    const u64 limit =
        std::min(candidates[i].budget, report.times ? 2 * report.times->longest + 1 : max_step_cap);
    const auto sample = trials.complete(candidates[i], limit);
    if (!sample) continue;

    // A censored run is taken to need twice its limit.
    const double mean =
        static_cast<double>(sample->total_steps(2 * limit)) / static_cast<double>(sample->pairs());
    if (report.times && mean >= report.times->mean) continue;
    report.method = methods[i].name;
    report.times = {mean, sample->curve().back().time};
  }
  return report;
}

}  // namespace taumix
