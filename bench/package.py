"""Times the Python package: importing it, the cost of a call, and whole frames beside OpenCV."""

from __future__ import annotations

import importlib
import importlib.util
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from typing import Any

import cv2
import lockstep as lk
import numpy as np
from library import Image, Library, Plan, StereoOptions
from matchers import Pair, Theirs, race, stereo_bm
from report import show, show_times

PAIRS = 3
CALLS = 200  # few enough launches that a GPU's queue never fills and holds the host back
FRAMES = ((1920, 1080, 11, 128), (641, 479, 9, 48), (1242, 375, 11, 128), (3840, 2160, 11, 256))
BATCHES = ((64, 64, 1024), (320, 240, 256), (1920, 1080, 16))
IMPORT = (
    "import numpy, time; t = time.perf_counter(); import lockstep; print(time.perf_counter() - t)"
)


def importing() -> None:
    print("\nImporting the package, after NumPy")
    times = [float(subprocess.check_output([sys.executable, "-c", IMPORT])) for _ in range(9)]
    show("import lockstep", "", 1e3 * statistics.median(times), "<=", 20, " ms")


def frameworks(devices: Sequence[str]) -> Iterator[tuple[str, str, Callable[[Image], Any]]]:
    """The name, device and converter of each kind of array that is installed."""
    yield "NumPy", "cpu", np.copy
    cuda = "cuda:0" in devices
    if importlib.util.find_spec("torch"):
        torch = importlib.import_module("torch")
        yield "PyTorch", "cpu", torch.tensor
        if cuda:
            yield "PyTorch", "cuda:0", lambda image: torch.tensor(image).cuda()
    if cuda and importlib.util.find_spec("cupy"):
        yield "CuPy", "cuda:0", importlib.import_module("cupy").array


def host_seconds(loops: Sequence[Callable[[], None]], plan: Plan, seconds: float) -> list[float]:
    """Each loop's median time a call, taking turns. Queued work is waited for off the clock."""
    times: list[list[float]] = [[] for _ in loops]
    end = time.perf_counter() + seconds
    while len(times[0]) < 3 or time.perf_counter() < end:
        for loop, found in zip(loops, times, strict=True):
            start = time.perf_counter()
            loop()
            found.append((time.perf_counter() - start) / CALLS)
            plan.wait()
    return [statistics.median(each) for each in times]


def overhead(
    library: Library, name: str, device: str, put: Callable[[Image], Any], seconds: float
) -> None:
    image, blank = np.zeros((4, 16), np.uint8), np.zeros((4, 16), np.float32)
    left, right, out = put(image), put(image), put(blank)
    explicit = lk.StereoPlan(left, disparities=16, window=5, raw=True)

    def new_result() -> None:
        for _ in range(CALLS):
            lk.stereo(left, right, disparities=16, window=5, raw=True)

    def given_result() -> None:
        for _ in range(CALLS):
            lk.stereo(left, right, disparities=16, window=5, raw=True, out=out)

    def planned() -> None:
        for _ in range(CALLS):
            explicit(left, right)

    options = StereoOptions(disparities=16, window=5, raw=True)
    with closing(Plan(library, device, image, options)) as plan:
        arrays = [plan.upload(each) for each in (image, image, blank)]
        loops = [lambda: plan.repeat(CALLS, *arrays), new_result, given_result, planned]
        in_c, *others = (1e6 * each for each in host_seconds(loops, plan, 5 * seconds))
    new, given, by_plan = (each - in_c for each in others)
    figures = f"C {in_c:.2f}; out= +{given:.2f}; plan +{by_plan:.2f}"
    show(f"{name} on {device}", figures, new, "<=", 3 if name == "NumPy" else 15, " us")


class Call:
    """A function from NumPy arrays to a new one, as a matcher to race."""

    def __init__(self, function: Callable[[Image, Image], Image], pairs: Sequence[Pair]) -> None:
        self._function, self._pairs = function, pairs

    def run(self, index: int) -> None:
        self._latest = self._function(*self._pairs[index % len(self._pairs)])

    def wait(self) -> None:
        """It has returned its result already."""

    def result(self, index: int) -> Image:
        self.run(index)
        return self._latest


