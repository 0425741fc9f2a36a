"""The Numba peer: compiled loops over one pair at a time.

Each loop takes its random key and the cap, and returns its time and whether it met.
Compiling is not timed.
"""

import time
from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from serving import Array, Instance, Runner, serve

Function = TypeVar("Function", bound=Callable[..., Any])
Ending = tuple[int, bool]

IN, UNKNOWN = 1, 2


def compiled(function: Function) -> Function:
    return cast(Function, numba.njit(function, error_model="numpy"))


@compiled
def draw(key: int, step: int) -> tuple[Any, Any]:
    """Two 32-bit words of SplitMix64. Numba's own generator would take most of a step's time."""
    z = np.uint64(key) + np.uint64(step) * np.uint64(0x9E3779B97F4A7C15)
    z = (z ^ z >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ z >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    z ^= z >> np.uint64(31)
    return np.int64(z >> np.uint64(32)), np.int64(z & np.uint64(0xFFFFFFFF))


@compiled
def below(limit: int, word: int) -> int:
    return limit * word >> 32


@compiled
def real(word: int) -> float:
    return word * 2.0**-32


@compiled
def coloring_identity(
    key: int, cap: int, offsets: Array, neighbors: Array, colors: int, x: Array, y: Array
) -> Ending:
    x, y = x.copy(), y.copy()
    steps, unsettled = 0, (x != y).sum()
    while unsettled > 0 and steps < cap:
        first, second = draw(key, steps)
        v, color = below(len(x), first), below(colors, second)
        free_in_x = free_in_y = True
        for i in range(offsets[v], offsets[v + 1]):
            free_in_x &= x[neighbors[i]] != color
            free_in_y &= y[neighbors[i]] != color
        unsettled -= x[v] != y[v]
        x[v] += free_in_x * (color - x[v])
        y[v] += free_in_y * (color - y[v])
        unsettled += x[v] != y[v]
        steps += 1
    return steps, unsettled == 0


@compiled
def disagreement_bits(key: int, cap: int, offsets: Array, neighbors: Array, colors: int) -> Ending:
    bits = np.ones(len(offsets) - 1, np.int8)
    steps, unsettled = 0, len(bits)
    while unsettled > 0 and steps < cap:
        first, second = draw(key, steps)
        v = below(len(bits), first)
        risky = 0
        for i in range(offsets[v], offsets[v + 1]):
            risky += bits[neighbors[i]] + bits[v]
        unsettled -= bits[v]
        bits[v] = below(colors, second) < risky
        unsettled += bits[v]
        steps += 1
    return steps, unsettled == 0


@compiled
def hard_core_bounding(
    key: int, cap: int, offsets: Array, neighbors: Array, insertion: float
) -> Ending:
    cells = np.full(len(offsets) - 1, UNKNOWN, np.int8)
    steps, unsettled = 0, len(cells)
    while unsettled > 0 and steps < cap:
        first, second = draw(key, steps)
        v = below(len(cells), first)
        inserts = int(real(second) < insertion)
        seen = 0
        for i in range(offsets[v], offsets[v + 1]):
            seen |= cells[neighbors[i]]
        unsettled -= cells[v] == UNKNOWN
        cells[v] = (inserts & ~seen & IN) << (seen >> 1)
        unsettled += cells[v] == UNKNOWN
        steps += 1
    return steps, unsettled == 0


@compiled
def ising_sandwich(
    key: int, cap: int, offsets: Array, neighbors: Array, plus_probability: Array
) -> Ending:
    y = np.ones(len(offsets) - 1, np.int8)
    x = np.full_like(y, -1)
    steps, unsettled = 0, len(x)
    while unsettled > 0 and steps < cap:
        first, second = draw(key, steps)
        v, u = below(len(x), first), real(second)
        sum_x = sum_y = len(plus_probability) // 2
        for i in range(offsets[v], offsets[v + 1]):
            sum_x += x[neighbors[i]]
            sum_y += y[neighbors[i]]
        unsettled -= x[v] != y[v]
        x[v] = 2 * (u < plus_probability[sum_x]) - 1
        y[v] = 2 * (u < plus_probability[sum_y]) - 1
        unsettled += x[v] != y[v]
        steps += 1
    return steps, unsettled == 0


@compiled
def transpositions_identity(
    key: int, cap: int, x: Array, y: Array, where_in_x: Array, where_in_y: Array
) -> Ending:
    x, y, where_in_x, where_in_y = x.copy(), y.copy(), where_in_x.copy(), where_in_y.copy()
    steps, unsettled = 0, (x != y).sum()
    while unsettled > 0 and steps < cap:
        first, second = draw(key, steps)
        card, i = below(len(x), first), below(len(x), second)
        j, k, a, b = where_in_x[card], where_in_y[card], x[i], y[i]
        # Only the card that was drawn, and the two that it displaces, can change their matches.
        unsettled -= (j != k) + (a != card) * (where_in_y[a] != i)
        unsettled -= (b != card) * (where_in_x[b] != i)
        x[j], where_in_x[a], y[k], where_in_y[b] = a, j, b, k
        x[i], where_in_x[card], y[i], where_in_y[card] = card, i, card, i
        unsettled += (where_in_x[a] != where_in_y[a]) + (a != b) * (where_in_x[b] != where_in_y[b])
        steps += 1
    return steps, unsettled == 0


@compiled
def marking(key: int, cap: int, n: int) -> Ending:
    steps = marked = 0
    while marked < n and steps < cap:
        marked += real(draw(key, steps)[0]) * n * n < (n - marked) * (marked + 1)
        steps += 1
    return steps, marked == n


@compiled
def run_pairs(
    loop: Callable[..., Ending], arguments: tuple[Any, ...], pairs: int, cap: int, seed: int
) -> tuple[Array, Array]:
    np.random.seed(seed)
    times, met = np.zeros(pairs, np.int64), np.zeros(pairs, np.bool_)
    for pair in range(pairs):
        times[pair], met[pair] = loop(np.random.randint(2**62), cap, *arguments)
    return times, met


def runner(loop: Callable[..., Ending], *arguments: Any) -> Runner:
    def run(pairs: int, cap: int, seed: int) -> tuple[Array, Array, float]:
        start = time.perf_counter()
        times, met = run_pairs(loop, arguments, pairs, cap, seed)
        return times, met, time.perf_counter() - start

    run(1, 1, 0)
    return run


def load(instance: Instance) -> Runner | None:
    # Unsigned indices spare Numba the test for negative ones.
    graph = instance.offsets.view(np.uint32), instance.neighbors.view(np.uint32)
    x, y = instance.x, instance.y
    match instance.method:
        case "coloring/identity":
            x, y = x.astype(instance.color_type), y.astype(instance.color_type)
            return runner(coloring_identity, *graph, instance.colors, x, y)
        case "coloring/disagreement-bits":
            return runner(disagreement_bits, *graph, instance.colors)
        case "independent-set/bounding":
            return runner(hard_core_bounding, *graph, instance.insertion_probability)
        case "ising/bounding" | "ising/identity":
            return runner(ising_sandwich, *graph, instance.plus_probabilities)
        case "transpositions/identity":
            decks = (deck.astype(np.uint32) for deck in (x, y, x.argsort(), y.argsort()))
            return runner(transpositions_identity, *decks)
        case "transpositions/marking":
            return runner(marking, int(instance.options["-n"]))
    return None


if __name__ == "__main__":
    serve(load)
