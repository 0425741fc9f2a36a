#pragma once

#include <map>
#include <string>
#include <vector>

#include "host/request/loading.hpp"
#include "host/run/pilot.hpp"
#include "host/run/refuter.hpp"
#include "host/sampling/sampling.hpp"
#include "taumix/estimate.hpp"

namespace taumix {

/// What the experiments of one command share.
struct Workspace {
  /// When to solve the chain if that is cheap, and to look for a lag to suggest.
  enum class Extras : u8 { Always, IfUnproved, Never };

  Extras extras = Extras::Always;
  bool saves_runs = false;
  Tuning tuning;
  Checkpoint checkpoint;
  Refuter refuter;
};

/// A request on its way to a result. The result is fit to be saved whenever the observer is
/// called, and after `run` has thrown.
class Experiment {
 public:
  /// Checks everything, and runs nothing. Throws InputError.
  Experiment(LoadedChain loaded, const Request& request, Workspace& workspace);

  Result result() const { return conclude(record_); }
  /// The methods to choose from. Refuted ones are among them only if there are no others.
  std::vector<MethodInfo> candidates() const;

  /// Runs a pilot among those methods, and keeps nothing of it. A cap replaces its budget.
  PilotReport compare(const std::vector<MethodInfo>& methods, std::optional<u64> cap,
                      const Observer& observer) const;
  /// Allows no other method, unless it is empty. If it does not apply, there will be no answer.
  void insist_on(const std::string& method);
  /// Takes over the work in a saved result. Throws Mismatch if any of it would be lost.
  void resume(const Record& saved);
  /// Does whatever is left.
  void run(const Observer& observer);

 private:
  const Chain& chain() const { return loaded_.chain; }
  PairSet own_pairs() const { return pairs_of(record_.request.shard, record_.request.pairs); }

  const ChainType& type() const { return record_.request.chains.at(record_.request.chain); }
  Pilot pilot(std::optional<u64> cap, const Observer& observer) const {
    return {loaded_, record_.request, observer, workspace_.checkpoint, cap};
  }
  void sample(Assignment assignment, const Recorder& record, const Observer& observer);

  void choose(const MethodInfo& method);
  void resume_method(const Record& saved);
  void set_cap(u64 cap);
  void plan(const Observer& observer);
  void test_lag(const Observer& observer);
  void look_for_a_lag(const Observer& observer);
  void run_pairs(const Observer& observer);
  u64 lower_horizon() const;
  void run_lower(const Observer& observer);

  LoadedChain loaded_;
  std::vector<MethodInfo> candidates_;
  std::map<std::string, Refutation> refutations_;
  std::optional<Starts> starts_;
  Devices devices_;
  Workspace& workspace_;
  Record record_;
};

}  // namespace taumix
