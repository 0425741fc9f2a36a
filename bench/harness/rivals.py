"""What takes turns: taumix as a library and as a program, and the peers."""

import json
import os
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import Any, Protocol


class RivalError(Exception):
    pass


@dataclass(frozen=True)
class Work:
    pairs: int
    cap: int
    seed: int = 1


@dataclass(frozen=True)
class Totals:
    """A censored pair counts as the cap."""

    pairs: float = 0
    censored: float = 0
    steps: float = 0
    squares: float = 0
    seconds: float = 0

    def __add__(self, other: "Totals") -> "Totals":
        return Totals(*(a + b for a, b in zip(astuple(self), astuple(other), strict=True)))

    @property
    def rate(self) -> float:
        return self.steps / self.seconds

    @property
    def mean(self) -> float:
        return self.steps / self.pairs


class Rival(Protocol):
    def load(self, arguments: Sequence[str]) -> bool:
        """Whether it has the method."""

    def run(self, work: Work) -> Totals: ...


@dataclass(frozen=True)
class Launcher:
    """Starts processes in the folder of inputs, on the given cores."""

    folder: Path
    cores: Sequence[int]

    @contextmanager
    def pinned(self) -> Iterator[None]:
        """Children inherit the cores, which keeps a preexec_fn's fork out of their wall time."""
        allowed = os.sched_getaffinity(0)
        os.sched_setaffinity(0, self.cores)
        try:
            yield
        finally:
            os.sched_setaffinity(0, allowed)

    def run(self, command: Sequence[str | Path]) -> tuple[str, float]:
        """The output, and the wall time of the whole process."""
        with self.pinned():
            start = time.perf_counter()
            done = subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8")
            seconds = time.perf_counter() - start
        no_answer = 3
        if done.returncode not in (0, no_answer):
            raise RivalError(done.stderr.strip() or f"exit status {done.returncode}")
        return done.stdout, seconds


class Server:
    """A process that speaks protocol.hpp. It starts when first needed, and again after a crash."""

    def __init__(
        self,
        launcher: Launcher,
        command: Sequence[str | Path],
        environment: Mapping[str, str] | None = None,
    ) -> None:
        self._launcher = launcher
        self._command = command
        self._environment = {**os.environ, **(environment or {})}
        self._process: subprocess.Popen[str] | None = None

    def load(self, arguments: Sequence[str]) -> bool:
        self._send("load", *arguments)
        return self._receive() == "ready"

    def run(self, work: Work) -> Totals:
        self.begin(work)
        return self.finish()

    def begin(self, work: Work) -> None:
        self._send("run", *astuple(work))

    def finish(self) -> Totals:
        return Totals(*map(float, self._receive().split()))

    def close(self) -> None:
        if process := self._process:
            self._process = None
            process.kill()
            process.communicate()

    def _send(self, *words: object) -> None:
        if self._process is None:
            with self._launcher.pinned():
                self._process = subprocess.Popen(
                    self._command,
                    cwd=self._launcher.folder,
                    env=self._environment,
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    encoding="utf-8",
                )
        with suppress(BrokenPipeError):  # the missing reply reports it
            print(*words, file=self._process.stdin, flush=True)

    def _receive(self) -> str:
        assert self._process and self._process.stdout
        reply: str = self._process.stdout.readline().strip()
        if not reply:
            self.close()
            raise RivalError(f"{' '.join(map(str, self._command))} ended without a reply")
        if reply.startswith("error "):
            raise RivalError(reply.removeprefix("error "))
        return reply


class SideBySide:
    """Separate runs that share nothing: the best that these cores can do together."""

    def __init__(self, servers: Sequence[Server]) -> None:
        self._servers = servers

    def load(self, arguments: Sequence[str]) -> bool:
        return all(server.load(arguments) for server in self._servers)

    def run(self, work: Work) -> Totals:
        count = len(self._servers)
        for index, server in enumerate(self._servers):
            server.begin(Work(max(work.pairs // count, 1), work.cap, work.seed * count + index))
        parts = [server.finish() for server in self._servers]
        totals = sum(parts, Totals())
        return replace(totals, seconds=totals.steps / sum(part.rate for part in parts))


class Program:
    """`taumix run`, timed as a whole process, or else by its own `performance`."""

    def __init__(
        self, launcher: Launcher, path: Path, options: Sequence[str], whole_process: bool = True
    ) -> None:
        self._launcher = launcher
        self._path = path
        self._options = options
        self._whole_process = whole_process
        self._arguments: Sequence[str] = ()

    def text_and_seconds(self, arguments: Sequence[str]) -> tuple[str, float]:
        return self._launcher.run([self._path, "run", *arguments, *self._options])

    def result_and_seconds(self, arguments: Sequence[str]) -> tuple[Any, float]:
        text, seconds = self.text_and_seconds([*arguments, "--json"])
        return json.loads(text), seconds

    def load(self, arguments: Sequence[str]) -> bool:
        self._arguments = arguments
        return True

    def run(self, work: Work) -> Totals:
        sizes = f"--pairs {work.pairs} --max-steps {work.cap} --seed {work.seed}".split()
        result, wall = self.result_and_seconds([*self._arguments, *sizes])
        histogram, performance = result["histogram"], result["performance"]
        bins = zip(histogram["time"], histogram["count"], strict=True)
        squares = sum(count * t * t for t, count in bins) + result["censored"] * work.cap**2
        seconds = wall if self._whole_process else performance["seconds"]
        return Totals(work.pairs, result["censored"], performance["steps"], squares, seconds)
