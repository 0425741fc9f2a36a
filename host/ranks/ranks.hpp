#pragma once

#include <map>
#include <optional>

#include "host/run/foreman.hpp"
#include "host/run/task.hpp"
#include "taumix/cluster.hpp"

namespace taumix {

/// Rank 0's side of a task. Each other rank is the foreman's worker of the same number.
class OtherRanks {
 public:
  /// Sends them the task.
  OtherRanks(Cluster& cluster, Foreman& foreman, const Request& request, const Task& task);

  /// Answers what has arrived, passes a stop on, and gives up on the silent. Throws Error for a
  /// rank that has failed.
  void attend();

 private:
  void answer(const Cluster::Message& message);

  Cluster& cluster_;
  Foreman& foreman_;
  std::map<u32, Foreman::Clock::time_point> last_heard_;  // of the ranks at work
  std::optional<Foreman::Clock::time_point> stopped_at_;
};

}  // namespace taumix
