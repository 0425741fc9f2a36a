"""Times the rivals of one case in turns, so that their ratios hold on a noisy machine."""

import itertools
import math
import statistics
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from harness.cases import Case
from harness.rivals import Rival, Totals, Work

LIBRARY, PROGRAM = "library", "program"
NO_CAP = 10**15
# A batch of JAX is many pairs, so to fit the time it may need a cap of its own.
FIRST_JAX_CAP = 256

_seeds = itertools.count(1)


@dataclass(frozen=True)
class Schedule:
    seconds: float  # of one measurement
    turns: int


@dataclass
class Entry:
    """One rival's measurements."""

    rival: Rival
    work: Work
    rates: list[float] = field(default_factory=list)
    by_cap: dict[int, Totals] = field(default_factory=lambda: defaultdict(Totals))

    @property
    def rate(self) -> float:
        return statistics.median(self.rates)

    @property
    def totals(self) -> Totals:
        return self.by_cap[self.work.cap]

    def ratio_to(self, other: "Entry") -> float:
        return statistics.median(a / b for a, b in zip(self.rates, other.rates, strict=False))

    def take_turn(self, seconds: float, highest_cap: int, grows_pairs: bool) -> None:
        """Enlarges the work until it fills the time: first the cap, and then the pairs."""
        while True:
            totals = self.rival.run(replace(self.work, seed=next(_seeds)))
            self.by_cap[self.work.cap] += totals
            growth = min(seconds / max(totals.seconds, 1e-9), 30)
            if growth < 1.5:
                break
            if totals.censored and self.work.cap < highest_cap:
                cap = min(math.ceil(self.work.cap * growth), highest_cap)
                self.work = replace(self.work, cap=cap)
            elif grows_pairs:
                self.work = replace(self.work, pairs=math.ceil(totals.pairs * growth))
            else:
                break
        self.rates.append(totals.rate)


def first_work(name: str, pairs: int | None, ours: Work) -> Work:
    if name == PROGRAM:
        return ours
    return Work(pairs or 1, min(FIRST_JAX_CAP, ours.cap) if name == "jax" else ours.cap)


def compete(
    case: Case, library: Rival, others: Mapping[str, Rival], schedule: Schedule
) -> dict[str, Entry]:
    """The rivals must have loaded the case. The library's first turn sets the cap for all."""
    grows_pairs = case.pairs is None
    ours = Entry(library, Work(case.pairs or 1, case.cap or case.least_cap))
    ours.take_turn(schedule.seconds, case.cap or NO_CAP, grows_pairs)
    entries = {LIBRARY: ours}
    for name, rival in others.items():
        entries[name] = Entry(rival, first_work(name, case.pairs, ours.work))

    for turn in range(schedule.turns):
        for name, entry in entries.items():
            # Where reading the input dwarfs the sampling, one run of the program shows it.
            is_dear = name == PROGRAM and entry.totals.seconds > 2 * turn * schedule.seconds + 0.1
            if len(entry.rates) <= turn and not is_dear:
                entry.take_turn(schedule.seconds, ours.work.cap, grows_pairs and name != PROGRAM)
    return entries
