"""Sparse products beside their peers and the speed of a copy: the part `spmv` of peers.py."""

from __future__ import annotations

import argparse
import os
import sys
import timeit
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path

import sparse_files
from ceilings import Ceilings
from costs import added_memory
from library import Library
from matchers import race
from products import MOST_PADDING, Cusparse, Mkl, Planned, Product, Unplanned, load_mkl
from report import Table
from suite import KINDS, Matrix, Suite, to_scipy

TABLES = ("products", "plan", "memory", "small", "read")
TYPES = ("float32", "float64")


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("sparse products", "each list defaults to all")
    group.add_argument("--table", action="append", choices=TABLES, help="print this one")
    group.add_argument("--matrix", action="append", choices=KINDS, help="time this one")
    group.add_argument("--type", action="append", choices=TYPES, help="of values and vectors")
    group.add_argument(
        "--mkl",
        type=Path,
        default=os.environ.get("LOCKSTEP_MKL") or Path(sys.prefix, "lib/libmkl_rt.so.3"),
        help="MKL's run-time library (default: $LOCKSTEP_MKL, else this Python's)",
    )


class Bench(Ceilings):
    def __init__(self, suite: Suite, devices: list[str], seconds: float, stack: ExitStack) -> None:
        super().__init__(suite.library, devices, stack)
        self.library, self.suite, self.seconds = suite.library, suite, seconds
        self.differed = False

    def check(self, name: str, product: Product) -> None:
        try:
            product.matrix.check(product.result())
        except RuntimeError as error:
            print(f"  {name} DIFFERS on {product.matrix.name}: {error}")
            self.differed = True

    def race(self, matrix: Matrix, names: list[str], peers: dict[str, Product]) -> dict[str, float]:
        """Each one's ms, and the first device's other figures. It closes the peers."""
        with ExitStack() as stack:
            plans = {name: Planned(self.library, name, matrix) for name in names}
            products = {**plans, **peers, "no plan": Unplanned(self.library, names[0], matrix)}
            for product in products.values():
                stack.callback(product.close)
            for plan in plans.values():
                plan.plan()
            times = race(list(products.values()), 1, self.seconds)
            for name, product in products.items():
                self.check(name, product)
            size = plans[names[0]].matrix_bytes()
        figures = {name: 1e3 * seconds for name, seconds in zip(products, times, strict=True)}
        figures |= {"M entries": matrix.entries / 1e6, "B/entry": size / matrix.entries}
        if rate := self.copy_rates.get(names[0]):
            figures["of a copy"] = (size + matrix.x.nbytes + matrix.y.nbytes) / times[0] / rate
        return figures

    def start(self, title: str, names: list[str], ratios: list[str]) -> Table:
        formats = {"M entries": ".1f", "B/entry": ".2f", "of a copy": ".0%"}
        formats |= dict.fromkeys([*names, "no plan"], ".2f" if "cpu" in names else ".4f")
        return Table(title, formats | dict.fromkeys(ratios, ".2f"))

    def on_cpu(self, path: Path) -> None:
        peers = ["MKL", "optimized"] if path.exists() else []
        if peers:
            mkl = load_mkl(path, self.library.devices()[0].units)
        else:
            print(f"MKL is left out: there is no {path}")
        table = self.start("On the CPU, ms", ["cpu", *peers], [f"to {peer}" for peer in peers])
        for matrix in self.suite:
            theirs: dict[str, Product] = {
                peer: Mkl(self.library, mkl, matrix, tuned=peer == "optimized") for peer in peers
            }
            row = self.race(matrix, ["cpu"], theirs)
            table.add(matrix.name, row | {f"to {peer}": row[peer] / row["cpu"] for peer in peers})
        for title, target in ("to MKL", 2), ("to optimized", 1.5):
            table.show_mean(title, target)
            table.show_worst(title, ">=", 1)

    def on_gpus(self) -> None:
        first, *others = self.gpus
        table = self.start(
            f"Resident, ms, beside cuSPARSE; SELL is left out if it pads to over {MOST_PADDING}x",
            [*self.gpus, "CSR", "SELL"],
            ["to CSR", "to best", *(f"{name}/{first}" for name in others)],
        )
        for matrix in self.suite:
            peers: dict[str, Product] = {}
            if self.cuda:
                peers["CSR"] = Cusparse(self.library, first, matrix)
                if sliced := matrix.sliced(MOST_PADDING):
                    peers["SELL"] = Cusparse(self.library, first, matrix, sliced)
            row = self.race(matrix, self.gpus, peers)
            if peers:
                row["to CSR"] = row["CSR"] / row[first]
                row["to best"] = min(row[peer] for peer in peers) / row[first]
            table.add(matrix.name, row | {f"{n}/{first}": row[n] / row[first] for n in others})
        table.show_mean("to CSR", 2)
        table.show_mean("to best", 1.4)
        table.show_worst("to best", ">=", 1)
        for name in others:
            table.show_worst(f"{name}/{first}", "<=", 1.15)

    def plans(self, device: str) -> None:
        formats = dict.fromkeys(("plan", "update", "SciPy", "products"), ".1f")
        table = Table(f"Plans for {device}, ms, and in SciPy's products", formats)
        for matrix in self.suite:
            multiply = partial(to_scipy(matrix.sparse).dot, matrix.x)
            row = {"SciPy": 1e3 * min(timeit.repeat(multiply, number=1, repeat=2))}
            with closing(Planned(self.library, device, matrix)) as ours:
                row |= {"plan": 1e3 * ours.plan(), "update": 1e3 * ours.update()}
                ours.run(0)
                self.check(device, ours)
            table.add(matrix.name, row | {"products": row["plan"] / row["SciPy"]})
        table.show_worst("products", "<=", 20)

    def memory(self) -> None:
        formats = {"CSR, MB": ".0f", "kept": ".2f", "peak": ".2f"}
        table = Table("Memory that a plan for the CPU adds, over the CSR's size", formats)
        for matrix in self.suite:
            size = matrix.entries * (4 + matrix.x.itemsize) + 4 * len(matrix.y)
            with closing(Planned(self.library, "cpu", matrix)) as ours:
                kept, peak = (added / size for added in added_memory(ours.plan))
            table.add(matrix.name, {"CSR, MB": size / 1e6, "kept": kept, "peak": peak})
        table.show_worst("peak", "<=", 2.5)


def measure(library: Library, build: Path, devices: list[str], options: argparse.Namespace) -> bool:
    """Prints every figure. Returns whether an output was wrong."""
    print("\nSparse products")
    tables = options.table or TABLES
    suite = Suite(library, options.matrix or [*KINDS], options.type or [*TYPES], options.scale)
    with ExitStack() as stack:
        stack.callback(suite.close)
        bench = Bench(suite, devices, options.seconds, stack)
        if "products" in tables and bench.gpus:
            bench.on_gpus()
        if "products" in tables and "cpu" in devices:
            bench.on_cpu(options.mkl)
        for device in devices if "plan" in tables else ():
            bench.plans(device)
        if "memory" in tables and "cpu" in devices:
            bench.memory()
    if "small" in tables:
        bench.differed |= sparse_files.time_small(options.seconds)
    if "read" in tables:
        bench.differed |= sparse_files.time_reading(suite, build, options.seconds)
    return bench.differed
