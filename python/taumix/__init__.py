"""How long must a Markov chain run?

    import networkx as nx, taumix
    r = taumix.run("coloring", graph=nx.petersen_graph(), colors=7, pairs=100_000)
    r.mixing_time(0.25)

Keywords are the command line's options, with `_` for `-`, and `from_` for `--from`. A flag is True,
and a list stands for a comma list. Bad input raises ValueError with the program's message.
"""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from . import _core
from ._calls import perform
from ._inputs import to_sweeps
from ._results import Check, Document, Exact, Path, Result, Study

__all__ = [
    "Check",
    "Document",
    "Exact",
    "Result",
    "Study",
    "check",
    "exact",
    "load",
    "run",
    "scale",
]
__version__ = _core.version()


def run(chain: str, *, progress: bool | None = None, **options: Any) -> Result:
    """Bound a mixing time, or time one pair of starts.

    The chain's own options are those that `taumix list` shows, such as `n`, `colors` and `beta`.
    `graph` is a family like "torus:16x16", a path, a networkx graph, a SciPy sparse matrix or an
    array of edges. `matrix` is a path, an array, a sparse matrix or a pandas frame with its labels.

    The others are `method`, `from_`, `to`, `eps`, `confidence`, `pairs`, `max_steps`, `max_sweeps`,
    `seed`, `lower`, `lag`, `meeting_states`, `backend`, `executor`, `threads` and `shard`; and for
    files `out`, from which the same call continues, `csv`, `plot` and `force`.

    By default `progress` is shown in a terminal or a notebook. Ctrl-C stops the run.
    """
    return Result(perform("run", chain, options, [], progress))


def scale(
    chain: str,
    *,
    over: str | Iterable[str] | Mapping[str, Any],
    progress: bool | None = None,
    **options: Any,
) -> Study:
    """Do `run` over a range of sizes or parameters, and fit a growth law.

    `over` gives values to "{name}" in any option, as {"L": [8, 16]} or "n=16..1024:x2". A second
    variable makes a curve for each of its values. `graphs` is the number of random graphs a point.
    """
    return Study(perform("scale", chain, options, to_sweeps(over), progress))


def exact(chain: str, **options: Any) -> Exact:
    """Solve a chain of up to 5,040 states, from the worst start or `from_`, for each of `eps`."""
    return Exact(perform("exact", chain, options, [], False))


def check(chain: str, **options: Any) -> Check:
    """Test a `method` on a chain of up to 1,024 states, in the `metric` "hamming" or "moves"."""
    return Check(perform("check", chain, options, [], False))


def load(path: Path) -> Result | Study | Exact | Check:
    """Open a result file of any kind."""
    document = _core.load(os.fspath(path))
    kinds: dict[str, type[Result | Study | Exact | Check]] = {
        "run": Result,
        "scale": Study,
        "exact": Exact,
        "check": Check,
    }
    return kinds[document.kind()](document)
