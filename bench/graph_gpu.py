"""Dense graphs on GPUs, beside the ceilings of an H200."""

from __future__ import annotations

from contextlib import closing

import numpy as np
from graph_inputs import Dense, scaled
from graph_plans import ARITHMETICS, BLOCKED, Bench, ClosureResults, Options, PathsResults, Solver
from report import Table, show

LARGEST, ODD_SIZES = 16384, (1000, 3001, 10007)
CLOSURE_SIZES = (1024, 3001, 10007)
# In T min-plus steps a second.
CEILINGS = {"i16": 33, "i32": 16.6, "f32": 14.4}
TARGETS = {"i16": 24, "i32": 13, "f32": 11.5}
USUAL = {"whole": ("i16", "i32"), "real": ("f32", "f64")}
OTHER_KINDS = {"with zeros": "i32", "unweighted": "i16", "plane": "f32"}
# The type of each arithmetic's distances, and the share by which they may be off.
RESULTS = {"i16": ("int32", 0.0), "i32": ("int32", 0.0)}
RESULTS |= {"f32": ("float32", 1e-5), "f64": ("float64", 1e-12)}
FORMATS = {"plan": ".1f", "ms": ".2f", "T/s": ".2f", "of H200": ".0%", "paths ms": ".2f"}
FORMATS |= {"paths/ms": ".2f", "to first": ".2f", "host ms": ".2f"}


class GpuBench(Bench):
    def paths_ms(self, solver: Solver, graph: Dense, arithmetic: str, *, paths: bool) -> float:
        dtype, tolerance = RESULTS[arithmetic]
        results = PathsResults(matrix=solver.result("distances", dtype, graph.sources))
        if paths:
            results.predecessors = solver.result("before", "int32", graph.sources)
        options = Options(BLOCKED, ARITHMETICS.index(arithmetic))
        seconds = solver.time(options, results, self.seconds)
        for source, expected in graph.distances.items():
            found = solver.row("distances", dtype, source)
            if dtype == "int32":
                found = np.where(found == 2**31 - 1, np.inf, found)
            self.judge(np.allclose(found, expected, tolerance, 0), f"row {source} in {arithmetic}")
            if paths:
                right = graph.leads_back(source, solver.row("before", "int32", source), tolerance)
                self.judge(right, f"a path from {source} in {arithmetic}")
        return 1e3 * seconds

    def host_ms(self, device: str, graph: Dense, arithmetic: str) -> float:
        with closing(Solver(self.library, device, graph.matrix, resident=False)) as solver:
            return self.paths_ms(solver, graph, arithmetic, paths=False)

    def figures(self, solver: Solver, graph: Dense, arithmetic: str) -> dict[str, float]:
        row = {"ms": self.paths_ms(solver, graph, arithmetic, paths=False)}
        row |= {"plan": 1e3 * solver.plan_seconds, "T/s": graph.nodes**3 / row["ms"] / 1e9}
        if arithmetic in CEILINGS:
            row["of H200"] = row["T/s"] / CEILINGS[arithmetic]
        row["paths ms"] = self.paths_ms(solver, graph, arithmetic, paths=True)
        return row | {"paths/ms": row["paths ms"] / row["ms"]}

    def add_rows(
        self,
        table: Table,
        graph: Dense,
        arithmetics: tuple[str, ...],
        devices: list[str],
        name: str,
    ) -> dict[str, dict[str, float]]:
        """Returns the first device's rows."""
        firsts: dict[str, dict[str, float]] = {}
        for device in devices:
            with closing(Solver(self.library, device, graph.matrix, resident=True)) as solver:
                for arithmetic in arithmetics:
                    row = self.figures(solver, graph, arithmetic)
                    first = firsts.setdefault(arithmetic, row)
                    if first is not row:
                        row["to first"] = max(row[key] / first[key] for key in ("ms", "paths ms"))
                    elif arithmetic == "i32":
                        row["host ms"] = self.host_ms(device, graph, arithmetic)
                    table.add(f"{device} {name or arithmetic}", row)
        return firsts

    def distances(self) -> None:
        """Small sizes come first, so that kernels are built and clocks are up for the largest."""
        print("\nDense distances, resident but for `host ms`. `to first` is the time over")
        print(f"{self.devices[0]}'s, without paths or with them, whichever is worse.")
        for size in (*ODD_SIZES, LARGEST):
            nodes = scaled(size, self.scale)
            firsts: dict[str, dict[str, float]] = {}
            table = Table(f"{nodes} nodes, with whole weights to 1,000 or real ones", FORMATS)
            for kind, arithmetics in USUAL.items():
                firsts |= self.add_rows(table, Dense(kind, nodes), arithmetics, self.devices, "")
        for arithmetic, target in TARGETS.items():
            label = f"{self.devices[0]} {arithmetic}"
            show(label, "T steps/s", firsts[arithmetic]["T/s"], ">=", target, "")
        table.show_worst("paths/ms", "<=", 2)
        table.show_worst("to first", "<=", 1.15)

    def kinds(self) -> None:
        nodes = scaled(ODD_SIZES[-1], self.scale)
        table = Table(f"{nodes} nodes, in graphs with many equally short paths", FORMATS)
        for kind, arithmetic in OTHER_KINDS.items():
            name = f"{arithmetic} {kind}"
            self.add_rows(table, Dense(kind, nodes), (arithmetic,), self.devices[:1], name)
        table.show_worst("paths/ms", "<=", 2)

    def closure_ms(self, device: str, graph: Dense) -> float:
        with closing(Solver(self.library, device, graph.matrix, resident=False)) as solver:
            matrix = solver.result("reach", "uint8", graph.sources)
            results = ClosureResults(
                matrix=matrix, predecessors=solver.result("before", "int32", graph.sources)
            )
            seconds = solver.time(Options(BLOCKED), results, self.seconds)
            for source, hops in graph.distances.items():
                reached = np.isfinite(hops) & (hops > 0)
                right = np.array_equal(solver.row("reach", "uint8", source), reached)
                right &= graph.leads_back(source, solver.row("before", "int32", source), 0)
                self.judge(right, f"row {source} of the closure on {device}")
        return 1e3 * seconds

    def closure(self) -> None:
        first, *others = self.devices
        title = "Closure with paths, host to host, ms. A DAG has half of its possible edges"
        table = Table(title, dict.fromkeys(self.devices, ".3f") | {"to first": ".2f"})
        rows = []
        for size in CLOSURE_SIZES:
            for kind in ("DAG", "thin DAG"):
                graph = Dense(kind, scaled(size, self.scale))
                row = {device: self.closure_ms(device, graph) for device in self.devices}
                if others:
                    row["to first"] = max(row[device] for device in others) / row[first]
                table.add(f"{kind}, {graph.nodes}", row)
                rows.append((f"{kind}, {graph.nodes}", row[first]))
        for name, ms in rows[:2]:
            show(first, name, ms, "<=", 1, " ms")
        table.show_worst("to first", "<=", 1.15)
