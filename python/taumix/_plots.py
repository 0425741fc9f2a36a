"""Matplotlib's view of the results. Nothing here is computed."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

_MARKS = {
    "upper": ("<", "upper bound on τ(ε)"),
    "lower": (">", "lower bound on τ(ε)"),
    "theorem": ("D", "theorem"),
    "exact": ("x", "exact τ(ε)"),
}


def _axes(ax: Any) -> Any:
    if ax is not None:
        return ax
    from matplotlib import pyplot

    return pyplot.subplots(layout="constrained")[1]


def _plain(text: str) -> str:
    """Matplotlib would read what stands between dollar signs as a formula."""
    return text.replace("$", r"\$")


def _finish(ax: Any, data: dict[str, Any], quantity: str, log: bool) -> Any:
    for bound in data["bounds"]:
        ax.axhline(bound["eps"], color="gray", linestyle=":", linewidth=1)
    for key, (marker, meaning) in _MARKS.items():
        known = [(b[key], b["eps"]) for b in data["bounds"] if b.get(key) is not None]
        if known:
            ax.scatter(*zip(*known, strict=True), marker=marker, label=meaning, zorder=3)
    ax.set(xlabel="steps t", ylabel=quantity, yscale="log" if log else "linear")
    ax.set_title(_plain(data["chain"]["title"]), fontsize="medium", wrap=True)
    ax.legend()
    return ax


def survival(
    data: dict[str, Any], times: ArrayLike, curve: ArrayLike, band: ArrayLike, ax: Any, log: bool
) -> Any:
    if np.size(times) < 2 and data["shortfall"]:
        raise ValueError(data["shortfall"])
    ax = _axes(ax)
    (line,) = ax.step(times, curve, where="post", label=f"{data['method']}, scope {data['scope']}")
    meaning = f"upper band, {100 * data['confidence']:g}% confidence"
    ax.fill_between(
        times, curve, band, step="post", color=line.get_color(), alpha=0.25, label=meaning
    )
    return _finish(ax, data, "P[T > t]", log)


def distance(data: dict[str, Any], ax: Any, log: bool) -> Any:
    if not data["curve"]["time"]:
        raise ValueError(data["shortfall"])
    ax = _axes(ax)
    ax.plot(data["curve"]["time"], data["curve"]["d"], label="exact")
    return _finish(ax, data, "d(t)", log)


def growth(data: dict[str, Any], fitted: Callable[[int, float], float | None], ax: Any) -> Any:
    if all(point["mean"] is None for curve in data["curves"] for point in curve["means"]):
        raise ValueError("no point has a mean coupling time; print the study to see why")
    ax = _axes(ax)
    by_size = any(len({point["size"] for point in curve["means"]}) > 1 for curve in data["curves"])
    for index, curve in enumerate(data["curves"]):
        points = [point for point in curve["means"] if point["mean"] is not None]
        x: list[Any] = [point["size"] if by_size else _plain(point["value"]) for point in points]
        label = f"{data['curve_variable']} = {curve['value']}" if curve["value"] else "mean"
        if fit := curve["fit"]:
            label += f": {fit['law'] or 'no law chosen'}"
            if fit["power_fits"] and fit["law"] in (None, "n^b"):
                label += f", n^{fit['exponent']:.3f}"
        means, errors = ([point[key] for point in points] for key in ("mean", "standard_error"))
        bars = ax.errorbar(x, means, errors, fmt="os^Dv"[index % 5], label=_plain(label))
        if fit and (fit["law"] or fit["power_fits"]):
            sizes = np.geomspace(min(x), max(x))
            ax.plot(sizes, [fitted(index, size) for size in sizes], color=bars[0].get_color())
    ax.set(xlabel="size n" if by_size else data["variable"], ylabel="mean coupling time")
    ax.set_yscale("log")
    if by_size:
        ax.set_xscale("log")
    ax.legend()
    return ax
