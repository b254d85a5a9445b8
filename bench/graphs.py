"""The closure and shortest paths beside their peers and ceilings: the part `graph` of peers.py."""

from __future__ import annotations

import argparse
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path

from graph_cpu import CpuBench
from graph_gpu import GpuBench
from library import Library

TABLES = ("distances", "kinds", "closure", "floyd", "dijkstra", "counts")


def add_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("graphs")
    group.add_argument(
        "--graph-table",
        action="append",
        choices=TABLES,
        help="print this one; the first three are of GPUs (default: all)",
    )
    group.add_argument(
        "--igraph",
        type=Path,
        default=os.environ.get("LOCKSTEP_IGRAPH"),
        help="igraph's C library, 1.0 or later (default: $LOCKSTEP_IGRAPH, else the build's)",
    )


def measure(library: Library, build: Path, devices: list[str], options: argparse.Namespace) -> bool:
    """Prints every figure. Returns whether an output was wrong."""
    print("\nGraphs. A timed call gives a prepared plan its graph again, and runs it.")
    gpus = [name for name in devices if name != "cpu"]
    gpu = GpuBench(library, gpus, options.seconds / 4, options.scale)  # it has many more figures
    cpu = CpuBench(library, ["cpu"], options.seconds, options.scale)
    counts = partial(cpu.counts, options.igraph or build / "igraph/lib/libigraph.so")
    steps: list[Callable[[], None]] = [gpu.distances, gpu.kinds, gpu.closure]
    steps += [cpu.floyd, cpu.dijkstra, counts]
    present = 3 * [bool(gpus)] + 3 * ["cpu" in devices]
    for name, step, has_device in zip(TABLES, steps, present, strict=True):
        if has_device and name in (options.graph_table or TABLES):
            step()
    return gpu.differed or cpu.differed
