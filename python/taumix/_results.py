"""What the commands return."""

import html
import json
import os
from collections.abc import Iterator
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from . import _core, _plots

Path = str | os.PathLike[str]


class Document:
    """A result of any kind. Printed, it is what the command line prints."""

    _has_figure: ClassVar[bool] = True

    def __init__(self, document: _core.Document) -> None:
        self._document = document

    @cached_property
    def data(self) -> dict[str, Any]:
        """Everything, with the keys of the result file. `result[key]` is short for its items."""
        return dict(json.loads(self._document.json()))

    def __getitem__(self, key: str) -> Any:
        return self.data[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self.data)

    def __getstate__(self) -> str:
        return self._document.json()

    def __setstate__(self, text: str) -> None:
        self._document = _core.from_json(text)

    def __repr__(self) -> str:
        return self._document.text().decode(errors="replace").rstrip()

    def _repr_html_(self) -> str:
        figure = self._document.svg() if self._has_figure else ""
        return f"<pre>{html.escape(repr(self))}</pre>\n{figure}"

    def save(
        self,
        out: Path | None = None,
        *,
        csv: Path | None = None,
        plot: Path | None = None,
        force: bool = False,
    ) -> None:
        """Write the files of `--out`, `--csv` and `--plot`. Only `force` replaces other work."""
        if out is None and csv is None and plot is None:
            raise ValueError("save needs a path: out, csv or plot")
        out, csv, plot = (None if path is None else os.fspath(path) for path in (out, csv, plot))
        self._document.write(out, csv, plot, force)


class Result(Document):
    """What `run` returns."""

    def mixing_time(self, eps: float = 0.25) -> int:
        """The upper bound on τ(eps) in steps, for any eps. ValueError says why if there is none."""
        return self._document.mixing_time(eps)

    @cached_property
    def times(self) -> NDArray[np.int64]:
        """The survival curve's axis: 0 and each distinct meeting time, ascending.

        It is empty for an unfinished run. For a mean or a test of the law, use `meeting_times`.
        """
        return self._document.times()

    @cached_property
    def counts(self) -> NDArray[np.int64]:
        """How many pairs met at each of `times`."""
        return -np.diff(self._document.survivors(), prepend=self["pairs"])

    @cached_property
    def meeting_times(self) -> NDArray[np.float64]:
        """The meeting time of each pair, ascending, with infinity for one that was censored."""
        censored = np.full(self["censored"] if self.times.size else 0, np.inf)
        return np.concatenate([np.repeat(self.times, self.counts), censored])

    @cached_property
    def survival(self) -> NDArray[np.float64]:
        """The share of the pairs that were still apart after each of `times`."""
        return self._document.survival()

    @cached_property
    def band(self) -> NDArray[np.float64]:
        """An upper confidence limit on `survival`, which holds for all times at once."""
        return self._document.band()

    def plot(self, ax: Any = None, *, log: bool = True) -> Any:
        """Draw the survival curve, its band and the bounds with matplotlib, and return the axes."""
        return _plots.survival(self.data, self.times, self.survival, self.band, ax, log)


class Study(Document):
    """What `scale` returns."""

    @property
    def fit(self) -> dict[str, Any] | None:
        """The first curve's `law`, `constant`, `exponent` and more; None if it has no fit."""
        return dict(self.data["fit"]) if self.data["fit"] else None

    @cached_property
    def sizes(self) -> NDArray[np.int64]:
        """The size of each point of the first curve. `study["curves"]` has them all."""
        return np.array([point["size"] for point in self["curves"][0]["means"]], np.int64)

    @cached_property
    def means(self) -> NDArray[np.float64]:
        """Their mean coupling times, with NaN for a point that has none."""
        return np.array([point["mean"] for point in self["curves"][0]["means"]], np.float64)

    def plot(self, ax: Any = None) -> Any:
        """Draw each curve's means and fit with matplotlib, and return the axes."""
        return _plots.growth(self.data, self._document.fitted, ax)


class Exact(Document):
    """What `exact` returns."""

    def mixing_time(self, eps: float = 0.25) -> int:
        """τ(eps) in steps, for an eps that was asked for. ValueError says why if there is none."""
        for bound in self["bounds"]:
            if bound["eps"] == eps and bound["exact"] is not None:
                return int(bound["exact"])
        raise ValueError(self["shortfall"] or f"this was not solved for eps={eps}")

    @cached_property
    def times(self) -> NDArray[np.int64]:
        """Every step at first, then powers of 2."""
        return np.array(self["curve"]["time"], np.int64)

    @cached_property
    def distance(self) -> NDArray[np.float64]:
        """d(t) at each of `times`."""
        return np.array(self["curve"]["d"], np.float64)

    @cached_property
    def pi(self) -> NDArray[np.float64]:
        """The stationary law, in the order of `exact["state_names"]`."""
        return np.array(self["pi"], np.float64)

    def plot(self, ax: Any = None, *, log: bool = True) -> Any:
        """Draw d(t) with matplotlib, and return the axes."""
        return _plots.distance(self.data, ax, log)


class Check(Document):
    """What `check` returns."""

    _has_figure = False

    @property
    def passed(self) -> bool:
        """Whether the marginals are the chain's and a certificate's claim holds."""
        return bool(self["passed"])
