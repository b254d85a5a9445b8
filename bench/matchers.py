"""Lockstep and OpenCV's matchers behind one interface, and the timing of them in turn."""

from __future__ import annotations

import argparse
import statistics
import time
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any, Protocol

import cv2
import numpy as np
from library import SGM, Image, Library, Plan, StereoOptions, view

Pair = tuple[Image, Image]
PAIRS = 3
ROUNDS = 5
GPU_WARM_UP_SECONDS = 0.3


class Timed(Protocol):
    def run(self, index: int) -> None: ...
    def wait(self) -> None: ...


class Matcher(Timed, Protocol):
    """Holds some pairs where it works on them, each with an output that it reuses."""

    def result(self, index: int) -> Image:
        """In pixels, NaN where there is no answer."""


class Ours:
    def __init__(
        self, library: Library, device: str, pairs: Sequence[Pair], options: StereoOptions
    ) -> None:
        self.plan = Plan(library, device, pairs[0][0], options)
        self._blank = np.zeros(pairs[0][0].shape, np.float32)
        self._frames = [[self.plan.upload(each) for each in (*pair, self._blank)] for pair in pairs]

    def run(self, index: int) -> None:
        self.plan.run(*self._frames[index % len(self._frames)])

    def wait(self) -> None:
        self.plan.wait()

    def result(self, index: int) -> Image:
        result = np.empty_like(self._blank)
        self.plan.copy(view(result), self._frames[index][2])
        return result

    def close(self) -> None:
        self.plan.close()


def stereo_bm(options: StereoOptions) -> Any:
    """StereoBM with prefilter, uniqueness and subpixel: the steps that its OpenCL kernel has."""
    matcher = cv2.StereoBM.create(options.disparities, options.window)
    matcher.setPreFilterType(cv2.STEREO_BM_PREFILTER_XSOBEL)
    matcher.setPreFilterCap(15)  # above 31 it leaves its vector code, which would flatter us
    matcher.setUniquenessRatio(options.uniqueness)
    matcher.setTextureThreshold(0)  # with any other it silently takes the CPU
    return matcher


def stereo_sgbm(options: StereoOptions) -> Any:
    """StereoSGBM's fastest mode, with the left-right check. It always has subpixel and a median."""
    block = 3
    return cv2.StereoSGBM.create(
        numDisparities=options.disparities,
        blockSize=block,
        P1=8 * block**2,
        P2=32 * block**2,
        disp12MaxDiff=options.left_right,
        uniquenessRatio=options.uniqueness,
        speckleWindowSize=0,
        mode=cv2.STEREO_SGBM_MODE_SGBM_3WAY,
    )


class Theirs:
    def __init__(self, pairs: Sequence[Pair], options: StereoOptions, *, opencl: bool) -> None:
        self._matcher = (stereo_sgbm if options.method == SGM else stereo_bm)(options)
        self._opencl = opencl
        place: Any = cv2.UMat if opencl else np.copy
        blank = np.zeros(pairs[0][0].shape, np.int16)
        self._frames = [[place(each) for each in (*pair, blank)] for pair in pairs]

    def run(self, index: int) -> None:
        self._matcher.compute(*self._frames[index % len(self._frames)])

    def wait(self) -> None:
        if self._opencl:
            cv2.ocl.finish()

    def result(self, index: int) -> Image:
        output = self._frames[index][2]
        sixteenths = output.get() if self._opencl else output
        return np.where(sixteenths < 0, np.nan, sixteenths / np.float32(16))

    def runs_its_kernel(self) -> bool:
        """StereoBM silently takes the CPU if its OpenCL kernel fails. Only the CPU code has the
        left-right check, so the kernel ran if switching that on drops no pixels."""
        holes = []
        for limit in (0, -1):
            self._matcher.setDisp12MaxDiff(limit)
            self.run(0)
            holes.append(int(np.isnan(self.result(0)).sum()))
        return holes[0] == holes[1]


def note_disagreement(ours: Matcher, theirs: Matcher) -> None:
    """Says so if they are over a pixel apart on most of the pixels that both answer."""
    gaps = np.abs(ours.result(0) - theirs.result(0))
    if (share := 100 * int((gaps <= 1).sum()) / max(1, int(np.isfinite(gaps).sum()))) < 50:
        print(f"  note: only {share:.0f}% of OpenCV's answers are within a pixel of ours")


def differs_from_cpu(library: Library, name: str, timed: Ours, first: Pair) -> bool:
    """Whether a device's result for its first pair does, which it also prints."""
    with closing(Ours(library, "cpu", [first], timed.plan.options())) as cpu:
        cpu.run(0)
        differs = cpu.result(0).tobytes() != timed.result(0).tobytes()
    if differs:
        print(f"  {name} DIFFERS from the CPU")
    return differs


def parse_case(kind: Callable[..., object], text: str) -> object:
    """A case of this kind, from a size and two more numbers on the command line."""
    try:
        return kind(*map(int, text.replace("x", ",").split(",")))
    except (TypeError, ValueError):
        raise argparse.ArgumentTypeError(f"{text!r} is not like 1280x720,N,64") from None


def time_batch(matcher: Timed, first: int, count: int) -> float:
    start = time.perf_counter()
    for index in range(first, first + count):
        matcher.run(index)
    matcher.wait()
    return (time.perf_counter() - start) / count


def warm_up(matcher: Timed, pairs: int, seconds: float) -> float:
    """Runs every pair and goes on for `seconds`; returns the time of the last run."""
    each = time_batch(matcher, 0, pairs)
    end = time.perf_counter() + seconds
    while time.perf_counter() < end:
        each = time_batch(matcher, 0, 1)
    return each


def race(matchers: Sequence[Timed], pairs: int, seconds: float) -> list[float]:
    """Each one's median seconds a run. They take turns at batches of runs, queued back to back,
    so that a busy spell on the machine falls on them all."""
    batch = seconds / ROUNDS
    counts = [max(1, round(batch / warm_up(each, pairs, batch))) for each in matchers]
    rounds = [
        [
            time_batch(each, turn * count, count)
            for each, count in zip(matchers, counts, strict=True)
        ]
        for turn in range(ROUNDS)
    ]
    return [statistics.median(times) for times in zip(*rounds, strict=True)]
