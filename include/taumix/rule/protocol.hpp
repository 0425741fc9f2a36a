// When a run ends, and what it yields. A protocol is a list of legs, and every executor does the
// same with it: step until the leg is over, and then call `end_leg`.
#pragma once

#include "taumix/rule/identity.hpp"

namespace taumix {

/// A stretch of steps on one random stream.
struct Leg {
  /// What happens when the leg is over.
  enum class End : u8 {
    Finish,
    FinishAndObserve,  // if the copies have met after some step
    RestartY,          // the second copy and the count of steps begin again
    Observe,
  };
  u64 seed, last_step;
  End end;

  TAUMIX_HD bool stops_on_meeting() const { return end <= End::FinishAndObserve; }
};

/// Where a run stands, apart from its cells.
struct Run {
  u64 pair, step;
  u32 leg, observations;
};

enum class Outcome : u8 { GoesOn, Met, Censored };

/// A method of two real copies, which can therefore be run with a lag.
template <class R>
concept TwoCopies = Declares<R, Hook::restart_y> || requires(typename R::Cell cell) { cell.y; };

/// Any other method's protocol is one leg.
template <class R>
concept TakesLegs = TwoCopies<R> || Declares<R, Hook::observe>;

/// The cells that one of a run's threads looks after.
struct Share {
  u32 first, end, stride;
};

/// Moves the run on to its next leg, or else says how it has ended.
template <Method R>
TAUMIX_HD Outcome end_leg(const R& rule, const Leg& leg, bool has_met, Run& run, auto& cells,
                          const typename R::Cell* start, Share share, u32* observed) {
  TAUMIX_EXPECT(has_met ? leg.stops_on_meeting() : run.step == leg.last_step);
  if constexpr (Declares<R, Hook::observe>) {
    if (leg.end == Leg::End::Observe ||
        (leg.end == Leg::End::FinishAndObserve && has_met && run.step > 0)) {
      observed[run.observations++] = rule.observe(cells, run.step);
    }
  }
  if (!TakesLegs<R> || leg.stops_on_meeting()) return has_met ? Outcome::Met : Outcome::Censored;

  if (leg.end == Leg::End::RestartY) {
    if constexpr (Declares<R, Hook::restart_y>) {
      if (share.first == 0) rule.restart_y(cells, start);
    } else if constexpr (TwoCopies<R>) {
      for (u32 i = share.first; i < share.end; i += share.stride) copy_y(cells).set(i, start[i].y);
    }
    run.step = 0;
  }
  ++run.leg;
  return Outcome::GoesOn;
}

}  // namespace taumix
