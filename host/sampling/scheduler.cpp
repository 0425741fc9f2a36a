#include "host/sampling/scheduler.hpp"

#include <algorithm>
#include <utility>

#include "taumix/detail/error.hpp"

namespace taumix {

Scheduler::Scheduler(const PairSet& pairs, std::vector<SavedRun> saved, u32 workers,
                     std::optional<u64> input_hash)
    : fair_share_((pairs.size() + workers - 1) / workers),
      saved_(std::move(saved)),
      dealt_(workers),
      tallies_(workers),
      at_work_(workers),
      input_hash_(input_hash) {
  std::vector<PairRange> begun(saved_.size());
  std::ranges::transform(saved_, begun.begin(), [](const SavedRun& each) {
    return PairRange{each.run.pair, each.run.pair + 1};
  });
  undealt_ = pairs - PairSet(std::move(begun));
}

Channel Scheduler::channel(u32 worker) {
  return {fair_share_, std::bind_front(&Scheduler::deal, this, worker),
          std::bind_front(&Scheduler::hand_in, this), [this, worker](const Tally& tally) {
            hear(worker, tally);
            return !reason_to_stop();
          }};
}

void Scheduler::check_in(u64 input_hash) {
  const std::scoped_lock lock(mutex_);
  if (input_hash_.value_or(input_hash) != input_hash) {
    throw Error(
        "the graph, the matrix or the thresholds of the draws are not those of the other pairs; "
        "has a file changed, or does this machine round differently?");
  }
  input_hash_ = input_hash;
}

Batch Scheduler::deal(u32 worker, u64 idle_slots, u64 most) {
  const std::scoped_lock lock(mutex_);
  if (reason_) return {};
  if (!timed_up_to_) timed_up_to_ = Clock::now();
  if (!saved_.empty()) {
    const auto first =
        saved_.end() - static_cast<std::ptrdiff_t>(std::min<u64>(idle_slots, saved_.size()));
    Batch batch{.runs = {std::move_iterator(first), std::move_iterator(saved_.end())}};
    saved_.erase(first, saved_.end());
    return batch;
  }
  if (dealt_.size() > 1) {
    constexpr u64 fastest_growth = 7;
    u64& so_far = dealt_.at(worker);
    const auto half_share = static_cast<u64>(static_cast<__uint128_t>(undealt_.size()) * so_far /
                                             (2 * dealt_to_all_ + 1));
    most = std::min(most, std::max(idle_slots, std::min(half_share, fastest_growth * so_far)));
    so_far += most;
    dealt_to_all_ += most;
  }
  return {undealt_.take(most)};
}

void Scheduler::hand_in(const Sample& sample, std::vector<SavedRun> in_flight) {
  const std::scoped_lock lock(mutex_);
  handed_in_ += sample;
  std::ranges::move(in_flight, std::back_inserter(in_flight_));
}

void Scheduler::hear(u32 worker, const Tally& tally) {
  const std::scoped_lock lock(mutex_);
  tallies_.at(worker) = tally;
}

void Scheduler::leave() {
  const std::scoped_lock lock(mutex_);
  if (--at_work_ == 0) left_.notify_all();
}

void Scheduler::stop(std::exception_ptr reason) {
  const std::scoped_lock lock(mutex_);
  if (!reason_) reason_ = std::move(reason);
}

void Scheduler::attempt(const std::function<void()>& action) {
  try {
    action();
  } catch (...) {
    stop(std::current_exception());
  }
}

bool Scheduler::wait_for(Clock::duration time) {
  std::unique_lock lock(mutex_);
  return left_.wait_for(lock, time, [&] { return at_work_ == 0; });
}

std::exception_ptr Scheduler::reason_to_stop() const {
  const std::scoped_lock lock(mutex_);
  return reason_;
}

std::optional<u64> Scheduler::input_hash() const {
  const std::scoped_lock lock(mutex_);
  return input_hash_;
}

Tally Scheduler::total() const {
  const std::scoped_lock lock(mutex_);
  Tally total;
  for (const Tally& tally : tallies_) total += tally;
  return total;
}

Scheduler::Returns Scheduler::take() {
  const std::scoped_lock lock(mutex_);
  const auto now = Clock::now();
  const std::chrono::duration<double> elapsed = now - timed_up_to_.value_or(now);
  if (timed_up_to_) timed_up_to_ = now;
  return {std::exchange(handed_in_, {}), std::exchange(in_flight_, {}), elapsed.count()};
}

}  // namespace taumix
