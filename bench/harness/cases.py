"""What is measured: every chain and method, its instances, and its targets."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from harness.inputs import IRREGULAR_GRAPHS, MATRICES

MAIN_METHODS = [
    "coloring/identity",
    "coloring/disagreement-bits",
    "independent-set/bounding",
    "ising/bounding",
]
MATRIX_METHODS = ["grand", "grand-shared", "optimal", "doeblin", "independent", "shared"]
OTHER_GRAPH_METHODS = [
    "coloring/color-sets",
    "coloring/jerrum",
    "coloring/identity/heat-bath",
    "coloring/disagreement-bits/heat-bath",
    "coloring/color-sets/heat-bath",
    "coloring/jerrum/heat-bath",
    "independent-set/identity",
    "independent-set-edge/bounding",
    "independent-set-edge/identity",
    "independent-set-fixed/birth-death",
    "independent-set-fixed/swapped",
    "independent-set-fixed/matched",
    "ising/identity",
    *(f"graph-walk/{method}" for method in MATRIX_METHODS),
]
SIZES = {
    "move-to-top/identity": (52, 4096, 65536),
    "transpositions/marking": (52, 4096, 65536),
    "transpositions/identity": (52, 1024, 65536),
    "adjacent-transpositions/identity": (16, 64, 4096),
    "riffle/identity": (52, 4096, 65536),
    "hypercube/identity": (100, 4096, 65536),
    "cycle/opposite": (52, 1024, 65536),
}
TORI = ["torus:16x16", "torus:64x64", "torus:256x256"]
RANDOM_REGULAR = ["regular:256,4", "regular:4096,4", "regular:65536,4"]
MILLION = ["torus:1000x1000", "torus:100x100x100", "regular:1000000,4"]

EXECUTORS = "thread", "block"
FASTEST_PEER = "fastest peer"
RATE = "steps/s"


@dataclass(frozen=True)
class Target:
    """A ratio to a rival or to the `FASTEST_PEER`, or else a `RATE`."""

    against: str
    least: float = 0
    aim: float = 0


@dataclass(frozen=True)
class GraphFacts:
    vertices: int
    mean_degree: float
    max_degree: int


@dataclass(frozen=True)
class Case:
    method: str  # chain/method, and perhaps /dynamics
    subject: str  # a graph, a matrix, or n=…
    targets: tuple[Target, ...] = ()
    pairs: int | None = None  # by default, as many as fill the time
    cap: int | None = None  # by default, as high as the time allows
    without: tuple[str, ...] = ()  # rivals that would take long and decide no target

    @property
    def name(self) -> str:
        return f"{self.method} {self.subject}"

    @property
    def chain(self) -> str:
        return self.method.partition("/")[0]

    @property
    def has_graph(self) -> bool:
        return self.chain != "matrix" and not self.subject.startswith("n=")

    @property
    def least_cap(self) -> int:
        """Enough that filling a large state is not what is timed, unless one step visits it all."""
        return 16 if self.chain == "riffle" or "/grand" in self.method else 2_000_000

    def arguments(self, graph: GraphFacts | None) -> list[str] | None:
        """Those of `taumix run`; None if the method does not apply to the graph."""
        chain, method, *dynamics = self.method.split("/")
        words = [chain, "--method", method, *(["--dynamics", *dynamics] if dynamics else [])]
        if chain == "matrix":
            return [*words, "--matrix", self.subject, "--normalize"]
        if graph is None:
            return [*words, "-n", self.subject.removeprefix("n=")]
        options = graph_options(chain, method, graph)
        return None if options is None else [*words, "--graph", self.subject, *options]


def graph_options(chain: str, method: str, graph: GraphFacts) -> list[str] | None:
    """Parameters at which the pairs meet. At degree 4 they are q = 17, λ = 1 and β = 0.3."""
    degree = graph.max_degree
    match chain:
        case "coloring" if method == "color-sets":
            return ["--colors", str(min(2 * degree + 1, 64))] if degree < 64 else None
        case "coloring":
            return ["--colors", str(4 * degree + 1)]
        case "independent-set":
            return ["--fugacity", f"{1 if graph.mean_degree <= 4 else 2 / graph.mean_degree:.3g}"]
        case "independent-set-fixed":
            return ["--size", str(max(2, graph.vertices // (4 * (degree + 1))))]
        case "ising":
            branching = max(graph.mean_degree, math.sqrt(degree))
            return ["--beta", f"{0.3 if degree <= 4 else 0.8 / branching:.3g}", "--simplify"]
        case "graph-walk":
            return ["--lazy", "--simplify"]
    return []


def cpu_cases(own_graphs: Sequence[str]) -> Iterator[Case]:
    irregular = [*IRREGULAR_GRAPHS, *own_graphs]
    strict = Target("mt19937", 5, 10), Target(FASTEST_PEER, 3, 5)
    for method in MAIN_METHODS:
        yield from (Case(method, graph, strict) for graph in TORI + RANDOM_REGULAR)
        yield from (
            Case(method, graph, (Target("mt19937", 3, 8),)) for graph in MILLION + irregular
        )

    plain = (Target("mt19937", 2, 5),)
    for method in OTHER_GRAPH_METHODS:
        graphs = [TORI[0], RANDOM_REGULAR[1], TORI[2], *irregular]
        yield from (Case(method, graph, plain) for graph in graphs)
    for method, sizes in SIZES.items():
        yield from (Case(method, f"n={n}", plain) for n in sizes)
    for method in MATRIX_METHODS:
        yield from (Case(f"matrix/{method}", matrix, plain) for matrix in MATRICES)


def gpu_cases(own_graphs: Sequence[str]) -> Iterator[Case]:
    """The targets are for an H100."""
    many_pairs = Target(RATE, 2e11, 4e11), Target("cuda", 3), Target("jax", 10)
    few_pairs = Target(RATE, 1e11, 3e11)
    alone = ("jax", "cuda", *EXECUTORS)
    for method in MAIN_METHODS:
        yield Case(method, TORI[0], many_pairs, 1_000_000, cap=10**6, without=("block",))
        against_threads = few_pairs, Target("thread", 10)
        yield Case(method, TORI[2], against_threads, 1000, cap=10**7, without=("jax", "cuda"))
        for graph in (TORI[1], "torus:400x400"):
            yield Case(method, graph, (few_pairs,), 1000, cap=10**8, without=alone)
        yield Case(method, MILLION[0], (Target(RATE, 2e10, 1e11),), 264, cap=10**7, without=alone)
        yield from (Case(method, graph, (), 10_000, cap=10**6) for graph in own_graphs)
    others = [(method, TORI[0]) for method in OTHER_GRAPH_METHODS]
    others += [(method, f"n={sizes[0]}") for method, sizes in SIZES.items()]
    for method, subject in others:
        yield Case(method, subject, (), 100_000, cap=20_000, without=EXECUTORS)


def check_cases() -> Iterator[Case]:
    """Small, so that thousands of pairs are quick, and both regular and not."""
    for method in MAIN_METHODS + OTHER_GRAPH_METHODS:
        # Sets of a fixed size need room for enough members to tell their couplings apart.
        graphs = (TORI[0], "tree:3,5") if "fixed" in method else ("torus:6x6", "tree:3,3")
        yield from (Case(method, graph) for graph in graphs)
    yield from (Case(method, "n=9") for method in SIZES)
    yield from (Case(f"matrix/{method}", next(iter(MATRICES))) for method in MATRIX_METHODS)


THREAD_CASES = [Case(method, graph) for method in MAIN_METHODS for graph in (TORI[0], TORI[2])]

TINY_JOBS = ["hypercube -n 16", "riffle -n 52", "coloring --graph path:4 --colors 5"]
TINY_JOB_MILLISECONDS = 50, 10  # the target and the aim

# Each lasts a second or more on one core.
DEFAULT_RUNS = [
    "coloring --graph torus:16x16 --colors 9",
    "coloring --graph dense-450 --colors 100",
    "independent-set --graph regular:1024,4",
    "ising --graph torus:32x32 --beta 0.3",
    "independent-set-fixed --graph torus:1000x1000 --size 4000",
    "transpositions -n 4096",
    "graph-walk --graph torus:16x16 --lazy",
]
MOST_OVERHEAD = 0.1
