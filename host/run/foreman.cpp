#include "host/run/foreman.hpp"

#include <algorithm>
#include <utility>

#include "taumix/error.hpp"

namespace taumix {

Foreman::Foreman(PairSet pairs, u32 workers, std::optional<u64> input_hash)
    : fair_share_((pairs.size() + workers - 1) / workers),
      undealt_(std::move(pairs)),
      dealt_(workers),
      tallies_(workers),
      at_work_(workers),
      input_hash_(input_hash) {}

void Foreman::check_in(u64 input_hash) {
  const std::scoped_lock lock(mutex_);
  if (input_hash_.value_or(input_hash) != input_hash) {
    throw Error(
        "the graph, the matrix or the thresholds of the draws are not those of the other pairs; "
        "has a file changed, or does this machine round differently?");
  }
  input_hash_ = input_hash;
}

PairSet Foreman::deal(u32 worker, u64 idle_slots, u64 most) {
  const std::scoped_lock lock(mutex_);
  if (reason_) return {};
  if (!timed_up_to_) timed_up_to_ = Clock::now();
  if (dealt_.size() > 1) {
    constexpr u64 fastest_growth = 7;
    u64& so_far = dealt_.at(worker);
    const auto half_share = static_cast<u64>(static_cast<__uint128_t>(undealt_.size()) * so_far /
                                             (2 * dealt_to_all_ + 1));
    most = std::min(most, std::max(idle_slots, std::min(half_share, fastest_growth * so_far)));
    so_far += most;
    dealt_to_all_ += most;
  }
  return undealt_.take(most);
}

void Foreman::hand_in(const Sample& sample) {
  const std::scoped_lock lock(mutex_);
  handed_in_ += sample;
}

void Foreman::hear(u32 worker, const Tally& tally) {
  const std::scoped_lock lock(mutex_);
  tallies_.at(worker) = tally;
}

void Foreman::leave() {
  const std::scoped_lock lock(mutex_);
  if (--at_work_ == 0) left_.notify_all();
}

void Foreman::stop(std::exception_ptr reason) {
  const std::scoped_lock lock(mutex_);
  if (!reason_) reason_ = std::move(reason);
}

bool Foreman::wait_for(Clock::duration time) {
  std::unique_lock lock(mutex_);
  return left_.wait_for(lock, time, [&] { return at_work_ == 0; });
}

std::exception_ptr Foreman::reason_to_stop() const {
  const std::scoped_lock lock(mutex_);
  return reason_;
}

std::optional<u64> Foreman::input_hash() const {
  const std::scoped_lock lock(mutex_);
  return input_hash_;
}

Tally Foreman::total() const {
  const std::scoped_lock lock(mutex_);
  Tally total;
  for (const Tally& tally : tallies_) total += tally;
  return total;
}

Foreman::Takings Foreman::take() {
  const std::scoped_lock lock(mutex_);
  const auto now = Clock::now();
  const std::chrono::duration<double> elapsed = now - timed_up_to_.value_or(now);
  if (timed_up_to_) timed_up_to_ = now;
  return {std::exchange(handed_in_, {}), elapsed.count()};
}

}  // namespace taumix
