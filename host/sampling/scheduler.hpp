#pragma once

#include <chrono>
#include <condition_variable>
#include <exception>
#include <mutex>
#include <optional>
#include <vector>

#include "kernels/executor.hpp"

namespace taumix {

/// Keeps the books of one task for its workers, which are devices and ranks. Any thread may call
/// it.
class Scheduler {
 public:
  using Clock = std::chrono::steady_clock;

  /// Some of the pairs may have saved runs. Every worker's input must have that hash, or else the
  /// same as the first to check in.
  Scheduler(const PairSet& pairs, std::vector<SavedRun> saved, u32 workers,
            std::optional<u64> input_hash);

  u64 fair_share() const { return fair_share_; }
  /// Connects a worker of this process.
  Channel channel(u32 worker);

  /// Throws Error if the hash is not the others'.
  void check_in(u64 input_hash);
  /// Batches follow what a worker has got through so far, and shrink as the pairs run out, so that
  /// fast and slow workers end together.
  Batch deal(u32 worker, u64 idle_slots, u64 most);
  void hand_in(const Sample& sample, std::vector<SavedRun> in_flight);
  void hear(u32 worker, const Tally& tally);
  void leave();
  /// Keeps the first reason, and deals no more.
  void stop(std::exception_ptr reason);

  /// Makes whatever `action` throws the reason to stop.
  void attempt(const std::function<void()>& action);

  /// Waits at most that long, and says whether all have left.
  bool wait_for(Clock::duration time);
  std::exception_ptr reason_to_stop() const;
  std::optional<u64> input_hash() const;
  Tally total() const;

  struct Returns {
    Sample sample;
    std::vector<SavedRun> in_flight;  // the oldest first
    double seconds;                   // of sampling, which begins with the first deal
  };
  /// What has come in since the last call.
  Returns take();

 private:
  const u64 fair_share_;
  mutable std::mutex mutex_;
  std::condition_variable left_;
  PairSet undealt_;
  std::vector<SavedRun> saved_, in_flight_;
  std::vector<u64> dealt_;
  u64 dealt_to_all_ = 0;
  std::vector<Tally> tallies_;
  u32 at_work_;
  std::optional<u64> input_hash_;
  std::exception_ptr reason_;
  Sample handed_in_;
  std::optional<Clock::time_point> timed_up_to_;
};

}  // namespace taumix
