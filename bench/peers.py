#!/usr/bin/env python3
"""Times Lockstep beside its peers on the same data, and prints each ratio and its target.

Needs NumPy, OpenCV and a build folder. The parts `sobel` and `signal` take NPP from the loader's
path, if it is there. `signal` needs SciPy and, on CUDA, cuFFT. `spmv` needs SciPy, and takes MKL
and cuSPARSE if they are there. `graph` needs SciPy, and takes igraph's C library and the graphs in
$LOCKSTEP_TEST_DATA/graphs if they are there. The others are stereo's: `cold` and `accuracy` read
the Middlebury pairs in $LOCKSTEP_TEST_DATA/stereo and run the command, and `python` needs the
package. `sgm` has the tables of semi-global matching, and the rest are of block matching.
"""

from __future__ import annotations

import argparse
import json
import multiprocessing
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import cv2
import edges
import graphs
import numpy as np
import semiglobal
import sparse_tables
import spectra
from costs import memory_figure
from library import OFF, Library, Plan, StereoOptions, view
from matchers import (
    GPU_WARM_UP_SECONDS,
    PAIRS,
    Matcher,
    Ours,
    Pair,
    Theirs,
    differs_from_cpu,
    note_disagreement,
    parse_case,
    race,
    warm_up,
)
from report import show, show_times
from spectra_rows import SECTIONS

STEREO_PARTS = ("headline", "sweep", "cold", "accuracy", "memory", "python", "sgm")
PARTS = (*STEREO_PARTS, "sobel", "signal", "spmv", "graph")
# In percent: the least density, and the most wrong among valid pixels and after --fill.
ACCURACY_TARGETS = {"sad": (73, None, 10), "sgm": (85, 5.5, 8.5)}


@dataclass(frozen=True)
class Case:
    width: int
    height: int
    window: int
    disparities: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}, window {self.window}, {self.disparities}"

    def options(self, *, all_steps: bool) -> StereoOptions:
        """Without `all_steps`: prefilter, uniqueness and subpixel, all that the peer's GPU has."""
        options = StereoOptions(disparities=self.disparities, window=self.window)
        if not all_steps:
            options.texture = options.left_right = options.speckle = OFF
        return options


HEADLINE = Case(1920, 1080, 11, 128)
LARGEST = Case(6000, 4000, 0, 320)
SWEEP = (
    Case(384, 288, 5, 16),
    Case(450, 375, 7, 64),
    Case(641, 479, 9, 48),
    Case(741, 497, 15, 80),
    Case(1242, 375, 11, 128),
    Case(1280, 720, 21, 96),
    Case(1283, 721, 31, 64),
    Case(1920, 1080, 5, 16),
    Case(1920, 1080, 5, 256),
    Case(1920, 1080, 7, 480),
    Case(1920, 1080, 25, 128),
    Case(1921, 1081, 9, 144),
    Case(2561, 1001, 13, 512),
    Case(3840, 2160, 11, 256),
)


def show_race(times: dict[tuple[str, bool], float], peer: float | None, target: float) -> None:
    """`times` is by device, and by whether all steps were on."""
    cuda = next((name for name, _ in times if name.startswith("cuda")), None)
    for (name, all_steps), seconds in times.items():
        if all_steps:
            show_times(f"{name}, all steps", seconds, "without", times[name, False], "<=", 2)
            continue
        if peer is None:
            print(f"  {name:<24}{1e3 * seconds:9.3f} ms  OpenCV's kernel does not run here")
        else:
            show_times(name, seconds, "OpenCV", peer, ">=", target)
        if cuda and name.startswith("opencl") and (name, True) in times:  # the headline only
            show_times(name, seconds, cuda, times[cuda, False], "<=", 1.15)


