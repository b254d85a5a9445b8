"""The graphs that are timed, and a check of some rows of a dense one's results."""

from __future__ import annotations

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse  # type: ignore[import-untyped]
from library import Image

BAND = 256  # rows that a thread draws at a time
FORMATS: dict[str, dict[str, Any]] = {
    ".gr": {"comments": ("c", "p"), "usecols": (1, 2, 3)},
    ".csv": {"delimiter": ",", "skiprows": 1},
}


def draw_dense(kind: str, nodes: int) -> Image:
    """Weights, or bytes that are 1 for an edge."""
    x, y = np.random.default_rng(nodes).random((2, nodes), np.float32)
    kinds: dict[str, tuple[str, Callable[[np.random.Generator, slice, Any], Image]]] = {
        "whole": ("int32", lambda r, _, shape: r.integers(1, 1001, shape, np.int32)),
        "with zeros": ("int32", lambda r, _, shape: r.integers(0, 1000, shape, np.int32)),
        "real": ("float32", lambda r, _, shape: 1 - r.random(shape, np.float32)),
        "plane": ("float32", lambda _, at, __: np.hypot(x[at, None] - x, y[at, None] - y)),
        "unweighted": ("uint8", lambda r, _, shape: r.integers(0, 2, shape, np.uint8)),
        "DAG": ("uint8", lambda r, at, shape: r.integers(0, 2, shape, bool) & (x[at, None] < x)),
        "thin DAG": (
            "uint8",
            lambda r, at, shape: (r.random(shape, np.float32) < 16 / nodes) & (x[at, None] < x),
        ),
    }
    dtype, draw = kinds[kind]
    matrix = np.empty((nodes, nodes), dtype)

    def fill(first: int) -> None:
        band = slice(first, first + BAND)
        matrix[band] = draw(np.random.default_rng(first), band, matrix[band].shape)

    with ThreadPoolExecutor() as pool:
        list(pool.map(fill, range(0, nodes, BAND)))
    return matrix


class Dense:
    """A generated matrix, with the distances from a few `sources` by Dijkstra's method."""

    def __init__(self, kind: str, nodes: int) -> None:
        self.matrix, self.nodes = draw_dense(kind, nodes), nodes
        self.sources = [nodes // 3, nodes - 1]
        self.distances = {source: self._search(source) for source in self.sources}

    def _weights(self, *index: Any) -> Image:
        found: Image = self.matrix[index]
        return np.array([np.inf, 1]).take(found) if found.dtype == np.uint8 else found

    def _search(self, source: int) -> Image:
        distances, closed = np.full(self.nodes, np.inf), np.zeros(self.nodes)
        distances[source] = 0
        while (left := distances + closed)[node := left.argmin()] < np.inf:
            closed[node] = np.inf
            np.minimum(distances, self._weights(node) + distances[node], out=distances)
        return distances

    def leads_back(self, source: int, before: Image, tolerance: float) -> bool:
        """Whether predecessors give a shortest path to just the nodes that have one."""
        distances = self.distances[source]
        reached = np.isfinite(distances) & (np.arange(self.nodes) != source)
        if not np.array_equal(reached, before >= 0) or before.max() >= self.nodes:
            return False
        ends = np.where(reached, before, source)
        for _ in range(self.nodes.bit_length()):
            ends = ends[ends]
        sums = distances[before[reached]] + self._weights(before[reached], np.flatnonzero(reached))
        return bool(np.all(ends == source)) and np.allclose(sums, distances[reached], tolerance, 0)


def to_csr(starts: Image, ends: Image, weights: Image) -> Any:
    """Keeps the lightest of parallel edges, which SciPy would add up."""
    nodes = int(max(starts.max(), ends.max())) + 1
    order = weights.argsort()
    kept = order[np.unique((starts * nodes + ends)[order], return_index=True)[1]]
    indices = starts[kept].astype(np.int32), ends[kept].astype(np.int32)
    return scipy.sparse.csr_array((weights[kept].astype(float), indices), (nodes, nodes))


def read_edges(path: Path) -> Any:
    table = np.loadtxt(path, "U16", **FORMATS.get(path.suffixes[0], {}))
    names = table[:, :2].astype(int) if np.char.isdigit(table[:, :2]).all() else table[:, :2]
    starts, ends = np.unique(names, return_inverse=True)[1].T
    return to_csr(starts, ends, table[:, 2].astype(float) if table.shape[1] > 2 else ends * 0 + 1)


def draw_sparse(kind: str, nodes: int) -> Any:
    random = np.random.default_rng(nodes)
    if kind in ("roads", "mesh"):  # a grid, whose edges go both ways or one
        starts = np.tile(np.arange(nodes), 2)
        ends = starts + np.repeat([1, int(nodes**0.5)], nodes)
        starts, ends = starts[ends < nodes], ends[ends < nodes]
        if kind == "roads":
            starts, ends = np.append(starts, ends), np.append(ends, starts)
    elif kind == "hubs":
        starts, ends = (nodes * random.random((2, 12 * nodes)) ** 3).astype(int)
    else:
        starts, ends = random.integers(
            0, nodes, (2, 3 * nodes // 2 if kind == "random" else 5 * nodes)
        )
        if kind == "DAG":
            starts, ends = np.maximum(starts, ends), np.minimum(starts, ends)
    return to_csr(starts, ends, random.integers(1, 1000, len(starts)))


def sparse_graphs(pattern: tuple[str, ...], drawn: dict[str, int], scale: float) -> dict[str, Any]:
    """The real graphs whose names start so or, without them, kinds of graph with these nodes."""
    data = os.environ.get("LOCKSTEP_TEST_DATA")
    paths = sorted(Path(data, "graphs").glob("*.gz")) if data else []
    real = {p.name.split(".")[0]: read_edges(p) for p in paths if p.name.startswith(pattern)}
    if not real:
        print("\nGenerated graphs stand in for those of $LOCKSTEP_TEST_DATA")
    return real or {kind: draw_sparse(kind, scaled(n, scale)) for kind, n in drawn.items()}


def scaled(nodes: int, scale: float) -> int:
    return max(round(nodes * scale), 8)
