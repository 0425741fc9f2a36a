"""The sections of the table."""

import statistics
import zlib
from collections.abc import Iterable, Mapping

from harness import cases, inputs
from harness.cases import Case
from harness.contest import LIBRARY, PROGRAM, Entry, Schedule, compete
from harness.lineup import Lineup
from harness.report import ABSENT, Report, millions
from harness.rivals import Rival, Totals, Work
from harness.verdicts import MOST_STANDARD_ERRORS, differs, judge, standard_errors_apart

CHECK_PAIRS, CHECK_CAP = 4000, 5000


class Sections:
    def __init__(self, lineup: Lineup, report: Report, schedule: Schedule) -> None:
        self._lineup = lineup
        self._report = report
        self._schedule = schedule

    def means(self, peers: Mapping[str, Rival]) -> None:
        legend = (
            "Mean coupling times, and how many standard errors a peer is from taumix. "
            f"More than {MOST_STANDARD_ERRORS} is a fault."
        )
        self._report.section("means", legend, [LIBRARY, *peers], last="")
        for case in self._wanted(cases.check_cases()):
            with self._report.guard(case.name):
                self._means_row(case, peers)

    def speeds(self, all_cases: Iterable[Case], peers: Mapping[str, Rival]) -> None:
        legend = (
            "Millions of coupled steps a second, and how many times faster the library is. The\n"
            "program does the library's work, timed as a whole process. A target is MISSED, met,\n"
            "or met at its aim. In capped rows most pairs were stopped before they met."
        )
        self._report.section("speed", legend, [LIBRARY, PROGRAM, *peers])
        for case in self._wanted(all_cases):
            with self._report.guard(case.name):
                self._speed_row(case, peers)

    def threads(self) -> None:
        legend = (
            "Two threads in millions of steps a second, and how many times faster they are than\n"
            "one thread, and than two separate runs side by side."
        )
        self._report.section("threads", legend, ["two threads", "one thread", "two runs"], last="")
        two_threads = self._lineup.two_threads()
        rivals = {"one thread": self._lineup.library, "two runs": self._lineup.two_runs()}
        # Longer, so that each thread has several whole pairs.
        schedule = Schedule(max(self._schedule.seconds, 0.2), self._schedule.turns)
        for case in self._wanted(cases.THREAD_CASES):
            if len(self._lineup.cores) < 2:
                self._report.row(case.name, [], note="skipped: there is only one core")
                continue
            with self._report.guard(case.name):
                self._load(case, {LIBRARY: two_threads, **rivals})
                entries = compete(case, two_threads, rivals, schedule)
                cells = [rate_and_ratio(entries, name, digits=2) for name in rivals]
                self._report.row(case.name, [millions(entries[LIBRARY].rate), *cells])

    def tiny_jobs(self) -> None:
        least, aim = cases.TINY_JOB_MILLISECONDS
        legend = f"Tiny jobs as whole processes. The target is {least} ms, and the aim {aim} ms."
        self._report.section("tiny", legend, ["milliseconds"])
        for job in filter(self._report.wants, cases.TINY_JOBS):
            with self._report.guard(job):
                runs = range(3 * self._schedule.turns)
                times = [self._lineup.program.text_and_seconds(job.split())[1] for _ in runs]
                taken = 1000 * statistics.median(times)
                verdict = "aim" if taken <= aim else "met" if taken <= least else "MISSED"
                self._report.row(job, [f"{taken:.1f}"], verdict)

    def overheads(self) -> None:
        legend = (
            "Default runs, once each, and their share outside the sampling: the pilot, set-up and\n"
            f"statistics. The target is under {cases.MOST_OVERHEAD:.0%} of a run of over a second."
        )
        self._report.section("overhead", legend, ["seconds", "outside"])
        for job in filter(self._report.wants, cases.DEFAULT_RUNS):
            with self._report.guard(job):
                for word in job.split():
                    inputs.generate(word, self._lineup.folder)
                result, seconds = self._lineup.program.result_and_seconds(job.split())
                share = 1 - result["performance"]["seconds"] / seconds
                cells = [f"{seconds:.2f}", f"{share:.1%}"]
                if seconds > 1:
                    self._report.row(job, cells, "met" if share < cases.MOST_OVERHEAD else "MISSED")
                else:
                    self._report.row(job, cells, note="under a second")

    def _wanted(self, all_cases: Iterable[Case]) -> list[Case]:
        return [case for case in all_cases if self._report.wants(case.name)]

    def _load(self, case: Case, rivals: Mapping[str, Rival]) -> dict[str, Rival] | None:
        """The rivals that have the method; None if it does not apply."""
        arguments = self._lineup.arguments(case)
        if arguments is None:
            self._report.row(case.name, [], note="does not apply to this graph")
            return None
        self._lineup.library.load(arguments)  # first, as it exports what the peers read
        return {name: rival for name, rival in rivals.items() if rival.load(arguments)}

    def _means_row(self, case: Case, peers: Mapping[str, Rival]) -> None:
        loaded = self._load(case, peers)
        if not loaded:
            return
        work = Work(CHECK_PAIRS, CHECK_CAP, seed=zlib.crc32(case.name.encode()))
        ours = self._lineup.library.run(work)
        theirs = {name: peer.run(work) for name, peer in loaded.items()}
        cells = dict.fromkeys(peers, ABSENT)
        for name, totals in theirs.items():
            distance = standard_errors_apart(ours, totals)
            cells[name] = f"{totals.mean:.1f} " + ("?" if distance is None else f"{distance:+.1f}")
        note = self._flag_other_means(case, ours, theirs)
        self._report.row(case.name, [f"{ours.mean:.1f}", *cells.values()], note=note)

    def _speed_row(self, case: Case, peers: Mapping[str, Rival]) -> None:
        wanted = {name: peer for name, peer in peers.items() if name not in case.without}
        loaded = self._load(case, {PROGRAM: self._lineup.program, **wanted})
        if loaded is None:
            return
        entries = compete(case, self._lineup.library, loaded, self._schedule)
        ours = entries[LIBRARY]
        cells = [millions(ours.rate), millions(entries[PROGRAM].rate)]
        cells += [rate_and_ratio(entries, name) for name in peers]
        at_our_cap = {name: entry.by_cap[ours.work.cap] for name, entry in entries.items()}
        notes = [self._flag_other_means(case, ours.totals, at_our_cap)]
        if ours.totals.censored > ours.totals.pairs / 2:
            notes.append(f"capped at {ours.work.cap:.1e}")
        verdict = judge(case.targets, entries)
        self._report.row(case.name, cells, verdict, "; ".join(filter(None, notes)))

    def _flag_other_means(self, case: Case, ours: Totals, theirs: Mapping[str, Totals]) -> str:
        names = [name for name in theirs if differs(standard_errors_apart(ours, theirs[name]))]
        for name in names:
            fault = f"{name} has the mean {theirs[name].mean:.6g}, and taumix {ours.mean:.6g}"
            self._report.faults.append(f"{case.name}: {fault}")
        return f"MEAN DIFFERS: {', '.join(names)}" if names else ""


def rate_and_ratio(entries: Mapping[str, Entry], name: str, digits: int = 1) -> str:
    if name not in entries:
        return ABSENT
    ratio = f"{entries[LIBRARY].ratio_to(entries[name]):.{digits}f}×"
    return f"{millions(entries[name].rate)} {ratio:>6}"