class Speed:
    """The speed rows. Data is resident on each device, and outputs are reused."""

    def __init__(self, library: Library, devices: list[str], seconds: float) -> None:
        self.library, self.seconds = library, seconds
        self.cpus = [name for name in devices if name == "cpu"]
        self.gpus = [name for name in devices if name != "cpu"]
        self.differed = False

    def compare(self, case: Case, cpu_target: float, gpu_target: float, *, all_steps: bool) -> None:
        print(f"\n{case} disparities")
        pairs = [
            self.library.scene(case.width, case.height, case.disparities, seed)
            for seed in range(PAIRS)
        ]
        if self.cpus:
            self.compare_on(self.cpus, case, pairs, cpu_target, all_steps=all_steps)
        if self.gpus:
            self.compare_on(self.gpus, case, pairs, gpu_target, all_steps=all_steps)

    def compare_on(
        self, devices: list[str], case: Case, pairs: list[Pair], target: float, *, all_steps: bool
    ) -> None:
        on_gpu = devices != self.cpus
        with ExitStack() as stack:
            ours = {
                (name, steps): stack.enter_context(
                    closing(Ours(self.library, name, pairs, case.options(all_steps=steps)))
                )
                for name in devices
                for steps in ((False, True) if all_steps else (False,))
            }
            first = ours[devices[0], False]
            theirs = Theirs(pairs, first.plan.options(), opencl=on_gpu)
            fell_back = on_gpu and not theirs.runs_its_kernel()
            if on_gpu:
                warm_up(first, PAIRS, GPU_WARM_UP_SECONDS)
            matchers: list[Matcher] = [theirs, *ours.values()]
            peer, *others = race(matchers, PAIRS, self.seconds)
            times = dict(zip(ours, others, strict=True))
            show_race(times, None if fell_back else peer, target)
            for (name, _), timed in ours.items():
                if on_gpu:
                    self.differed |= differs_from_cpu(self.library, name, timed, pairs[0])
            note_disagreement(first, theirs)


def choose_devices(library: Library, wanted: list[str] | None, only: str | None) -> list[str]:
    """Those named, else the CPU and each backend's first GPU. Prints them and the peer's."""
    infos = {info.name.decode(): info for info in library.devices()}
    gpus = [name for name, info in infos.items() if info.is_gpu]
    firsts = [
        next((name for name in gpus if name.startswith(backend)), None)
        for backend in ("cuda", "opencl")
    ]
    names = sorted(wanted) if wanted else ["cpu", *filter(None, firsts)]
    names = [name for name in names if only in (None, "cpu" if name == "cpu" else "gpu")]
    if not names:
        sys.exit(f"no device is left by --only {only}")
    for name in names:
        if name not in infos:
            sys.exit(f"no device {name}; there are {', '.join(infos)}")
        print(f"{name:<10}{infos[name].description.decode()} ({infos[name].detail.decode()})")
    print(f"OpenCV    {cv2.__version__}, {cv2.getNumThreads()} threads")
    if names != ["cpu"]:
        # OpenCV reads these when it first uses OpenCL: our loader, and any platform's GPU.
        os.environ.setdefault("OPENCV_OPENCL_RUNTIME", "libOpenCL.so.1")
        os.environ.setdefault("OPENCV_OPENCL_DEVICE", ":GPU:0")
        if cv2.ocl.useOpenCL():
            print(f"          OpenCL on {cv2.ocl.Device.getDefault().name()}")
        else:
            print("          it finds no GPU: try OCL_ICD_FILENAMES=libnvidia-opencl.so.1")
    return names


def command_for(build: Path, folder: Path, output: Path) -> tuple[list[str | Path], dict[str, str]]:
    meta = dict(line.split() for line in (folder / "meta.txt").read_text().splitlines())
    images = [folder / "left.png", folder / "right.png"]
    return [
        build / "lockstep",
        "stereo",
        *images,
        "-o",
        output,
        "--disparities",
        meta["disparities"],
        "--quiet",
    ], meta


def cold(build: Path, pairs: Path, scratch: Path) -> None:
    print("\nThe whole command on cones, PNG to PNG, in a new process each time")
    command, _ = command_for(build, pairs / "cones", scratch / "cones.png")
    times = []
    for _ in range(15):
        start = time.perf_counter()
        subprocess.run(command, check=True)
        times.append(time.perf_counter() - start)
    show("auto", "", 1e3 * statistics.median(times), "<=", 40, " ms")


def accuracy(method: str, build: Path, pairs: Path, scratch: Path) -> None:
    print(f"\n{method.upper()}'s defaults: density, wrong among valid, and wrong after --fill")
    rows = []
    for folder in sorted(path.parent for path in pairs.glob("*/meta.txt")):
        command, meta = command_for(build, folder, scratch / "result.npy")
        truth = next(folder.glob("truth.*"))
        command += ["--method", method, "--json", "--truth", truth]
        if truth.suffix != ".pfm":
            command += ["--truth-scale", meta["scale"]]
        plain, filled = (
            json.loads(subprocess.check_output([*command, *more])) for more in ([], ["--fill"])
        )
        rows.append((plain["density"], plain["bad2_valid"], filled["bad2"]))
        print(f"  {folder.name:<24}" + "".join(f"{figure:8.2f}%" for figure in rows[-1]))
    labels = {"density": ">=", "wrong among valid": "<=", "wrong after fill": "<="}
    columns = zip(labels.items(), ACCURACY_TARGETS[method], zip(*rows, strict=True), strict=True)
    for (label, bound), target, column in columns:
        if target:
            show(f"mean {label}", "", statistics.mean(column), bound, target, "%")


