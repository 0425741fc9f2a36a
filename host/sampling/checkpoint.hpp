// Work that no result file holds: the runs in flight, and what the pilot has found so far.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/sampling/sample_json.hpp"
#include "kernels/job.hpp"

namespace taumix {

/// The pairs of one program under one protocol, whatever the cap.
struct PartialWork {
  /// What the pilot's pairs gave under one limit.
  struct Trial {
    Sample sample;
    u64 unsettled = 0;  // cells of the censored pairs
  };

  std::map<u64, SavedRun> runs;  // by pair
  std::map<u64, Trial> trials;   // by limit

  /// Gives the saved runs that a job with this cap can continue for those pairs.
  std::vector<SavedRun> runs_for(const PairSet& pairs, const Job& job) const;
  void update(std::vector<SavedRun> newer, const PairSet& finished);
};

/// Each key is a hash of all that its work depends on, so stale work is never taken up. Any state
/// that a run has passed is a sound place to continue it, so a checkpoint may lag behind its
/// result.
using Checkpoint = std::map<u64, PartialWork>;

/// `subject` is a hash of the chain, the method and the starts.
u64 key_of(u64 subject, const Job& job);

/// Every checkpoint file begins with this.
inline constexpr std::string_view checkpoint_signature = "taumix checkpoint";

std::string to_bytes(const Checkpoint& checkpoint);
/// Returns none for a file that is damaged, or of another format.
std::optional<Checkpoint> read_checkpoint(std::string_view bytes);

/// The JSON holds binary values, and so is for CBOR alone.
Json runs_json(const std::vector<SavedRun>& runs);
std::vector<SavedRun> read_runs(const Json& json);

}  // namespace taumix
