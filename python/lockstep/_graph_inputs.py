"""Every kind of graph that a caller may give, in one form."""

from collections.abc import Hashable
from typing import Any, NamedTuple

import numpy as np

from lockstep import _core
from lockstep._arrays import Array, as_array, keepsake, to_numpy
from lockstep._graph_edges import Edges, from_edges, from_networkx, is_networkx
from lockstep._graph_names import Names, Node
from lockstep._graph_weights import distance_type, read_weights, unmask, widen
from lockstep._sparse_entries import HOST, Entries, from_arrays, is_sparse, unpack

WEIGHT = "weight"
"""NetworkX's usual attribute."""

_NUMPY = np.empty(0)


class Graph(NamedTuple):
    """extension/graph_arrays.c reads the fields by position."""

    edges: Any
    """Entries in host memory, or a dense matrix where it lies."""
    names: Names
    undirected: bool
    reversed: bool
    like: Array
    """Results are of its kind, and on its device, which is `place`."""
    place: int
    dtype: str
    """Of distances."""

    @property
    def is_dense(self) -> bool:
        return not isinstance(self.edges, Entries)

    def on_host(self) -> "Graph":
        return self._replace(edges=to_numpy(self.edges)) if self.is_dense else self

    def copy(self) -> "Graph":
        """One in host memory, which shares none with the caller."""
        if self.is_dense:
            edges: Any = np.array(to_numpy(self.edges), order="C")
        else:
            edges = Entries(
                *self.edges[:2], *(a if a is None else a.copy() for a in self.edges[2:])
            )
        return self._replace(edges=edges, like=keepsake(self.like))


def _place_of(array: Array) -> int:
    return HOST if isinstance(array, np.ndarray) else _core.inspect(array, "graph")[2]


def _check_square(shape: tuple[int, ...]) -> int:
    if len(shape) != 2 or shape[0] != shape[1]:
        raise ValueError(
            f"graph has shape {tuple(shape)}, but must be square; give a list of edges as edges="
        )
    return shape[0]


def _from_dense(given: Any, weighted: bool) -> Graph:
    try:
        matrix = as_array(given)
    except ValueError:  # rows of different lengths
        raise ValueError("graph must be square; give a list of edges as edges=") from None
    if isinstance(matrix, np.ndarray) and matrix.dtype.kind not in "biufc":
        raise ValueError(
            "graph must be a square array of numbers, a sparse matrix or a NetworkX graph, "
            f"not {type(given).__name__} of {matrix.dtype}; give a list of edges as edges="
        )
    _, shape, place = _core.inspect(matrix, "graph")
    names, dtype = Names(_check_square(shape)), distance_type(matrix)
    masked = isinstance(given, np.ma.MaskedArray) and given.mask.any()
    matrix = unmask(given, weighted) if masked else widen(matrix, "graph", weighted)
    return Graph(matrix, names, False, False, matrix, place, dtype)


def _from_entries(given: Entries, names: Names, like: Array, weighted: bool) -> Graph:
    entries = from_arrays(*given._replace(values=None)).entries.on_host()
    if weighted and given.values is not None:
        entries = entries._replace(values=read_weights(given.values, entries.stored))
    return Graph(entries, names, False, False, like, _place_of(like), distance_type(given.values))


def _from_list(edges: Edges, like: Array, weighted: bool) -> Graph:
    names, ends, weights = edges
    entries = Entries("coo", (names.count, names.count), ends[:, 0], ends[:, 1], weights)
    return _from_entries(entries, names, like, weighted)


def read_graph(
    graph: Any, edges: Any, weights: Any = None, weight: Hashable = WEIGHT, weighted: bool = False
) -> Graph:
    """It may borrow the caller's memory. Unless it is `weighted`, weights may be anything."""
    if (graph is None) == (edges is None):
        raise ValueError("give a graph or edges=, but not both")
    if weights is not None and edges is None:
        raise ValueError("weights= belongs to edges=")
    if is_networkx(graph):
        found = _from_list(from_networkx(graph, weight if weighted else None), _NUMPY, weighted)
        return found._replace(undirected=not graph.is_directed())
    if not (isinstance(weight, str) and weight == WEIGHT):
        raise ValueError("weight= is for a NetworkX graph; see weights= and unweighted=")
    if edges is not None:
        like = edges if hasattr(edges, "__dlpack__") else _NUMPY
        return _from_list(from_edges(edges, weights), like, weighted)
    if not is_sparse(graph):
        return _from_dense(graph, weighted)
    names, entries = Names(_check_square(graph.shape)), unpack(graph)
    return _from_entries(entries, names, entries.row_indices, weighted)


def nodes(graph: Any = None, *, edges: Any = None) -> list[Node]:
    """The names of a graph's nodes, in the order of a result's rows and columns.

    Those of a matrix are 0 to n - 1. Others are ordered by number if all are integers, or strings
    of them, and else by first appearance, which for a NetworkX graph is its own order.
    """
    return read_graph(graph, edges).names.to_list()
