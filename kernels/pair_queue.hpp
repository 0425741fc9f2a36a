#pragma once

#include <utility>
#include <vector>

#include "taumix/detail/cuda/launch.hpp"
#include "taumix/detail/pair_set.hpp"

namespace taumix {

/// Keeps track of the pairs that an executor has been dealt.
class PairQueue {
 public:
  /// Adds pairs that need no ticket, since they are put straight into slots.
  void adopt(const PairSet& pairs) {
    earlier_ += pairs.size();
    uncollected_ = uncollected_ | pairs;
  }

  /// Issues new tickets. Call it only after all earlier ones have been claimed.
  void refill(PairSet pairs) {
    earlier_ += waiting_.size();
    uncollected_ = uncollected_ | pairs;
    waiting_ = std::move(pairs);
    stretches_.clear();
    for (u64 ticket = 0; const PairRange& range : waiting_.ranges()) {
      stretches_.push_back({std::exchange(ticket, ticket + range.size()), range.begin});
    }
  }

  const std::vector<Stretch>& stretches() const { return stretches_; }
  Tickets tickets() const { return {stretches_.data(), stretches_.size(), waiting_.size()}; }
  /// How many pairs came before the present tickets.
  u64 earlier() const { return earlier_; }
  PairSet pairs_of(PairRange tickets) const { return waiting_.slice(tickets); }

  /// The pairs that have finished since the last call: all but the unclaimed and the given ones.
  PairSet collect(u64 claimed, const PairSet& in_flight) {
    const PairSet unfinished = in_flight | pairs_of({claimed, waiting_.size()});
    return std::exchange(uncollected_, unfinished) - unfinished;
  }

 private:
  PairSet waiting_, uncollected_;
  std::vector<Stretch> stretches_;
  u64 earlier_ = 0;
};

}  // namespace taumix
