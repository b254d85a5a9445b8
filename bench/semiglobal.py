"""Semi-global matching's speed: beside OpenCV's StereoSGBM on the CPU, and libSGM's on a GPU."""

from __future__ import annotations

import argparse
from contextlib import ExitStack, closing
from functools import partial
from typing import NamedTuple

from library import OFF, SGM, Library, OutOfMemoryError, StereoOptions
from matchers import (
    GPU_WARM_UP_SECONDS,
    PAIRS,
    Ours,
    Pair,
    Theirs,
    differs_from_cpu,
    note_disagreement,
    parse_case,
    race,
    warm_up,
)
from report import show_times


class Case(NamedTuple):
    width: int
    height: int
    paths: int
    disparities: int

    def __str__(self) -> str:
        return f"{self.width}x{self.height}, {self.paths} paths, {self.disparities} disparities"

    def options(self) -> StereoOptions:
        """Subpixel, the median and the left-right check, as the peers have, and no speckle."""
        return StereoOptions(SGM, self.disparities, paths=self.paths, speckle=OFF)


# libSGM is in no package, so these are its seconds on an H200, with a census of 9x7.
LIBSGM = {
    Case(1920, 1080, 4, 128): 2.66e-3,
    Case(1242, 375, 4, 128): 1.36e-3,
    Case(1920, 1080, 8, 128): 3.90e-3,
    Case(1242, 375, 8, 128): 1.67e-3,
}
LIBSGM_TARGETS = {4: 2.5, 8: 2}  # by the number of paths
SWEEP = (
    Case(384, 288, 4, 16),
    Case(450, 375, 4, 64),
    Case(641, 479, 4, 48),
    Case(741, 497, 4, 80),
    Case(1283, 721, 4, 96),
    Case(1283, 721, 8, 96),
    Case(1921, 1081, 4, 144),
    Case(1920, 1080, 4, 256),
    Case(2561, 1001, 4, 400),
)
LARGEST = Case(6000, 4000, 4, 320)
TABLES = ("headline", "sweep", "largest", "accuracy")


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--sgm-table", action="append", choices=TABLES, help="run this table of --sgm"
    )
    parser.add_argument(
        "--sgm-case",
        action="append",
        default=[],
        type=partial(parse_case, Case),
        metavar="WxH,PATHS,DISPARITIES",
        help="time this case of --sgm",
    )


def choose_tables(arguments: argparse.Namespace) -> list[str]:
    """Accuracy is the same on every device, so a run for GPUs alone has it only on request."""
    if arguments.sgm_table or arguments.sgm_case:
        return list(arguments.sgm_table or ())
    return [table for table in TABLES if table != "accuracy" or arguments.only != "gpu"]


def show_alone(name: str, case: Case, seconds: float, remark: str = "") -> None:
    rate = case.width * case.height * case.disparities / seconds / 1e9
    print(f"  {name:<24}{1e3 * seconds:9.4f} ms  {rate:.1f} G candidates a second{remark}")


def compare_on_cpu(library: Library, case: Case, pairs: list[Pair], seconds: float) -> None:
    with closing(Ours(library, "cpu", pairs, case.options())) as ours:
        theirs = Theirs(pairs, ours.plan.options(), opencl=False)
        peer, own = race([theirs, ours], len(pairs), seconds)
        if case.paths == 4:
            show_times("cpu", own, "OpenCV", peer, ">=", 3)
        else:
            show_alone("cpu", case, own, f", {peer / own:.2f}x OpenCV, which has fewer paths")
        note_disagreement(ours, theirs)


def compare_on_gpus(
    library: Library, names: list[str], case: Case, pairs: list[Pair], seconds: float
) -> bool:
    """Returns whether a result differed from the CPU's."""
    with ExitStack() as stack:
        ours = [
            stack.enter_context(closing(Ours(library, name, pairs, case.options())))
            for name in names
        ]
        warm_up(ours[0], len(pairs), GPU_WARM_UP_SECONDS)
        times = dict(zip(names, race(ours, len(pairs), seconds), strict=True))
        cuda = next((name for name in names if name.startswith("cuda")), None)
        for name, own in times.items():
            if name.startswith("cuda") and case in LIBSGM:
                show_times(name, own, "libSGM", LIBSGM[case], ">=", LIBSGM_TARGETS[case.paths])
            elif name.startswith("opencl") and cuda:
                show_times(name, own, cuda, times[cuda], "<=", 1.15)
            else:
                show_alone(name, case, own)
        checks = zip(names, ours, strict=True)
        return sum(differs_from_cpu(library, name, timed, pairs[0]) for name, timed in checks) > 0


def draw(library: Library, case: Case, count: int) -> list[Pair]:
    print(f"\nSGM, {case}")
    return [library.scene(case.width, case.height, case.disparities, seed) for seed in range(count)]


def measure(
    library: Library, devices: list[str], tables: list[str], arguments: argparse.Namespace
) -> bool:
    """Runs the tables of speed, with resident data. Returns whether any result differed."""
    gpus = [name for name in devices if name != "cpu"]
    cases = [*(LIBSGM if "headline" in tables else ()), *(SWEEP if "sweep" in tables else ())]
    if gpus and "headline" in tables:
        print("\nlibSGM's times are those of an H200, whichever GPU this is")
    differed = False
    for case in [*cases, *arguments.sgm_case]:
        pairs = draw(library, case, PAIRS)
        if "cpu" in devices:
            compare_on_cpu(library, case, pairs, arguments.seconds)
        if gpus:
            differed |= compare_on_gpus(library, gpus, case, pairs, arguments.seconds)
    if gpus and "largest" in tables:
        pairs = draw(library, LARGEST, 1)
        for name in gpus:  # one at a time, since two backends may share a GPU's memory
            try:
                differed |= compare_on_gpus(library, [name], LARGEST, pairs, arguments.seconds)
            except OutOfMemoryError as refusal:
                print(f"  {name:<24}{refusal}")
    return differed
