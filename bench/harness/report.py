"""Prints each row as soon as it is measured, and keeps the score."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from harness.rivals import RivalError

NAME_WIDTH, CELL_WIDTH = 54, 13
ABSENT = "–"


def millions(rate: float) -> str:
    value = rate / 1e6
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


class Report:
    def __init__(self, pattern: re.Pattern[str]) -> None:
        self.rows = 0
        self.faults: list[str] = []
        self._pattern = pattern
        self._verdicts: Counter[str] = Counter()
        self._section = ""
        self._heading = ""

    def section(self, name: str, legend: str, columns: Sequence[str], last: str = "target") -> None:
        """The heading waits for a row, since the filter may leave none."""
        self._section = name
        self._heading = f"\n{legend}\n\n{self._line(name, columns, last)}"

    def wants(self, row: str) -> bool:
        return bool(self._pattern.search(f"{self._section} {row}"))

    def row(self, name: str, cells: Sequence[str], verdict: str = "", note: str = "") -> None:
        if self._heading:
            print(self._heading)
            self._heading = ""
        print(self._line(name, cells, "; ".join(filter(None, [verdict, note]))), flush=True)
        self.rows += 1
        self._verdicts.update(verdict.split()[:1])

    @contextmanager
    def guard(self, name: str) -> Iterator[None]:
        """A rival's failure costs only its row."""
        try:
            yield
        except RivalError as error:
            self.row(name, [], note=f"FAILED: {error}")
            self.faults.append(f"{name}: {error}")

    def summarize(self) -> None:
        if self._verdicts:
            score = ", ".join(f"{count} {word}" for word, count in self._verdicts.most_common())
            print(f"\ntargets: {score}")
        print(f"\nfaults in {self.rows} rows: {len(self.faults) or 'none'}")
        for fault in self.faults:
            print(f"  {fault}")

    @staticmethod
    def _line(name: str, cells: Sequence[str], last: str) -> str:
        middle = "".join(f" {cell:>{CELL_WIDTH}}" for cell in cells)
        return f"{name:<{NAME_WIDTH}}{middle}  {last}".rstrip()
