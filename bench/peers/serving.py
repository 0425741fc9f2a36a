"""The Python peers' side of protocol.hpp."""

import sys
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

Array = Any
# From pairs, cap and seed to each pair's time, whether each met, and the seconds that it all took.
Runner = Callable[[int, int, int], tuple[Array, Array, float]]


@dataclass(frozen=True)
class Instance:
    method: str  # such as "coloring/identity"
    options: dict[str, str]
    offsets: Array
    neighbors: Array
    x: Array
    y: Array

    @property
    def degrees(self) -> Array:
        return np.diff(self.offsets)

    @property
    def colors(self) -> int:
        return int(self.options["--colors"])

    @property
    def color_type(self) -> Any:
        """It has room for one more value than there are colors."""
        return np.min_scalar_type(self.colors)

    @property
    def insertion_probability(self) -> float:
        fugacity = float(self.options["--fugacity"])
        return fugacity / (1 + fugacity)

    @property
    def plus_probabilities(self) -> Array:
        """By the sum of the neighbors' spins plus the maximum degree."""
        sums = np.arange(-self.degrees.max(), self.degrees.max() + 1)
        return (1 + np.tanh(float(self.options["--beta"]) * sums)) / 2


def read_instance(words: list[str]) -> Instance:
    options = dict(zip(words[1::2], words[2::2], strict=False))
    parts = words[0], options.get("--method"), options.get("--dynamics")
    names = "offsets", "neighbors", "from", "to"
    arrays = (np.fromfile(f"{name}.i32", np.int32) for name in names)
    return Instance("/".join(filter(None, parts)), options, *arrays)


def serve(load: Callable[[Instance], Runner | None]) -> None:
    runner = None
    for line in sys.stdin:
        verb, *words = line.split()
        try:
            if verb == "load":
                runner = load(read_instance(words))
                print("ready" if runner else "unsupported", flush=True)
            elif runner:
                times, met, seconds = runner(*map(int, words))
                times = times.astype(float)
                print(len(met), (~met).sum(), times.sum(), times @ times, seconds, flush=True)
        except Exception as error:  # the benchmark reports it, and goes on to the next row
            print("error", repr(error).splitlines()[0], flush=True)
