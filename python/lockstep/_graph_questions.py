"""Which rows and columns a call on a graph asks for, and the arrays that take them."""

from typing import Any, NamedTuple

import numpy as np

from lockstep import _core
from lockstep._arrays import Array, empty, take_columns, to_numpy
from lockstep._graph_inputs import Graph
from lockstep._graph_names import Node
from lockstep._sparse_entries import HOST

_WAYS_OUT = {
    "closure": "ask for some rows with source=, for bits with packed=True, or use lk.Closure, "
    "which counts and streams the pairs",
    "csr": "take them in bands from pairs()",
    "rows": "give a smaller size",
    "paths": "ask for some rows with source=, or use lk.Paths, which totals and streams them",
}


class Results(NamedTuple):
    """What a run is to give. extension/graph_arrays.c reads the fields by position."""

    sources: tuple[int, int, Array]
    """The fields of lk_sources."""
    main: Array = None
    predecessors: Array = None
    counts: Array = None
    columns: Array = None
    """Of the pairs, with room for exactly those."""
    packed: bool = False
    main_is_out: bool = False
    totals: bool = False


def check_room(asker: str, rows: int, columns: int, bits_each: int) -> None:
    """Raises MemoryError, with the size and the way out, for a result that the host cannot hold."""
    try:
        _core.graph_check_room(rows, columns, bits_each)
    except MemoryError as error:
        raise MemoryError(f"{error}; {_WAYS_OUT[asker]}") from None


class Question:
    """The part of the matrix that a call asks for, and how."""

    def __init__(
        self, graph: Graph, source: Node, target: Node, predecessors: bool, packed: bool, out: Array
    ) -> None:
        rows, columns = (n if n is None else graph.names.choose(n) for n in (source, target))
        if columns is not None and (predecessors or packed):
            raise ValueError("predecessors and packed give whole rows, so they take no target")
        if rows is not None and columns is not None and out is not None:
            raise ValueError("out takes whole rows or columns, so give source or target, not both")
        self.reversed = rows is None and columns is not None
        self._rows: Array = columns if self.reversed else rows
        self._columns = None if self.reversed else columns
        self._predecessors, self._packed, self._out = predecessors, packed, out
        self._nodes = graph.names.count
        self.count: int = self._nodes if self._rows is None else self._rows.size

    def allocate(self, operation: str, graph: Graph) -> Results:
        """The arrays for its rows, of the graph's kind."""
        rows, out, nodes = self._rows, self._out, self._nodes
        axes = (nodes,) if rows is None else rows.shape
        shape = (*axes, (nodes + 7) // 8 if self._packed else nodes)
        dtype = graph.dtype if operation == "paths" else "uint8" if self._packed else "bool"
        bits = 0 if out is not None else 1 if self._packed else 8 * np.dtype(dtype).itemsize
        bits += 32 if self._predecessors else 0
        if bits and graph.place == HOST:
            check_room(operation, self.count, nodes, bits)
        if out is not None:
            wanted = dtype, shape[::-1] if self.reversed else shape, graph.place
            if (found := _core.inspect(out, "out")) != wanted:
                texts = [
                    f"{t} {s} on {'the host' if p == HOST else f'cuda:{p}'}"
                    for t, s, p in (found, wanted)
                ]
                raise ValueError(f"out is {texts[0]}, but must be {texts[1]}")
        return Results(
            (self.count, 0, rows if rows is None else rows.reshape(-1)),
            empty(graph.like, shape, dtype) if out is None else self._turn(out),
            empty(graph.like, (*axes, nodes), "int32") if self._predecessors else None,
            packed=self._packed,
            main_is_out=out is not None,
        )

    def _turn(self, array: Array) -> Array:
        """Columns are the rows of the reversed graph."""
        return array.T if self.reversed and self._rows.ndim else array

    def answer(self, results: Results) -> Any:
        """What the caller gets, once they are filled in."""
        main = self._turn(results.main) if self._out is None else self._out
        if self._columns is None:
            return (main, results.predecessors) if self._predecessors else main
        main = take_columns(main, self._columns.tolist())
        return main if self._rows.ndim or self._columns.ndim else to_numpy(main).item()
