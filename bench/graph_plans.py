"""The closure and shortest paths, through ctypes."""

from __future__ import annotations

import ctypes
import time
from collections.abc import Sequence
from ctypes import POINTER, byref, c_bool, c_int, c_int64, c_void_p, pointer
from dataclasses import dataclass
from typing import Any

import numpy as np
from costs import median_seconds
from library import Array, Device, Image, Library, view
from suite import Sparse

BLOCKED, ZEROS_EDGE = 1, 1
ARITHMETICS = ("auto", "i16", "i32", "f32", "f64")


class Graph(ctypes.Structure):
    _fields_ = (
        ("edges", Sparse),
        ("matrix", Array),
        ("zeros", c_int),
        ("undirected", c_bool),
        ("reversed", c_bool),
        ("unweighted", c_bool),
        ("naming", c_void_p * 2),
    )


class Options(ctypes.Structure):
    """Those of shortest paths. A closure's are the first two."""

    _fields_ = (("method", c_int), ("type", c_int), ("sources", c_int64))


class ClosureResults(ctypes.Structure):
    _fields_ = (
        ("sources", c_void_p),
        ("matrix", POINTER(Array)),
        ("packed", c_bool),
        ("predecessors", POINTER(Array)),
        ("pairs", c_void_p),
        ("counts", c_void_p),
        ("totals", c_void_p),
    )


class PathsResults(ctypes.Structure):
    _fields_ = (
        ("sources", c_void_p),
        ("matrix", POINTER(Array)),
        ("predecessors", POINTER(Array)),
        ("totals", c_void_p),
        ("pairs", c_void_p),
    )


@dataclass
class Bench:
    library: Library
    devices: list[str]
    seconds: float
    scale: float
    differed: bool = False

    def judge(self, right: bool, what: str) -> None:
        if not right:
            print(f"  {what} DIFFERS")
            self.differed = True


class Solver(Device):
    """Holds a graph, an array or SciPy's CSR, and the results that its plans reuse."""

    def __init__(self, library: Library, device: str, graph: Any, *, resident: bool) -> None:
        super().__init__(library, device)
        self._nodes, self._resident = graph.shape[0], resident
        self._results: dict[tuple[str, str], tuple[Image, Array]] = {}
        self.plan_seconds = 0.0
        if isinstance(graph, np.ndarray):
            self._graph = Graph(matrix=self.upload(graph) if resident else view(graph))
            self._graph.unweighted = graph.dtype == np.uint8
            self._graph.zeros = 0 if self._graph.unweighted else ZEROS_EDGE
        else:
            arrays = map(view, (graph.indptr, graph.indices, graph.data))
            self._graph = Graph(Sparse(0, *graph.shape, *arrays))

    def result(self, name: str, dtype: str, spoiled: Sequence[int] = ()) -> Any:
        """Points to an array for every pair. The `spoiled` rows lose what a run left in them."""
        if (name, dtype) not in self._results:
            host = np.empty((self._nodes, self._nodes), dtype)
            array = self.create(view(host)) if self._resident else view(host)
            if not self._resident:
                host.fill(99)  # so that no run pays for touching it first
            self._results[name, dtype] = host, array
        array = self._results[name, dtype][1]
        junk = np.full((1, self._nodes), 99, dtype)
        for row in spoiled:
            part = Array.from_buffer_copy(array)
            part.shape[0], part.offset = 1, array.offset + row * junk.nbytes
            self.copy(part, view(junk))
        return pointer(array)

    def row(self, name: str, dtype: str, row: int) -> Image:
        part = range(row * self._nodes, (row + 1) * self._nodes)
        return self.download(self._results[name, dtype][1], dtype, part)

    def whole(self, name: str, dtype: str) -> Image:
        """Of a solver that is not resident."""
        return self._results[name, dtype][0]

    def time(
        self, options: Options, results: ClosureResults | PathsResults, seconds: float
    ) -> float:
        """Makes a plan, and times giving it the graph again and running it."""
        family = "lk_closure" if isinstance(results, ClosureResults) else "lk_paths"
        create, update, run, destroy = (
            self._c[f"{family}_{step}"]
            for step in ("plan_create", "plan_update", "run", "plan_destroy")
        )
        plan, graph, start = c_void_p(), byref(self._graph), time.perf_counter()
        self._check(create(self._device, graph, byref(options), byref(plan)))
        self.plan_seconds = time.perf_counter() - start

        def call() -> None:
            self._check(update(plan, graph) or run(plan, byref(results), None))

        try:
            return median_seconds(call, seconds)
        finally:
            destroy(plan)
