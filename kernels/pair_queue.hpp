// The pairs that an executor has been dealt. Slots claim them by a ticket that counts from 0.
#pragma once

#include <utility>
#include <vector>

#include "taumix/pair_set.hpp"
#include "taumix/portable.hpp"

namespace taumix {

/// Consecutive tickets for consecutive pairs.
struct Stretch {
  u64 first_ticket, first_pair;
};

struct Tickets {
  const Stretch* stretches;
  u64 stretch_count;
  u64 count;

  TAUMIX_HD u64 pair_of(u64 ticket) const {
    const Stretch* stretch = stretches;
    for (u64 span = stretch_count; span > 1; span -= span / 2) {
      if (stretch[span / 2].first_ticket <= ticket) stretch += span / 2;
    }
    return stretch->first_pair + (ticket - stretch->first_ticket);
  }
};

class PairQueue {
 public:
  /// Once all earlier tickets have been claimed.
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