def peak_bytes(build: Path) -> int:
    """Matches the largest case on the CPU; returns the most memory that this process has held."""
    library = Library(build)
    left, right = library.scene(LARGEST.width, LARGEST.height, LARGEST.disparities, 0)
    result = np.empty(left.shape, np.float32)
    with closing(Plan(library, "cpu", left, LARGEST.options(all_steps=True))) as plan:
        plan.run(view(left), view(right), view(result))
    # getrusage() would report the parent's peak, which a new process inherits.
    return memory_figure("VmHWM")


def memory(build: Path) -> None:
    print(
        f"\nPeak memory at {LARGEST.width}x{LARGEST.height} with {LARGEST.disparities} disparities"
    )
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        peak = process.submit(peak_bytes, build).result()
    show("cpu", "images, result and Python included", peak / 1e6, "<=", 1000, " MB")


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    for part in PARTS:
        parser.add_argument(f"--{part}", action="store_true", help="run this part (default: all)")
    parser.add_argument(
        "--case",
        action="append",
        default=[],
        type=partial(parse_case, Case),
        metavar="WxH,WINDOW,DISPARITIES",
        help="time this case",
    )
    parser.add_argument(
        "--section", action="append", choices=SECTIONS, help="run this section of --signal"
    )
    parser.add_argument(
        "--device",
        action="append",
        help="as `lockstep devices` names it (default: the CPU and the GPUs)",
    )
    parser.add_argument("--only", choices=("cpu", "gpu"), help="leave out the other devices")
    parser.add_argument(
        "--build", type=Path, default=Path(__file__).parents[1] / "build", help="the build folder"
    )
    parser.add_argument("--seconds", type=float, default=0.2, help="time to spend on each figure")
    parser.add_argument(
        "--scale", type=float, default=1, help="times the usual rows of matrices and graphs"
    )
    semiglobal.add_options(parser)
    sparse_tables.add_options(parser)
    graphs.add_options(parser)
    return parser.parse_args()


def main() -> int:
    arguments = parse_arguments()
    build = arguments.build.resolve()
    arguments.sgm |= bool(arguments.sgm_table or arguments.sgm_case)
    arguments.signal |= bool(arguments.section)
    arguments.spmv |= bool(arguments.table or arguments.matrix or arguments.type)
    arguments.graph |= bool(arguments.graph_table)
    parts = [part for part in PARTS if getattr(arguments, part)]
    if not parts and not arguments.case:
        parts = list(PARTS)
    library = Library(build)
    devices = choose_devices(library, arguments.device, arguments.only)
    speed = Speed(library, devices, arguments.seconds)
    if "headline" in parts:
        speed.compare(HEADLINE, 4, 10, all_steps=True)
    for case in [*(SWEEP if "sweep" in parts else ()), *arguments.case]:
        speed.compare(case, 3, 3, all_steps=False)
    if "sgm" in parts:
        tables = semiglobal.choose_tables(arguments)
        speed.differed |= semiglobal.measure(library, devices, tables, arguments)
        parts += [f"sgm {table}" for table in tables]
    data = os.environ.get("LOCKSTEP_TEST_DATA")
    with_data: dict[str, Callable[[Path, Path, Path], None]] = {
        "cold": cold,
        "accuracy": partial(accuracy, "sad"),
        "sgm accuracy": partial(accuracy, "sgm"),
    }
    for name, part in with_data.items():
        if name in parts and data and (build / "lockstep").exists():
            with tempfile.TemporaryDirectory() as scratch:
                part(build, Path(data) / "stereo", Path(scratch))
        elif name in parts:
            print(f"\nSkipped {name}: it needs $LOCKSTEP_TEST_DATA and the command")
    if "memory" in parts:
        memory(build)
    if "python" in parts:
        import package  # only this part needs lockstep to be importable

        package.measure(library, devices, arguments.seconds)
    differed = "sobel" in parts and edges.measure(library, build, devices, arguments.seconds)
    if "signal" in parts:
        sections = {name: SECTIONS[name] for name in arguments.section or SECTIONS}
        differed |= spectra.measure(library, build, devices, arguments.seconds, sections)
    if "spmv" in parts:
        differed |= sparse_tables.measure(library, build, devices, arguments)
    if "graph" in parts:
        differed |= graphs.measure(library, build, devices, arguments)
    return int(speed.differed or differed)


if __name__ == "__main__":
    sys.exit(main())
