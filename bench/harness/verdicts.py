"""Whether a target is met, and whether two rivals simulate the same law."""

import math
from collections.abc import Mapping, Sequence

from harness.cases import FASTEST_PEER, RATE, Target
from harness.contest import LIBRARY, PROGRAM, Entry
from harness.rivals import Totals

# Wide enough that hundreds of comparisons raise no false alarm.
MOST_STANDARD_ERRORS = 4.5
FEWEST_PAIRS_MET = 30


def standard_errors_apart(a: Totals, b: Totals) -> float | None:
    """Of the means of min(T, cap). None if too few pairs met for that to mean anything."""
    both = a + b
    if min(a.pairs, b.pairs, both.pairs - both.censored) < FEWEST_PAIRS_MET:
        return None
    variance = max(both.squares / both.pairs - both.mean**2, 0)
    error = math.sqrt(variance * (1 / a.pairs + 1 / b.pairs))
    return (b.mean - a.mean) / error if error > 0 else 0.0


def differs(distance: float | None) -> bool:
    return distance is not None and abs(distance) > MOST_STANDARD_ERRORS


def achieved(target: Target, entries: Mapping[str, Entry]) -> float | None:
    ours = entries[LIBRARY]
    if target.against == RATE:
        return ours.rate
    peers = entries.keys() - {LIBRARY, PROGRAM}
    names = peers if target.against == FASTEST_PEER else peers & {target.against}
    return min((ours.ratio_to(entries[name]) for name in names), default=None)


def judge(targets: Sequence[Target], entries: Mapping[str, Entry]) -> str:
    """Begins with "MISSED", "unjudged", "met" or "aim", or is empty where there is no target."""
    missed, unknown, reaches_aim = [], [], True
    for target in targets:
        value = achieved(target, entries)
        if value is None:
            unknown.append(target.against)
            continue
        reaches_aim &= value >= target.aim
        if value < target.least:
            unit = "" if target.against == RATE else "×"
            missed.append(f"{value:.3g}{unit} < {target.least:g}{unit} {target.against}")
    if missed:
        return "MISSED " + ", ".join(missed)
    if unknown:
        return "unjudged without " + ", ".join(unknown)
    if not targets:
        return ""
    return "aim" if reaches_aim else "met"
