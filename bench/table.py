#!/usr/bin/env python3
"""Times every chain and method of taumix beside what a user would otherwise write.

Build the target `bench` first. The sections are means, speed, threads, tiny and overhead. The exit
status is 1 if a rival fails or has another mean coupling time; a missed target is only shown.
"""

import argparse
import os
import re
import shutil
import sys
import tempfile
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path

from harness import cases
from harness.contest import Schedule
from harness.lineup import PEERS, Lineup
from harness.report import Report
from harness.rivals import Rival, RivalError
from harness.sections import Sections


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    add = parser.add_argument
    build = Path(__file__).resolve().parent.parent / "build"
    peers = "; ".join(f"{backend}: {','.join(names)}" for backend, names in PEERS.items())
    add("--bin", type=Path, default=build, metavar="DIR", help="the programs (default: build)")
    add("--backend", choices=list(PEERS), default="cpu")
    add("--filter", default="", metavar="REGEX", help="of rows, as in 'speed ising/.* torus'")
    add("--seconds", type=float, default=0.04, help="of one measurement (default: %(default)s)")
    add("--turns", type=int, default=3, help="measurements in a median (default: %(default)s)")
    add("--graph", type=Path, action="append", default=[], metavar="FILE", help="add a graph")
    add("--peers", metavar="A,B", help=f"of {peers} (default: all)")
    add("--python", default=sys.executable, help="an interpreter that has Numba and JAX")
    add("--check", action="store_true", help="only compare means, by default with the C++ peers")
    options = parser.parse_args()

    known = PEERS[options.backend]
    by_default = [name for name in known if not (options.check and name in ("numba", "jax"))]
    options.peers = by_default if options.peers is None else re.findall("[^,]+", options.peers)
    if unknown := set(options.peers) - set(known):
        parser.error(f"no peer {', '.join(sorted(unknown))}; there are {', '.join(known)}")
    if not 0 < options.seconds <= 3600 or options.turns < 1:
        parser.error("--seconds must be above 0 and at most 3600, and --turns at least 1")
    for path in [options.bin / "taumix", options.bin / "taumix_bench", *options.graph]:
        if not path.is_file():
            parser.error(f"there is no file {path}")
    try:
        options.filter = re.compile(options.filter)
    except re.error as error:
        parser.error(f"--filter: {error}")
    # Rivals run in another folder. Resolving links would leave a virtual environment.
    options.python = str(Path(shutil.which(options.python) or options.python).absolute())
    return options


def link_graphs(paths: Iterable[Path], folder: Path) -> list[str]:
    """Under names that are one word, and that nothing else in the folder has."""
    names: list[str] = []
    for path in paths:
        names.append(f"own{len(names) + 1}-" + re.sub(r"[^\w.-]", "_", path.name))
        (folder / names[-1]).symlink_to(path.resolve())
    return names


def available(names: Iterable[str], find: Callable[[str], Rival]) -> dict[str, Rival]:
    found = {}
    for name in names:
        try:
            found[name] = find(name)
        except RivalError as error:
            print(f"SKIPPED {name}: {error}")
    return found


def measure(options: argparse.Namespace, lineup: Lineup, report: Report) -> None:
    print(f"taumix on {options.backend}, {lineup.device()}")
    peers = available(options.peers, lambda name: lineup.peer(name, options.python))
    sections = Sections(lineup, report, Schedule(options.seconds, options.turns))
    sections.means(peers)
    if options.check:
        return

    graphs = link_graphs(options.graph, lineup.folder)
    if options.backend == "cuda":
        executors = available(cases.EXECUTORS, lineup.executor)
        sections.speeds(cases.gpu_cases(graphs), peers | executors)
    else:
        sections.speeds(cases.cpu_cases(graphs), peers)
        sections.threads()
        sections.tiny_jobs()
        sections.overheads()


def main() -> int:
    options = parse_arguments()
    if not hasattr(os, "sched_setaffinity"):
        sys.exit("table.py: pinning rivals to a core needs Linux")
    if (libraries := options.bin.resolve() / "lib").is_dir():  # packed for another machine
        inherited = os.environ.get("LD_LIBRARY_PATH")
        os.environ["LD_LIBRARY_PATH"] = f"{libraries}:{inherited}" if inherited else str(libraries)
    report = Report(options.filter)
    with ExitStack() as cleanup:
        folder = Path(cleanup.enter_context(tempfile.TemporaryDirectory(prefix="taumix-bench-")))
        try:
            measure(
                options, Lineup(options.bin.resolve(), options.backend, folder, cleanup), report
            )
        except RivalError as error:
            sys.exit(f"table.py: {error}")
    if report.rows == 0:
        sys.exit("table.py: nothing was measured; see --filter and --peers")
    report.summarize()
    return 1 if report.faults else 0


if __name__ == "__main__":
    try:
        sys.exit(main())
    except KeyboardInterrupt:
        sys.exit(130)
