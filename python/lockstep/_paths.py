"""Shortest paths between all pairs of nodes, or from some."""

from collections.abc import Hashable, Iterator
from typing import Any, Literal, Unpack

import numpy as np

from lockstep import _core
from lockstep._arrays import Array, empty
from lockstep._devices import DeviceOptions
from lockstep._graph_inputs import WEIGHT, Graph, read_graph
from lockstep._graph_names import Node
from lockstep._graph_plans import GraphPlan, ask_once
from lockstep._graph_questions import Question, Results, check_room
from lockstep._plans import check_count

_BAND_DISTANCES = 1 << 23  # 64 MiB, and rows enough for the threads of most graphs


class PathsOptions(DeviceOptions, total=False):
    """The keywords of `shortest_paths` and `Paths`."""

    method: Literal["auto", "blocked", "search"] | None
    type: Literal["auto", "i16", "i32", "f32", "f64"] | None
    zeros: Literal["edge", "absent"] | None
    undirected: bool | None
    unweighted: bool | None


def _read(graph: Any, edges: Any, weights: Any, weight: Hashable, options: PathsOptions) -> Graph:
    given = read_graph(graph, edges, weights, weight, options.get("unweighted") not in (True, "on"))
    if options.get("zeros") == "absent" and not given.is_dense:
        raise ValueError("zeros is for a dense array: leave out edges of weight 0 that are none")
    return given._replace(dtype="float64") if options.get("type") == "f64" else given


def shortest_paths(
    graph: Any = None,
    *,
    edges: Any = None,
    weights: Any = None,
    weight: Hashable = WEIGHT,
    source: Node = None,
    target: Node = None,
    predecessors: bool = False,
    out: Array = None,
    check: bool = False,
    **options: Unpack[PathsOptions],
) -> Any:
    """The distances between nodes, as a matrix. For paths by name and large graphs, see `Paths`.

    Of parallel edges the lightest counts. Weights may be 0 or negative. Integers add up exactly.

    Args:
        graph: A square array, in which infinity and a masked entry mean no edge; a sparse matrix,
            whose stored zeros are edges; or a NetworkX graph. Entry (u, v) leads from u to v.
        edges: Instead of `graph`, an (m, 2) or (m, 3) array or a list of tuples: the names of each
            edge's ends, and its weight, which by default is 1.
        weights: The weights of (m, 2) edges.
        weight: The attribute that holds a NetworkX graph's weights. An edge without it weighs 1.
        source: A node's name, for its row alone, or a list of names for their rows.
        target: The same for columns. With `source`, it gives where the two meet.
        predecessors: Also return an int32 array: the number of the node before each on a shortest
            path, or -1 if there is none, and for the source itself.
        out: A contiguous array for the distances.
        check: Compare with the slow, serial reference, walk the paths, and raise RuntimeError if
            any is wrong. With over 1,024 nodes it compares 64 rows.
        method: "auto", "blocked" for tiled Floyd-Warshall, or "search" from each source.
        type: What distances are added up in: "i16", "i32", "f32", "f64", or "auto", which loses
            nothing of the weights.
        zeros: "edge" or "absent". A dense array with zeros off its diagonal needs it.
        undirected: Each edge also leads back.
        unweighted: Each edge weighs 1.
        **options: Also `device`, `variant` and `threads`, as for `closure`.

    Returns:
        A float64 (n, n) array in the order of `nodes`, of the graph's kind and on its device, with
        infinity where there is no path. float32 weights give float32, unless `type` is "f64". One
        name as `source` or `target` leaves that axis out, and one of each gives a float.

    Raises:
        ValueError: The graph, a name or an option is not valid, or there is a negative cycle.
        MemoryError: The result or the plan has no room.
        RuntimeError: The device is not available, or failed.
    """
    given = _read(graph, edges, weights, weight, options)
    question = Question(given, source, target, predecessors, False, out)
    return ask_once("paths", given, options, question, check)


class Paths(GraphPlan):
    """A copy of a graph that answers by name, and gives its distances a band of rows at a time.

    It takes the graph and the options as `shortest_paths` does. It can be pickled. Threads may
    share it, and take turns.

    Args:
        sources: How many rows will be asked for, for "auto" to choose a method. The default is all.
    """

    _operation = "paths"
    _latest: tuple[int, Array, Array] = (-1, None, None)
    """A source, its distances, and its predecessors if they were asked for."""

    def __init__(
        self,
        graph: Any = None,
        *,
        edges: Any = None,
        weights: Any = None,
        weight: Hashable = WEIGHT,
        sources: int | None = None,
        **options: Unpack[PathsOptions],
    ) -> None:
        if sources is not None:
            check_count("sources", sources)
        super().__init__(_read(graph, edges, weights, weight, options), options, sources or 0)

    @property
    def type(self) -> str:
        """What distances are added up in, never "auto"."""
        return self._describe()[2]

    @property
    def reachable_pairs(self) -> int:
        """How many pairs of different nodes have a finite distance."""
        return int(self._total()[0])

    @property
    def distance_sum(self) -> float:
        """The sum of those distances."""
        return float(self._total()[1])

    @property
    def longest(self) -> float:
        """The greatest of them, or minus infinity if there are none."""
        return float(self._total()[2])

    def _row(self, source: int, with_paths: bool) -> tuple[int, Array, Array]:
        row, count = self._latest, self._names.count
        if row[0] != source or (with_paths and row[2] is None):
            distances = np.empty(count, self._graph.dtype)
            row = source, distances, np.empty(count, np.int32) if with_paths else None
            self._run(Results((1, source, None), *row[1:]))
            self._latest = row
        return row

    def distance(self, source: Node, target: Node) -> float:
        """Infinity if there is no path. The latest source's row is kept for the next question."""
        start, end = self._names.find(source), self._names.find(target)
        return float(self._row(start, False)[1][end])

    def path(self, source: Node, target: Node) -> list[Node] | None:
        """A shortest path, with both ends, or None. To the source itself it is that node alone."""
        start, end = self._names.find(source), self._names.find(target)
        path = np.empty(self._names.count, np.int32)
        length = _core.graph_walk(self._row(start, True)[2], path, start, end)
        return self._names.to_list(path[:length]) or None

    def matrix(
        self,
        source: Node = None,
        *,
        predecessors: bool = False,
        out: Array = None,
        check: bool = False,
    ) -> Any:
        """What `shortest_paths` gives."""
        return self._ask(source, predecessors, False, out, check)

    def _band(self, first: int, size: int) -> tuple[list[Node], Array]:
        graph, count = self._graph, min(size, self._names.count - first)
        check_room("rows", count, graph.names.count, 8 * np.dtype(graph.dtype).itemsize)
        distances = empty(graph.like, (count, graph.names.count), graph.dtype)
        self._run(Results((count, first, None), distances))
        return graph.names.to_list(np.arange(first, first + count)), distances

    def rows(self, size: int | None = None) -> Iterator[tuple[list[Node], Array]]:
        """The matrix in bands of `size` rows, by default about 64 MiB, each after its sources."""
        count = self._names.count
        size = max(_BAND_DISTANCES // max(count, 1), 1) if size is None else size
        check_count("size", size)
        return (self._band(first, int(size)) for first in range(0, count, size))
