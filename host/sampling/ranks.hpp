#pragma once

#include <map>
#include <optional>

#include "host/sampling/scheduler.hpp"
#include "host/sampling/task.hpp"
#include "taumix/detail/cluster.hpp"

namespace taumix {

/// Rank 0's side of a task. Each other rank is the scheduler's worker of the same number.
class OtherRanks {
 public:
  /// Sends them the task.
  OtherRanks(Cluster& cluster, Scheduler& scheduler, const Request& request, const Task& task);

  /// Answers what has arrived, passes a stop on, and gives up on the silent. Throws Error for a
  /// rank that has failed.
  void attend();

 private:
  void answer(const Cluster::Message& message);

  Cluster& cluster_;
  Scheduler& scheduler_;
  std::map<u32, Scheduler::Clock::time_point> last_heard_;  // of the ranks at work
  std::optional<Scheduler::Clock::time_point> stopped_at_;
};

}  // namespace taumix
