#include "host/run/pilot.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "host/sampling/scheduler.hpp"
#include "host/sampling/task.hpp"
#include "kernels/hasher.hpp"

namespace taumix {
namespace {

/// Scouts go first, so that little is spent on a method that never meets.
constexpr u64 usual_scouts = 4;
constexpr u64 most_runs = 32;

/// What one run may cost, in the unit of Outlook::step_cost: about a quarter of a second.
constexpr double work_per_run = 1.5e8;
/// With few cells, steps wait for each other and often touch the witness. This is divided by n.
constexpr double crowding_cost = 24;
/// A large instance gets up to this many times the n·ln n of a rapidly mixing chain, for as long as
/// a fourfold limit leaves at most `progress` times as many cells unsettled.
constexpr double rapid_mixing_allowance = 24;
constexpr double progress = 0.9;

/// What a method's runs may cost together, if they set only the cap and if they also pick a method.
/// Long runs vary little, so few of them will do.
constexpr double work_for_cap = 1e9;
constexpr double work_for_choice = 5e9;

constexpr double cap_margin = 1000;
constexpr double cap_floor = 1e6;

struct Candidate {
  Program program;
  u64 subject;
  double step_cost;
  u64 scouts;
  u64 sure_budget, budget;
  u64 vain_limit = 0;           // within which no scout has met
  double unsettled = HUGE_VAL;  // of the scouts at that limit
};

/// The pilot stays on the CPU: it has too few pairs for a GPU, and would get the same times there.
class Trials {
 public:
  Trials(const Pilot& pilot, u64 lag, double allowance)
      : pilot_(pilot), lag_(lag), allowance_(allowance) {}

  Candidate candidate_for(const MethodInfo& method, const Starts& starts) {
    const Chain& chain = pilot_.loaded.chain;
    const Outlook outlook = chain.outlook(method.name);
    const double n = chain.size;
    const double rapid_mixing = n * std::log(n + 1);
    const double step_cost = outlook.step_cost + crowding_cost / n;
    const u64 sure = to_steps(std::max(work_per_run / step_cost, outlook.meets_within));
    const u64 most = std::max(sure, to_steps(rapid_mixing_allowance * rapid_mixing));
    const bool are_long =
        chain.has_sweeps && rapid_mixing * rapid_mixing_allowance * step_cost > allowance_;
    Program program = chain.program(method.name, starts, host_);
    const u64 subject = Hasher(subject_of(pilot_.loaded.summary, {method.name, {}, starts}))
                            .add_array(program.draws.cuts)
                            .value();
    return {std::move(program),
            subject,
            step_cost,
            are_long ? 2 : usual_scouts,
            pilot_.cap.value_or(sure),
            pilot_.cap.value_or(most)};
  }

  /// Says whether a scout meets within the limit. If they have stalled, it cuts the budget.
  bool scout(Candidate& candidate, u64 limit) {
    const PartialWork::Trial trial = run(candidate, {0, candidate.scouts}, limit);
    if (!trial.sample.curve().empty()) return true;
    const auto unsettled = static_cast<double>(trial.unsettled);
    if (unsettled > progress * candidate.unsettled && limit >= candidate.sure_budget) {
      candidate.budget = limit;
    }
    candidate.unsettled = unsettled;
    candidate.vain_limit = limit;
    return false;
  }

  /// Returns all the pilot's pairs, if the scouts give hope and at least half meet.
  std::optional<Sample> complete(const Candidate& candidate, u64 limit) {
    if (limit <= candidate.vain_limit) return std::nullopt;
    Sample sample = run(candidate, {0, candidate.scouts}, limit).sample;
    if (sample.curve().empty()) return std::nullopt;
    const auto scouts = static_cast<double>(candidate.scouts);
    const double work = static_cast<double>(sample.total_steps(limit) + 1) * candidate.step_cost;
    const double runs = std::clamp<double>(scouts * allowance_ / work, scouts, most_runs);
    sample += run(candidate, {candidate.scouts, static_cast<u64>(runs)}, limit).sample;
    return 2 * sample.censored() <= sample.pairs() ? std::optional(sample) : std::nullopt;
  }

  /// Only outcomes are needed to repeat a finished pilot, and only those that took long.
  void tidy_up() const {
    constexpr u64 few_steps = 10'000'000;
    for (const u64 key : keys_) {
      PartialWork& work = pilot_.checkpoint.at(key);
      work.runs.clear();
      const auto& [limit, last] = *work.trials.rbegin();
      if (last.sample.total_steps(limit) + lag_ < few_steps) pilot_.checkpoint.erase(key);
    }
  }

