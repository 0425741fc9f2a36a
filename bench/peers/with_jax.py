"""The JAX peer: one pair's step under vmap, scan and jit, on the CPU or a GPU.

A batch runs until its last pair has met, and the pairs asked for are rounded up to whole batches.
Compiling, and filling a batch with its starts, are not timed.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from serving import Array, Instance, Runner, serve

IN, UNKNOWN = 1, 2
STEPS_PER_SCAN = 32
# A CPU does best with a batch that stays in its cache; a GPU wants all the pairs at once.
CPU_BATCH_BYTES = 2**19
CPU_BATCH_RANGE = 32, 256


@dataclass(frozen=True)
class Method:
    """`change` maps the tables, the cells and two random words to indices and their new values."""

    change: Callable[[Any, Array, Array, Array], tuple[Array, Array]]
    tables: Any
    start: Array  # a row for each cell
    is_unsettled: Callable[[Array], Array]
    unsettled: int


def below(limit: int, word: Array) -> Array:
    return (word % np.uint32(limit)).astype(jnp.int32)


def real(word: Array) -> Array:
    return word.astype(jnp.float32) * 2.0**-32


def differs(cells: Array) -> Array:
    return cells[..., 0] != cells[..., 1]


def single_site(
    instance: Instance,
    update: Callable[[Array, Array, Array, Array], Array],
    start: Array,
    neutral: int,
    is_unsettled: Callable[[Array], Array],
) -> Method:
    """`update` maps a cell, its neighbors' cells, its degree and a word to the new cell.

    Shapes are fixed, so neighbor lists are padded with an extra vertex whose cell is `neutral`.
    """
    degrees = instance.degrees
    n = len(degrees)
    padded = np.full((n, degrees.max()), n, np.int32)
    padded[np.arange(degrees.max()) < degrees[:, None]] = instance.neighbors

    def change(table: Array, cells: Array, first: Array, second: Array) -> tuple[Array, Array]:
        v = below(n, first)
        neighbors = table[v]
        return v, update(cells[v], cells[neighbors], (neighbors < n).sum(), second)

    cells = np.concatenate([start, np.full_like(start[:1], neutral)])
    return Method(change, padded, cells, is_unsettled, int(is_unsettled(start).sum()))


def coloring_identity(instance: Instance) -> Method:
    def update(cell: Array, around: Array, _degree: Array, word: Array) -> Array:
        color = below(instance.colors, word).astype(cell.dtype)
        return jnp.where((around != color).all(axis=0), color, cell)

    start = np.stack([instance.x, instance.y], axis=1).astype(instance.color_type)
    return single_site(instance, update, start, instance.colors, differs)


def disagreement_bits(instance: Instance) -> Method:
    def update(bit: Array, around: Array, degree: Array, word: Array) -> Array:
        return below(instance.colors, word) < around.sum() + degree * bit

    start = np.ones_like(instance.degrees, np.int8)
    return single_site(instance, update, start, 0, lambda bit: bit == 1)


def hard_core_bounding(instance: Instance) -> Method:
    def update(_cell: Array, around: Array, _degree: Array, word: Array) -> Array:
        inserts = (real(word) < instance.insertion_probability) & (around != IN).all()
        return inserts * jnp.where((around == UNKNOWN).any(), UNKNOWN, IN)

    start = np.full_like(instance.degrees, UNKNOWN, np.int8)
    return single_site(instance, update, start, 0, lambda cell: cell == UNKNOWN)


def ising_sandwich(instance: Instance) -> Method:
    table = jnp.asarray(instance.plus_probabilities)

    def update(_cell: Array, around: Array, _degree: Array, word: Array) -> Array:
        return jnp.where(real(word) < table[around.sum(axis=0) + len(table) // 2], 1, -1)

    start = np.tile(np.array([-1, 1], np.int8), (len(instance.degrees), 1))
    return single_site(instance, update, start, 0, differs)


def transpositions_identity(instance: Instance) -> Method:
    """The cells are the n cards by position, and then the n positions by card."""
    n = len(instance.x)

    def change(_tables: None, cells: Array, first: Array, second: Array) -> tuple[Array, Array]:
        card, position = jnp.full(2, below(n, first)), jnp.full(2, below(n, second))
        origin, displaced = cells[n + card[0]], cells[position[0]]
        sources = jnp.stack([origin, position, n + displaced, n + card])
        values = jnp.stack([displaced, card, origin, position])
        # Each row that either deck touches, with both decks' new values.
        rows = sources.ravel()
        changed = cells[rows]
        for source, value in zip(sources, values, strict=True):
            changed = jnp.where(rows[:, None] == source, value, changed)
        return rows, changed

    decks = np.stack([instance.x, instance.y], axis=1)
    start = np.concatenate([decks, decks.argsort(axis=0)]).astype(np.int32)
    return Method(change, None, start, differs, int(differs(start).sum()))


def marking(instance: Instance) -> Method:
    n = int(instance.options["-n"])

    def change(_tables: None, cells: Array, word: Array, _unused: Array) -> tuple[Array, Array]:
        marked = cells[0]
        return jnp.int32(0), marked + (real(word) < (1 - marked / n) * (marked + 1) / n)

    return Method(change, None, np.zeros(1, np.int32), lambda marked: marked < n, 1)


def step(method: Method, tables: Any, pair: Any, words: Array, cap: Array) -> Any:
    """The writes wait for the next step: XLA copies an array that is read beside its update."""
    cells, rows, values, unsettled, steps = pair
    cells = cells.at[rows].set(values)
    rows, values = method.change(tables, cells, words[0], words[1])
    values = values.astype(cells.dtype)
    gain = method.is_unsettled(values).astype(jnp.int32) - method.is_unsettled(cells[rows])
    if rows.ndim == 1:  # a row may be listed twice
        gain = (gain * ~jnp.tril(rows[:, None] == rows, -1).any(axis=1)).sum()
    running = (unsettled > 0) & (steps < cap)
    return cells, rows, values, unsettled + gain * running, steps + running


def run_batch(method: Method, tables: Any, pairs: Any, key: Array, cap: Array) -> Any:
    def step_all(pairs: Any, words: Array) -> tuple[Any, None]:
        return jax.vmap(lambda pair, own: step(method, tables, pair, own, cap))(pairs, words), None

    def scan(carry: Any) -> Any:
        pairs, key = carry
        key, subkey = jax.random.split(key)
        words = jax.random.bits(subkey, (STEPS_PER_SCAN, len(pairs[0]), 2), jnp.uint32)
        return jax.lax.scan(step_all, pairs, words)[0], key

    def any_running(carry: Any) -> Array:
        *_, unsettled, steps = carry[0]
        return ((unsettled > 0) & (steps < cap)).any()

    return jax.lax.while_loop(any_running, scan, (pairs, key))[0]


def repeat(pair: Any, size: int) -> Any:
    return tuple(jnp.broadcast_to(part, (size, *part.shape)) for part in pair)


def runner(method: Method) -> Runner:
    tables = jax.device_put(method.tables)
    word = np.uint32(0)
    written, _ = jax.eval_shape(method.change, tables, method.start, word, word)
    rows = np.zeros(written.shape, np.int32)
    pair = method.start, rows, method.start[rows], np.int32(method.unsettled), np.int32(0)
    starts = partial(jax.jit(repeat, static_argnums=1), jax.device_put(pair))

    @cache
    def compiled(size: int) -> Any:
        jitted = jax.jit(partial(run_batch, method), donate_argnums=1)
        return jitted.lower(tables, starts(size), jax.random.key(0), np.int32(0)).compile()

    def run(pairs: int, cap: int, seed: int) -> tuple[Array, Array, float]:
        size = pairs
        if jax.default_backend() == "cpu":
            size = int(np.clip(CPU_BATCH_BYTES // method.start.nbytes, *CPU_BATCH_RANGE))
        program, limit = compiled(size), np.int32(min(cap, 2**31 - 1))
        times, met, seconds = [], [], 0.0
        for first in range(0, pairs, size):
            key = jax.random.fold_in(jax.random.key(seed), first)
            batch = jax.block_until_ready(starts(size))
            start = time.perf_counter()
            *_, unsettled, steps = jax.block_until_ready(program(tables, batch, key, limit))
            seconds += time.perf_counter() - start
            times.append(np.asarray(steps))
            met.append(np.asarray(unsettled) == 0)
        return np.concatenate(times), np.concatenate(met), seconds

    return run


METHODS = {
    "coloring/identity": coloring_identity,
    "coloring/disagreement-bits": disagreement_bits,
    "independent-set/bounding": hard_core_bounding,
    "ising/bounding": ising_sandwich,
    "ising/identity": ising_sandwich,
    "transpositions/identity": transpositions_identity,
    "transpositions/marking": marking,
}


def load(instance: Instance) -> Runner | None:
    return runner(METHODS[instance.method](instance)) if instance.method in METHODS else None


if __name__ == "__main__":
    serve(load)
