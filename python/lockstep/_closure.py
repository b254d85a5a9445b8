"""The transitive closure: which nodes reach which."""

from collections.abc import Iterator
from typing import Any, Literal, Unpack

import numpy as np

from lockstep import _core
from lockstep._arrays import Array
from lockstep._devices import DeviceOptions
from lockstep._graph_inputs import read_graph
from lockstep._graph_names import Node
from lockstep._graph_plans import GraphPlan, ask_once
from lockstep._graph_questions import Question, Results, check_room
from lockstep._plans import check_count

_BAND_PAIRS = 1 << 22


class ClosureOptions(DeviceOptions, total=False):
    """The keywords of `closure` and `Closure`."""

    method: Literal["auto", "blocked", "condense"] | None
    diagonal: Literal["cycle", "always", "never"] | None
    undirected: bool | None


def closure(
    graph: Any = None,
    *,
    edges: Any = None,
    source: Node = None,
    target: Node = None,
    predecessors: bool = False,
    packed: bool = False,
    out: Array = None,
    check: bool = False,
    **options: Unpack[ClosureOptions],
) -> Any:
    """Which nodes reach which, as a matrix. For counts, paths and large graphs, see `Closure`.

    Args:
        graph: A square array, in which 0, False, infinity and a masked entry mean no edge; a sparse
            matrix, each of whose stored entries is an edge; or a NetworkX graph. Entry (u, v) leads
            from u to v. Weights are ignored.
        edges: Instead of `graph`, an (m, 2) or (m, 3) array or a list of tuples, with the names of
            each edge's ends first.
        source: A node's name, for its row alone, or a list of names for their rows.
        target: The same for columns. With `source`, it gives where the two meet.
        predecessors: Also return an int32 array: the number of the node before each on a path of
            the fewest edges, or -1 if there is none, and for the source itself.
        packed: Give uint8, as numpy.packbits(..., axis=-1, bitorder="little") would.
        out: A contiguous array for the closure.
        check: Compare with the slow, serial reference, and raise RuntimeError if they differ. With
            over 4,096 nodes it compares 64 rows.
        method: "auto", "blocked" for tiled Warshall, or "condense" for sparse graphs.
        diagonal: When a node reaches itself: on a "cycle", "always" or "never".
        undirected: Each edge also leads back.
        device: "auto", "cpu", "reference", "cuda[:N]" or "opencl[:N]". The default is
            $LOCKSTEP_DEVICE, else "auto". A named device is used, or the call fails.
        variant: "tuned", or "basic" for the plain kernels.
        threads: How many host threads to use. The default is all.

    Returns:
        A bool (n, n) array in the order of `nodes`, of the graph's kind and on its device. One name
        as `source` or `target` leaves that axis out, and one of each gives a bool.

    Raises:
        ValueError: The graph, a name or an option is not valid.
        MemoryError: The result or the plan has no room.
        RuntimeError: The device is not available, or failed.
    """
    given = read_graph(graph, edges)
    question = Question(given, source, target, predecessors, packed, out)
    return ask_once("closure", given, options, question, check)


class Closure(GraphPlan):
    """A copy of a graph that answers by name, and needs no matrix of all pairs to do so.

    It takes `graph`, `edges` and the options as `closure` does. It can be pickled. Threads may
    share it, and take turns.
    """

    _operation = "closure"

    def __init__(
        self, graph: Any = None, *, edges: Any = None, **options: Unpack[ClosureOptions]
    ) -> None:
        super().__init__(read_graph(graph, edges), options)

    @property
    def reachable_pairs(self) -> int:
        """How many pairs (u, v) of different nodes have a path from u to v."""
        return int(self._total(counted=True)[0])

    @property
    def nodes_on_cycle(self) -> int:
        """How many nodes are on a cycle, which may be a self-loop."""
        return int(self._total(counted=True)[1])

    def counts(self) -> Array:
        """How many nodes each reaches: the sums of the matrix's rows, as NumPy's int32."""
        return self._total(counted=True)[2].copy()

    def _search(self, question: str, *names: Node) -> tuple[Array, int, str]:
        numbers, found = map(self._names.find, names), np.empty(self._names.count + 1, np.int32)
        with self._turn():
            return found, *_core.graph_ask(self._plan, question, found, *numbers)

    def _list(self, question: str, *names: Node) -> list[Node]:
        found, count, _ = self._search(question, *names)
        return self._names.to_list(found[:count])

    def link(self, source: Node, target: Node) -> str:
        """Whether the pair is "unconnected", "direct" or "indirect"."""
        return self._search("path", source, target)[2]

    def path(self, source: Node, target: Node) -> list[Node] | None:
        """A path of the fewest edges, with both ends, or None. To the source itself, a cycle."""
        return self._list("path", source, target) or None

    def descendants(self, node: Node) -> list[Node]:
        """The nodes that it reaches, in order. `diagonal` says when it is one of them."""
        return self._list("descendants", node)

    def ancestors(self, node: Node) -> list[Node]:
        """The nodes that reach it, likewise."""
        return self._list("ancestors", node)

    def cycles(self) -> list[list[Node]]:
        """The nodes on cycles, grouped with those that they reach and are reached by, in order."""
        groups = self._search("cycles")[0][:-1]
        members = np.flatnonzero(groups >= 0)
        members = members[groups[members].argsort(kind="stable")]
        starts = np.flatnonzero(groups[members] == members).tolist()
        names = self._names.to_list(members)
        return [names[a:b] for a, b in zip(starts, [*starts[1:], None], strict=False)]

    def matrix(
        self,
        source: Node = None,
        *,
        predecessors: bool = False,
        packed: bool = False,
        out: Array = None,
        check: bool = False,
    ) -> Any:
        """What `closure` gives."""
        return self._ask(source, predecessors, packed, out, check)

    def _bands(self, size: int) -> Iterator[tuple[int, int, Array]]:
        """The first row of each, the row after its last, and its pairs' columns."""
        starts, first = self._starts(), 0
        while starts[first] < starts[-1]:
            end = max(int(starts.searchsorted(int(starts[first]) + size, "right")) - 1, first + 1)
            columns = np.empty(starts[end] - starts[first], np.int32)
            if len(columns):
                self._run(Results((end - first, first, None), columns=columns))
                yield first, end, columns
            first = end

    def _starts(self) -> Array:
        return np.cumulative_sum(self._total(counted=True)[2], dtype=np.int64, include_initial=True)

    def pairs(self, size: int = _BAND_PAIRS) -> Iterator[tuple[Array, Array]]:
        """The matrix's pairs in order, as NumPy arrays of their sources' and targets' names.

        Each band has whole rows, and at most `size` pairs unless one row has more.
        """
        check_count("size", size)
        counts, of = self._total(counted=True)[2], self._names.of
        return (
            (of(np.arange(first, end)).repeat(counts[first:end]), of(columns))
            for first, end, columns in self._bands(min(int(size), 1 << 62))
        )

    def csr(self) -> tuple[Array, Array, Array]:
        """NumPy's (data, indices, indptr), for scipy.sparse.csr_array(..., shape=(n, n))."""
        starts = self._starts()
        total = int(starts[-1])
        check_room("csr", 1, total, 40)
        indices = np.empty(total, np.int32)
        for first, end, columns in self._bands(_BAND_PAIRS):
            indices[starts[first] : starts[end]] = columns
        return np.ones(total, bool), indices, starts.astype(np.int32) if total < 2**31 else starts
