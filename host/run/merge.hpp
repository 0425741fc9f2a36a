// When two results are of one experiment, and how their runs add up.
#pragma once

#include <functional>
#include <string>

#include "taumix/estimate.hpp"

namespace taumix {

/// A file or a shard that does not belong with the experiment at hand. The message says how.
class Mismatch : public InputError {
 public:
  using InputError::InputError;
};

/// Throws Mismatch, naming the other's value first.
void require_equal(std::string_view what, const std::string& own, const std::string& other);

/// Throws Mismatch unless both are one chain with the same parameters and input.
void require_same_chain(const Request& request, const ChainSummary& chain,
                        const Request& other_request, const ChainSummary& other_chain);

/// Throws Mismatch unless a pair of one number runs alike in both, given a method and a cap.
void require_same_pairs(const Record& own, const Record& other);

/// Throws Mismatch unless all the work in `part` is in `whole` too.
void require_within(const Result& part, const Result& whole);

/// Takes over the exact values and the checks of another result of the same experiment.
void adopt_evidence(Record& result, const Record& other);

/// A shard as the merger of itself alone.
Result without_shard(Record result);

/// All the pairs' times and lags, a censored pair counting as the cap.
u64 steps_of(const Record& result);

/// Adds finished pairs. `state_name` names a state in which some met, by its number.
void add_pairs(Record& result, const Sample& sample,
               const std::function<std::string(u64)>& state_name);

}  // namespace taumix