 private:
  /// Goes on from where the same pairs stopped, under a smaller limit or in another process.
  PartialWork::Trial run(const Candidate& candidate, PairRange range, u64 limit) {
    const Job job = meeting_job(derived_key(pilot_.request.seed, Purpose::Pilot), limit, lag_);
    const u64 key = key_of(Hasher(candidate.subject).add(range.begin).add(range.end).value(), job);
    keys_.insert(key);
    PartialWork& work = pilot_.checkpoint[key];
    const auto [entry, is_new] = work.trials.try_emplace(limit);
    PartialWork::Trial& trial = entry->second;
    if (is_new && entry != work.trials.begin())
      trial.sample = std::prev(entry)->second.sample.without_censored();
    const PairSet pairs = PairSet(range.begin, range.end) - trial.sample.finished_pairs();
    if (pairs.empty()) return trial;

    const Program& program = candidate.program;
    Scheduler scheduler(pairs, work.runs_for(pairs, job), 1, {});
    Channel channel = scheduler.channel(0);
    channel.hand_in = [&](const Sample& sample, std::vector<SavedRun> runs) {
      for (const auto& [run, state, observed] : runs) {
        const bool is_censored =
            !(sample.finished_pairs() & PairSet(run.pair, run.pair + 1)).empty();
        if (is_censored)
          trial.unsettled += program.count_unsettled(program.encode(state).words.data());
      }
      trial.sample += sample;
      work.update(std::move(runs), sample.without_censored().finished_pairs());
    };
    channel.carry_on = [&](const Tally&) {
      if (pilot_.observer.progress)
        scheduler.attempt([&] { pilot_.observer.progress({.stage = Stage::Pilot}); });
      return !scheduler.reason_to_stop();
    };
    work_for(channel, program, host_, job,
             {.threads = threads_of(pilot_.request), .keeps_censored = true});
    if (const auto reason = scheduler.reason_to_stop()) std::rethrow_exception(reason);
    return trial;
  }

  const Pilot& pilot_;
  u64 lag_;
  double allowance_;
  Memory host_;
  std::set<u64> keys_;
};

/// Lists the states that are likely to lie in other wells than `start`.
std::vector<State> partners_of(const State& start, const StateSpace& states) {
  std::vector<State> partners;
  try {
    if (states.remote) {
      partners = states.remote(start);
    } else {
      partners.push_back(states.far_from(start));
      partners.push_back(states.default_start());
      partners.push_back(states.far_from(partners.back()));
    }
  } catch (const InputError&) {  // NOLINT(bugprone-empty-catch): a greedy search may find only some
  }
  std::ranges::sort(partners);
  partners.erase(std::ranges::unique(partners).begin(), partners.end());
  std::erase(partners, start);
  return partners;
}

/// Finds the first candidate with a scout that meets, under limits that grow fourfold: one that
/// never meets must not use up its budget while another would meet at once.
std::optional<std::size_t> find_leader(Trials& trials, std::span<Candidate> candidates,
                                       const Chain& chain) {
  u64 limit = std::min(u64{4} * chain.size, candidates.front().sure_budget);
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

u64 cap_for(const PilotTimes& times) {
  return to_steps(std::max(cap_margin * static_cast<double>(times.longest), cap_floor));
}

FarPairs Pilot::run_far_pairs(const MethodInfo& method, const State& start, u64 least_limit) const {
  const Chain& chain = loaded.chain;
  const std::vector<State> partners = partners_of(start, chain.states);
  FarPairs far{.met = !partners.empty() || chain.states.has_one_state};
  for (const State& partner : partners) {
    Trials trials(*this, 0, HUGE_VAL);
    Candidate candidate = trials.candidate_for(method, {start, partner});
    candidate.sure_budget = std::max(candidate.sure_budget, least_limit);
    candidate.budget = std::max(candidate.budget, least_limit);
    const auto sample = find_leader(trials, {&candidate, 1}, chain)
                            ? trials.complete(candidate, candidate.budget)
                            : std::nullopt;
    trials.tidy_up();
    if (!sample || sample->censored() > 0) return {.limit = candidate.budget};
    far = {
        candidate.budget, true,
        std::max(far.upper_quartile, sample->time_with_survivors(sample->pairs() / 4).value_or(0)),
        std::max(far.longest, sample->curve().back().time)};
  }
  return far;
}

PilotReport Pilot::compare(std::span<const MethodInfo> methods, const Starts& starts) const {
  Trials trials(*this, request.lag.value_or(0),
                methods.size() > 1 ? work_for_choice : work_for_cap);
  std::vector<Candidate> candidates;
  for (const MethodInfo& method : methods)
    candidates.push_back(trials.candidate_for(method, starts));
  const auto leader = find_leader(trials, candidates, loaded.chain);

  PilotReport report{.method = methods[leader.value_or(0)].name, .times = {}, .attempts = {}};
  for (std::size_t i = 0; i < methods.size(); ++i) {
    report.attempts.push_back({methods[i].name, candidates[i].budget});
  }

  // The leader goes first, so that the others need only be followed for as long as they could win.
  for (std::size_t turn = 0; leader && turn < candidates.size(); ++turn) {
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
  trials.tidy_up();
  return report;
}

}  // namespace taumix