def opencv_calls(pairs: Sequence[Pair], options: StereoOptions, *, on_gpu: bool) -> list[Call]:
    """Each way that it has to go from NumPy to NumPy; the fastest counts."""
    matcher = stereo_bm(options)
    if not on_gpu:
        return [Call(matcher.compute, pairs)]
    if not Theirs(pairs, options, opencl=True).runs_its_kernel():
        return []
    umat: Any = cv2.UMat
    kept = umat(np.zeros(pairs[0][0].shape, np.int16))
    return [
        Call(lambda left, right: matcher.compute(umat(left), umat(right), kept).get(), pairs),
        Call(lambda left, right: matcher.compute(left, right, kept).get(), pairs),
    ]


def frames(library: Library, device: str, job: tuple[int, ...], seconds: float) -> None:
    width, height, window, disparities = job
    pairs = [library.scene(width, height, disparities, seed) for seed in range(PAIRS)]
    lean: Any = dict.fromkeys(("texture", "left_right", "speckle"), False)
    lean |= {"window": window, "disparities": disparities}

    def stereo(left: Image, right: Image) -> Any:
        return lk.stereo(left, right, device=device, **lean)

    ours = Call(stereo, pairs)
    if ours.result(0).tobytes() != lk.stereo(*pairs[0], device="cpu", **lean).tobytes():
        sys.exit(f"{device} DIFFERS from the CPU")
    options = StereoOptions(disparities=disparities, window=window, uniqueness=5)
    theirs = opencv_calls(pairs, options, on_gpu=device != "cpu")
    time_taken, *peers = race([ours, *theirs], PAIRS, seconds)
    label = f"{device}, {width}x{height}"
    if peers:
        show_times(label, time_taken, "OpenCV", min(peers), ">=", 4 if job == FRAMES[0] else 2)
    else:
        print(f"  {label:<24}{1e3 * time_taken:9.3f} ms  OpenCV's kernel does not run here")
    if job != FRAMES[0]:
        return
    layouts: dict[str, Callable[[Image], Image]] = {
        "RGB": lambda image: np.dstack([image] * 3),
        "Fortran order": np.asfortranarray,
    }
    calls = [Call(stereo, [(f(a), f(b)) for a, b in pairs]) for f in layouts.values()]
    calls.append(Call(lk.StereoPlan(pairs[0][0], device=device, **lean), pairs))
    for name, each in zip([*layouts, "explicit plan"], race(calls, PAIRS, seconds), strict=True):
        print(f"    {name:<22}{1e3 * each:9.3f} ms")


def batch(library: Library, device: str, job: tuple[int, ...], seconds: float) -> None:
    width, height, count = job
    pair = library.scene(width, height, width // 4, 0)
    left, right = (np.stack([image] * count) for image in pair)

    def whole(left: Image, right: Image) -> Any:
        return lk.stereo(left, right, device=device, disparities=64)

    def loop(left: Image, right: Image) -> Any:
        return [whole(*each) for each in zip(left, right, strict=True)]

    times = race([Call(whole, [(left, right)]), Call(loop, [(left, right)])], 1, seconds)
    label = f"{device}, {width}x{height}"
    print(
        f"  {label:<24}{1e3 * times[0] / count:9.3f} ms  loop    {1e3 * times[1] / count:9.3f} ms"
    )


def measure(library: Library, devices: Sequence[str], seconds: float) -> None:
    importing()
    print("\nWhat a Python call adds to the C call, in microseconds of the calling thread")
    for name, device, put in frameworks(devices):
        overhead(library, name, device, put, seconds)
    print("\nNumPy in and a new NumPy array out, transfers included")
    for device in devices:
        for job in FRAMES:
            frames(library, device, job, seconds)
    print("\nA frame of a batch, with 64 disparities, beside a loop that keeps its results")
    for device in devices:
        for size in BATCHES:
            batch(library, device, size, seconds)
