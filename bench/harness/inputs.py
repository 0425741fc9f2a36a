"""The files that the benchmark generates. Only `random()` is the same in every Python."""

import itertools
import math
from collections.abc import Callable
from pathlib import Path
from random import Random

Edges = set[tuple[int, int]]


def below(limit: int, random: Random) -> int:
    return int(random.random() * limit)


def dense_random(random: Random) -> Edges:
    """Like a coloring benchmark: 450 vertices of mean degree 25."""
    n = 450
    return {edge for edge in itertools.combinations(range(n), 2) if random.random() < 25 / (n - 1)}


def power_grid(random: Random) -> Edges:
    """4,941 vertices in a plane, with short edges, mean degree 2.7 and maximum degree 19."""
    n, edge_count, max_degree, side, reach = 4941, 6594, 19, 71, 2
    # A few vertices attract many edges, as substations do.
    pull = [(1 - random.random()) ** -0.9 for _ in range(n)]
    degrees = [0] * n
    edges: Edges = set()

    def join(v: int, limit: int) -> None:
        row, column = divmod(v, side)
        columns = range(max(column - reach, 0), min(column + reach + 1, side))
        near = [r * side + c for r in range(row - reach, row + reach + 1) for c in columns]
        free = [w for w in near if 0 <= w < limit and w != v and degrees[w] < max_degree]
        w = max(free, key=lambda w: random.random() ** (1 / pull[w]))
        if (min(v, w), max(v, w)) not in edges and degrees[v] < max_degree:
            edges.add((min(v, w), max(v, w)))
            degrees[v] += 1
            degrees[w] += 1

    for v in range(1, n):
        join(v, limit=v)
    while len(edges) < edge_count:
        join(below(n, random), limit=n)
    return edges


def power_law(random: Random) -> Edges:
    """Like a map of the Internet: 6,474 vertices of mean degree 3.9, and a hub of about 1,400."""
    n, edge_count = 6474, 12572
    edges: Edges = set()

    def join(v: int) -> None:
        """To an earlier vertex, whose chance falls as a power of its number."""
        exponent, shift = 0.1, 0.23
        low, high = shift**exponent, (v + shift) ** exponent
        edges.add((math.floor((low + (high - low) * random.random()) ** (1 / exponent) - shift), v))

    for v in range(1, n):
        join(v)
    while len(edges) < edge_count:
        join(1 + below(n - 1, random))
    return edges


IRREGULAR_GRAPHS: dict[str, Callable[[Random], Edges]] = {
    "dense-450": dense_random,
    "grid-like-4941": power_grid,
    "power-law-6474": power_law,
}
MATRICES = {f"matrix-{states}": states for states in (16, 256, 2048)}


def matrix_row(state: int, states: int, random: Random) -> str:
    """Eight random moves, a wait, and a rare move to state 0, so that all rows overlap."""
    weights = [0] * states
    for target in [state, *(below(states, random) for _ in range(8))]:
        weights[target] += 10 + below(90, random)
    weights[0] += 1
    return " ".join(map(str, weights))


def generate(name: str, folder: Path) -> None:
    """Writes the input of that name, if it is one of ours and is not there yet."""
    path, random = folder / name, Random(1)
    if path.exists():
        return
    if name in IRREGULAR_GRAPHS:
        path.write_text("".join(f"{u} {v}\n" for u, v in sorted(IRREGULAR_GRAPHS[name](random))))
    elif states := MATRICES.get(name):
        path.write_text("".join(matrix_row(x, states, random) + "\n" for x in range(states)))
