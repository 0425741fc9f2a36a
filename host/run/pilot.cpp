#include "host/run/pilot.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/executor.hpp"
#include "taumix/random/stream.hpp"

namespace taumix {
namespace {

/// Scouts go first, so that little is spent on a method that never meets.
constexpr PairRange scouts{0, 4};
constexpr PairRange followers{4, 32};

/// What one run may cost, in the unit of Outlook::step_cost: about a quarter of a second.
constexpr double work_per_run = 1.5e8;
/// However large the instance, a run gets this many times the n·ln n of a rapidly mixing chain.
constexpr double rapid_mixing_allowance = 24;

/// The cap is this many times the pilot's longest run, and no less than the floor.
constexpr double cap_margin = 1000;
constexpr double cap_floor = 1e6;

u64 to_steps(double steps) {
  return static_cast<u64>(std::clamp(steps, 1.0, static_cast<double>(max_step_cap)));
}

double coupon_time(const Chain& chain) { return chain.size() * std::log(chain.size() + 1.0); }

u64 default_budget(const Chain& chain, const MethodInfo& method) {
  const Outlook outlook = chain.outlook(method.name);
  // With few cells, steps wait for each other and often touch the witness.
  const double step_cost = outlook.step_cost * (1 + 16.0 / chain.size());
  return to_steps(std::max({work_per_run / step_cost, outlook.meets_within,
                            rapid_mixing_allowance * coupon_time(chain)}));
}

/// The pilot stays on the CPU: it has too few pairs for a GPU, and would get the same times there.
class Trials {
 public:
  Trials(const Chain& chain, std::span<const MethodInfo> candidates, const Starts& starts,
         const Request& request, const Observer& observer)
      : seed_(derived_key(request.seed, Purpose::Pilot)),
        threads_(request.execution.threads),
        observer_(observer) {
    for (const MethodInfo& method : candidates) {
      programs_.push_back(chain.program(method.name, starts, host_));
    }
  }

  /// The scouts' sample, if any of them met.
  std::optional<Sample> scout(std::size_t candidate, u64 limit) {
    Sample sample = run(candidate, scouts, limit);
    return sample.curve().empty() ? std::nullopt : std::optional(std::move(sample));
  }

  Sample run(std::size_t candidate, PairRange pairs, u64 limit) {
    return run_job(programs_[candidate], host_, {seed_, pairs, limit},
                   {.backend = Backend::Cpu, .threads = threads_}, [&](const Tally& /*tally*/) {
                     if (observer_.progress) observer_.progress({.in_pilot = true});
                   });
  }

  /// All the pilot's pairs, if the scouts give hope and at least half meet.
  std::optional<Sample> complete(std::size_t candidate, u64 limit) {
    auto sample = scout(candidate, limit);
    if (!sample) return std::nullopt;
    *sample += run(candidate, followers, limit);
    return 2 * sample->censored() <= sample->pairs() ? sample : std::nullopt;
  }

 private:
  u64 seed_;
  u32 threads_;
  const Observer& observer_;
  Memory host_;
  std::vector<Program> programs_;
};

/// The first candidate with a scout that meets, under limits that grow fourfold: one that never
/// meets must not use up its budget while another would meet at once.
std::optional<std::size_t> find_leader(Trials& trials, const std::vector<u64>& budgets, u64 limit) {
  if (budgets.size() == 1) return 0;
  for (u64 reached = 0; reached < std::ranges::max(budgets); reached = limit, limit *= 4) {
    for (std::size_t i = 0; i < budgets.size(); ++i) {
      if (reached < budgets[i] && trials.scout(i, std::min(limit, budgets[i]))) return i;
    }
  }
  return std::nullopt;
}

}  // namespace

PilotReport run_pilot(const Chain& chain, std::span<const MethodInfo> candidates,
                      const Starts& starts, std::optional<u64> cap, const Request& request,
                      const Observer& observer) {
  PilotReport report;
  for (const MethodInfo& method : candidates) {
    report.budgets.push_back(cap ? *cap : default_budget(chain, method));
  }
  Trials trials(chain, candidates, starts, request, observer);
  const auto leader = find_leader(trials, report.budgets, to_steps(8 * coupon_time(chain)));
  if (!leader) return report;

  // The leader goes first, so that the others need only be followed for as long as they could win.
  std::vector<std::size_t> order{*leader};
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (i != *leader) order.push_back(i);
  }
  u64 rival_limit = max_step_cap;
  for (const std::size_t i : order) {
    const u64 limit = std::min(report.budgets[i], rival_limit);
    const auto sample = trials.complete(i, limit);
    if (!sample) continue;

    // A censored run is taken to need twice its limit.
    const double mean =
        static_cast<double>(sample->total_steps(2 * limit)) / static_cast<double>(sample->pairs());
    if (report.choice && mean >= report.choice->mean_steps) continue;
    const auto longest = static_cast<double>(sample->curve().back().time);
    report.choice = {candidates[i], to_steps(std::max(cap_margin * longest, cap_floor)), mean};
    rival_limit = to_steps(2 * longest);
  }
  return report;
}

}  // namespace taumix
