#!/usr/bin/env python3
"""What MPI ranks gain and what saving costs, as whole processes on the CPU."""

import argparse
import resource
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

JOB = "run ising --graph torus:32x32 --beta 0.3 --backend cpu --threads 1 --pairs 50000"
MPIRUN = "mpirun --allow-run-as-root --bind-to none -np"


def seconds_of(command: str) -> tuple[float, float]:
    """On the wall, and of the processors."""

    def processor_seconds() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    start, used = time.perf_counter(), processor_seconds()
    subprocess.run(command, shell=True, check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start, processor_seconds() - used


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("program", nargs="?", type=Path, default=Path("build/taumix"))
    parser.add_argument("--turns", type=int, default=5)
    options = parser.parse_args()
    job = f"{options.program} {JOB}"

    gains, walls, costs = [], [], []
    for _ in range(options.turns):
        with tempfile.TemporaryDirectory() as folder:
            plain, saving = seconds_of(job), seconds_of(f"{job} --out {folder}/r.json")
        one, two = (seconds_of(f"{MPIRUN} {ranks} {job} --mpi")[0] for ranks in (1, 2))
        gains.append(one / two)
        walls.append(100 * (saving[0] / plain[0] - 1))
        costs.append(100 * (saving[1] / plain[1] - 1))
    for name, values in (
        ("two ranks against one", gains),
        ("saving, % of wall time", walls),
        ("saving, % of processor time", costs),
    ):
        print(f"{name}: {statistics.median(values):.2f} ({min(values):.2f} to {max(values):.2f})")


if __name__ == "__main__":
    main()
