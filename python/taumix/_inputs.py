"""Python's values as the library takes them. Other packages' types are known by their methods."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

import numpy as np

from . import _core

_FIELD_NAMES = {"b", "bias", "field", "h", "threshold", "weight"}
_COUPLING_NAMES = {"coupling", "j", "sign"}
_DROPS_DIRECTIONS = "drops the directions, which makes a walk another chain"


def is_text(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def to_text(value: Any) -> str:
    """As it would be typed on the command line."""
    if is_text(value):
        return str(os.fspath(value))
    if isinstance(value, Iterable):
        return ",".join(map(to_text, value))
    return str(int(value) if isinstance(value, bool | np.bool_) else value)


def to_options(keywords: Mapping[str, Any]) -> dict[str, str]:
    options = {}
    for keyword, value in keywords.items():
        is_flag = isinstance(value, bool | np.bool_)
        if value is not None and not (is_flag and not value):
            options[keyword.rstrip("_").replace("_", "-")] = "" if is_flag else to_text(value)
    return options


def to_sweeps(over: str | Iterable[str] | Mapping[str, Any]) -> list[str]:
    if isinstance(over, Mapping):
        return [f"{name}={to_text(values)}" for name, values in over.items()]
    return [over] if isinstance(over, str) else list(over)


def _require_clear(names: list[Any]) -> None:
    spellings: dict[str, Any] = {}
    for name in names:
        if not isinstance(name, str) and str(name) in {"None", "nan", "<NA>", "NaT"}:
            raise ValueError(f"an edge has the missing value {name} for a vertex")
        if (other := spellings.setdefault(str(name), name)) is not name:
            raise ValueError(f"{other!r} and {name!r} may be one vertex; give them one type")


def _require_real(table: Any, what: str) -> None:
    if table.dtype.kind == "c" or np.ma.is_masked(table):
        raise ValueError(f"{what} has complex or masked entries")


def _graph_of(
    nodes: Iterable[Any],
    edges: list[tuple[Any, Any, float]],
    has_unnamed_numbers: bool = False,
    has_vertex_values: bool = False,
) -> _core.Graph:
    """Numbered as in an edge list: whole numbers ascending, and other names in their own order."""
    names = list(nodes)
    _require_clear(names)
    if all(isinstance(name, Integral) for name in names):
        names.sort()
    number = {name: i for i, name in enumerate(names)}
    return _core.make_graph(
        len(names),
        np.fromiter((number[edge[0]] for edge in edges), np.uint32, len(edges)),
        np.fromiter((number[edge[1]] for edge in edges), np.uint32, len(edges)),
        np.fromiter((edge[2] for edge in edges), np.float64, len(edges)),
        [] if names == list(range(len(names))) else [str(name) for name in names],
        has_unnamed_numbers,
        has_vertex_values,
    )


def _sparse_graph(matrix: Any) -> _core.Graph:
    if matrix.shape[0] != matrix.shape[-1] or matrix.ndim != 2:
        raise ValueError(f"a graph's sparse matrix must be square, not of shape {matrix.shape}")
    _require_real(matrix, "the graph's matrix")
    rows = matrix.tocsr(copy=True)
    rows.sum_duplicates()
    rows.eliminate_zeros()
    entries = rows.tocoo()
    present = rows.astype(bool)
    is_triangular = np.all(entries.row <= entries.col) or np.all(entries.row >= entries.col)
    if not is_triangular and (present != present.T).nnz > 0:
        raise ValueError(
            f"the graph's matrix is directed; matrix.maximum(matrix.T) {_DROPS_DIRECTIONS}. For "
            "the directed walk, give it to the chain 'matrix' with normalize=True"
        )
    is_symmetric = (rows != rows.T).nnz == 0
    kept = entries.row <= entries.col if is_symmetric else slice(None)
    ends = entries.row[kept].astype(np.uint32), entries.col[kept].astype(np.uint32)
    weights = entries.data[kept].astype(np.float64)
    has_diagonal = rows.dtype != bool and bool(rows.diagonal().any())
    return _core.make_graph(matrix.shape[0], *ends, weights, [], False, has_diagonal)


def _numbers_in(attributes: Mapping[Any, Any]) -> set[str]:
    return {
        str(name).lower()
        for name, value in attributes.items()
        if isinstance(value, Real) and not isinstance(value, bool)
    }


def _networkx_graph(graph: Any) -> _core.Graph:
    if graph.is_directed():
        raise ValueError(
            f"the graph is directed; graph.to_undirected() {_DROPS_DIRECTIONS}. For the directed "
            "walk, give networkx.adjacency_matrix(graph) to the chain 'matrix' with normalize=True"
        )
    edges = list(graph.edges(data="weight", default=1))
    if graph.is_multigraph():  # parallel edges act as one of their total weight
        totals: Counter[frozenset[Any]] = Counter()
        for u, v, weight in edges:
            totals[frozenset((u, v))] += weight
        edges = [(u, v, totals[frozenset((u, v))]) for u, v, _ in edges]

    with_data = [edge for edge in graph.edges(data=True) if edge[2]]
    has_unnamed_numbers = any(
        _numbers_in(data) & _COUPLING_NAMES if "weight" in data else _numbers_in(data)
        for *_, data in with_data
    )
    has_vertex_values = any(u == v and _numbers_in(data) for u, v, data in with_data) or any(
        _numbers_in(data) & _FIELD_NAMES for _, data in graph.nodes(data=True) if data
    )
    return _graph_of(graph.nodes, edges, has_unnamed_numbers, has_vertex_values)


def _edge_array(graph: Any) -> Any:
    if hasattr(graph, "__array__"):
        return np.asanyarray(graph)
    rows = list(graph)
    edges = np.asarray(rows)
    # NumPy would turn 1 into "1" beside a name, and round a long integer beside a float.
    is_faithful = edges.dtype.kind in "iu" or (edges.dtype.kind == "f" and np.all(edges < 2**53))
    return edges if is_faithful else np.asarray(rows, dtype=object)


def to_graph(graph: Any) -> _core.Graph:
    if hasattr(graph, "tocoo"):
        return _sparse_graph(graph)
    if hasattr(graph, "is_directed"):
        return _networkx_graph(graph)

    edges = _edge_array(graph)
    _require_real(edges, "the array of edges")
    if edges.ndim != 2 or edges.shape[1] != 2 or edges.size == 0:
        raise ValueError(
            f"an array of edges must have two columns, not the shape {edges.shape}; "
            "give an adjacency matrix as scipy.sparse.csr_array(matrix), and undirected edges "
            "with weights as networkx.from_pandas_edgelist(table, edge_attr='weight')"
        )
    if edges.dtype.kind not in "iuf":
        return _graph_of(dict.fromkeys(edges.flat), [(u, v, 1) for u, v in edges])
    if len(edges) == 2 and edges[0, 0] == edges[1, 1] == 0 and 1 != edges[0, 1] == edges[1, 0]:
        raise ValueError("this may be an adjacency matrix; give it as scipy.sparse.csr_array(...)")
    if not np.all(np.isfinite(edges) & (edges == np.floor(edges))):
        raise ValueError("the vertices in an array of edges must be whole numbers or names")
    names, numbers = np.unique(np.asarray(edges), return_inverse=True)
    ends = numbers.reshape(-1, 2).astype(np.uint32)
    is_counted = names[0] == 0 and names[-1] == len(names) - 1
    labels = [] if is_counted else [str(int(name)) for name in names]
    weights = np.ones(len(ends))
    return _core.make_graph(len(names), ends[:, 0], ends[:, 1], weights, labels, False, False)


def to_matrix(matrix: Any) -> _core.Matrix:
    is_sparse = hasattr(matrix, "tocoo")
    table: Any = matrix.tocoo() if is_sparse else np.asarray(matrix)
    if table.ndim != 2 or table.dtype.kind == "c" or np.ma.is_masked(matrix):
        raise ValueError(
            f"a matrix must be a table of real numbers, not {table.shape} {table.dtype}"
        )
    if is_sparse:
        rows, columns, values = table.row, table.col, table.data
    else:
        table = table.astype(np.float64)
        rows, columns = np.nonzero(table)
        values = table[rows, columns]
    axes = matrix.axes if hasattr(matrix, "axes") else ((), ())
    return _core.make_matrix(
        table.shape,
        rows.astype(np.uint32),
        columns.astype(np.uint32),
        values.astype(np.float64),
        [str(label) for label in axes[0]],
        [str(label) for label in axes[1]],
    )
