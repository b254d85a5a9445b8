"""Graphs on the CPU, beside SciPy and igraph."""

from __future__ import annotations

import json
import subprocess
import sys
from collections.abc import Callable
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from costs import added_memory, median_seconds
from graph_inputs import draw_dense, scaled, sparse_graphs
from graph_plans import (
    ARITHMETICS,
    BLOCKED,
    Bench,
    ClosureResults,
    Options,
    PathsResults,
    Solver,
)
from library import Image
from report import Table
from scipy.sparse import csgraph  # type: ignore[import-untyped]

DENSE_SIZES = (1024, 2003, 4096)
DISTANCES = {"i16": "int32", "i32": "int32", "f32": "float32", "f64": "float64"}
WEIGHTED, DRAWN_WEIGHTED = ("rome99", "openflights"), {"roads": 3300, "hubs": 3200}
DRAWN = {"hubs": 7000, "DAG": 6000, "random": 60000, "mesh": 100000}
SAMPLED_ROWS = 20
ALWAYS = 1  # the diagonal that igraph has


class CpuBench(Bench):
    def time_scipy(self, solve: Callable[[], Image]) -> tuple[float, Image]:
        """Its ms, and its distances."""
        last: dict[str, Image] = {}
        return 1e3 * median_seconds(lambda: last.update(found=solve()), self.seconds), last["found"]

    def time_ours(self, graph: Any, options: Options, dtype: str, expected: Image) -> float:
        with closing(Solver(self.library, "cpu", graph, resident=False)) as solver:
            results = PathsResults(matrix=solver.result("distances", dtype))
            ms = 1e3 * solver.time(options, results, self.seconds)
            right = np.array_equal(solver.whole("distances", dtype), expected)
            self.judge(right, f"a distance in {ARITHMETICS[options.type]}")
        return ms

    def floyd(self) -> None:
        ratios = {f"SciPy/{arithmetic}": arithmetic for arithmetic in ("i32", "f32")}
        formats = dict.fromkeys([*DISTANCES, "SciPy", *ratios], ".1f")
        table = Table("Dense distances on the CPU, ms, beside floyd_warshall", formats)
        for size in DENSE_SIZES:
            matrix = draw_dense("whole", scaled(size, self.scale))
            peer, expected = self.time_scipy(partial(csgraph.floyd_warshall, matrix.astype(float)))
            row = {"SciPy": peer}
            for arithmetic, dtype in DISTANCES.items():
                options = Options(BLOCKED, ARITHMETICS.index(arithmetic))
                row[arithmetic] = self.time_ours(matrix, options, dtype, expected)
            table.add(f"{len(matrix)} nodes", row | {r: peer / row[a] for r, a in ratios.items()})
        for ratio in ratios:
            table.show_worst(ratio, ">=", 40)

    def dijkstra(self) -> None:
        graphs = sparse_graphs(WEIGHTED, DRAWN_WEIGHTED, self.scale)
        formats = {"nodes": ".0f"} | dict.fromkeys(("ours", "SciPy", "to SciPy"), ".1f")
        table = Table("Sparse distances on the CPU, to float64, ms, beside dijkstra", formats)
        for name, csr in graphs.items():
            peer, expected = self.time_scipy(partial(csgraph.dijkstra, csr))
            ours = self.time_ours(csr, Options(), "float64", expected)
            row = {"nodes": csr.shape[0], "ours": ours, "SciPy": peer, "to SciPy": peer / ours}
            table.add(name, row)
        table.show_worst("to SciPy", ">=", 8)

    def ask_igraph(self, igraph: Path, csr: Any) -> Any:
        script = Path(__file__).with_name("igraph_counts.py")
        command = [sys.executable, script, igraph, csr.shape[0], self.seconds]
        edges = np.column_stack(csr.tocoo().coords).astype(np.int64).tobytes()
        return json.loads(subprocess.check_output(list(map(str, command)), input=edges))

    def count(self, name: str, csr: Any, igraph: Path | None, *, large: bool) -> dict[str, float]:
        nodes = csr.shape[0]
        counts, totals = np.full(nodes, -1, np.int32), np.zeros(4, np.int64)
        results = ClosureResults(counts=counts.ctypes.data, totals=totals.ctypes.data)
        row = {"nodes": nodes}
        with closing(Solver(self.library, "cpu", csr, resident=False)) as solver:
            ours = partial(solver.time, Options(0, ALWAYS), results)
            if large:
                row["our MB"] = added_memory(partial(ours, 1e-9))[1] / 1e6
            row["ours"] = 1e3 * ours(self.seconds)
        self.judge(totals[2] == counts.sum() - nodes, f"the total of {name}")
        for node in range(0, nodes, -(-nodes // SAMPLED_ROWS)):
            reached = csgraph.breadth_first_order(csr, node, return_predecessors=False)
            self.judge(counts[node] == len(reached), f"the count of node {node} of {name}")
        if igraph:
            theirs = self.ask_igraph(igraph, csr)
            row |= {"igraph": 1e3 * theirs["seconds"]}
            row["to igraph"] = row["igraph"] / row["ours"]
            if large:
                row["their MB"] = max(theirs["bytes"], 1) / 1e6
                row["memory"] = row["our MB"] / row["their MB"]
            self.judge(np.array_equal(counts, theirs["counts"]), f"a count of {name}")
        return row

    def counts(self, igraph: Path) -> None:
        if not igraph.exists():
            print(f"\nigraph is left out: there is no {igraph}")
        graphs = sparse_graphs(("",), DRAWN, self.scale)
        largest = sorted(graphs, key=lambda name: graphs[name].shape[0])[-2:]
        formats = {"nodes": ".0f", "ours": ".3f", "igraph": ".2f", "to igraph": ".1f"}
        formats |= {"our MB": ".1f", "their MB": ".1f", "memory": ".3f"}
        table = Table("Each node's descendants counted, ms, beside igraph_count_reachable", formats)
        for name, csr in graphs.items():
            peer = igraph if igraph.exists() else None
            table.add(name, self.count(name, csr, peer, large=name in largest))
        table.show_mean("to igraph", 10)
        table.show_worst("to igraph", ">=", 3)
        table.show_worst("memory", "<=", 0.25)
