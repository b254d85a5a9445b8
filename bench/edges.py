"""Sobel beside OpenCV, NPP and the speed of a copy: the part `sobel` of peers.py."""

from __future__ import annotations

import os
import statistics
import subprocess
import tempfile
import time
from contextlib import ExitStack, closing
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from ceilings import Ceilings
from filters import REPLICATE, Job, Npp, OpenCv, Ours
from library import TYPES, Array, Device, Image, Library, view
from matchers import Timed, race
from nvidia import NPP_MASKS, Cuda
from report import show, show_times

SETS = 3  # of arrays, used in turn, so that a large image is not found in a cache
GPU_BURST = 30
DX, BOTH, MAGNITUDE = ("dx",), ("dx", "dy"), ("magnitude",)


class Row(NamedTuple):
    """A job, and the ratios wanted. The headline is held to the speed of a copy too."""

    job: Job
    opencv: float = 1.5
    npp: float = 1.5
    headline: bool = False


ROWS = (
    Row(Job(7680, 4320, DX), 3, 1.8, headline=True),
    Row(Job(7680, 4320, BOTH), 2, 2.7, headline=True),
    Row(Job(7680, 4320, MAGNITUDE, "l1"), 10, 4.5, headline=True),
    Row(Job(7680, 4320, MAGNITUDE), 10, 4.5, headline=True),
    Row(Job(1920, 1080, BOTH), npp=2),
    Row(Job(1920, 1080, MAGNITUDE), npp=2),
    Row(Job(640, 480, DX), 2),
    Row(Job(640, 480, BOTH), 2),
    Row(Job(640, 480, MAGNITUDE), 2),
    Row(Job(7679, 4319, DX)),
    Row(Job(7679, 4319, BOTH)),
    Row(Job(4001, 3001, MAGNITUDE)),
    Row(Job(4000, 3000, BOTH, skew=3)),
    Row(Job(4000, 3000, ("angle",))),
    Row(Job(4000, 3000, MAGNITUDE, channels=3)),
    Row(Job(4000, 3000, BOTH, size=5)),
    Row(Job(4000, 3000, MAGNITUDE, size=7)),
    Row(Job(4000, 3000, MAGNITUDE, dtype="uint16")),
    Row(Job(4000, 3000, BOTH, dtype="float32")),
    Row(Job(4001, 3001, MAGNITUDE, dtype="float32", size=5)),
)


class Bench(Ceilings):
    def __init__(
        self, library: Library, devices: list[str], seconds: float, stack: ExitStack
    ) -> None:
        super().__init__(library, devices, stack)
        self.library, self.seconds = library, seconds
        self.differed = False

    def prepare(
        self, stack: ExitStack, name: str, job: Job, images: list[Image]
    ) -> tuple[Ours, list[list[Array]]]:
        """A plan with resident arrays. On a GPU it takes NPP's border."""
        holder = stack.enter_context(closing(Device(self.library, name)))
        held = [job.crop(holder.upload(image)) for image in images]
        border, burst = (0, SETS) if name == "cpu" else (REPLICATE, GPU_BURST)
        ours = stack.enter_context(closing(Ours(self.library, name, job, held[0], border)))
        sets = [[image, *map(ours.upload, ours.blanks)] for image in held]
        ours.use(sets, burst)
        return ours, sets

    def show_share(self, name: str, row: Row, ours: Ours, seconds: float, target: float) -> None:
        if row.headline:
            rate = (row.job.width * row.job.height + sum(b.nbytes for b in ours.blanks)) / seconds
            figures = f"{rate / 1e9:9.0f} GB/s of a copy's"
            show(name, figures, 100 * rate / self.copy_rates[name], ">=", target, "%")

    def compare(self, job: Job, name: str, ours: Image, theirs: Image) -> None:
        """But for the edges, the angle's convention and the rounding of colour, peers agree."""
        if job.channels == 1 and job.outputs != ("angle",):
            inside = np.s_[3:-3, 3:-3]
            if not np.allclose(np.abs(ours[inside]), np.abs(theirs[inside]), 1e-5, 1):
                print(f"  Lockstep DIFFERS from {name}")
                self.differed = True

    def on_cpu(self, row: Row, images: list[Image]) -> None:
        with ExitStack() as stack:
            ours, _ = self.prepare(stack, "cpu", row.job, images)
            theirs = OpenCv(row.job, images, SETS)
            mine, peer = (each / SETS for each in race([ours, theirs], 1, self.seconds))
            show_times("cpu", mine, "OpenCV", peer, ">=", row.opencv)
            self.show_share("cpu", row, ours, mine, 70)
            self.compare(row.job, "OpenCV", ours.result(), theirs.result())

    def on_gpus(self, row: Row, images: list[Image]) -> None:
        job = row.job
        with ExitStack() as stack:
            plans = [self.prepare(stack, name, job, images) for name in self.gpus]
            first, sets = plans[0]
            timed: list[Timed] = [plan for plan, _ in plans]
            if self.cuda and self.cuda.npp and job.size in NPP_MASKS:
                timed.append(Npp(self.library, self.cuda, first, job, sets, GPU_BURST))
            times = [each / GPU_BURST for each in race(timed, 1, self.seconds)]
            if len(timed) > len(plans):
                show_times(self.gpus[0], times[0], "NPP", times[-1], ">=", row.npp)
                theirs = (
                    first.result()
                    .view("float32" if job.dtype == "uint16" else first.blanks[0].dtype)
                    .copy()
                )
                first.run(0)
                self.compare(job, "NPP", first.result(), theirs)
            else:
                print(f"  {self.gpus[0]:<24}{1e3 * times[0]:9.4f} ms  NPP does not run this here")
            if self.cuda:
                self.show_share(self.gpus[0], row, first, times[0], 85)
            for name, seconds in zip(self.gpus[1:], times[1:], strict=False):
                if row.headline:
                    show_times(name, seconds, self.gpus[0], times[0], "<=", 1.15)
                else:
                    print(f"  {name:<24}{1e3 * seconds:9.4f} ms")

    def host_to_host(self, cuda: Cuda, width: int, height: int, frames: int) -> None:
        """The magnitude has twice the image's bytes, so the way back is the busier."""
        print(f"\nHost to host: {frames} of {width}x{height} a call, L2 magnitude")
        job = Job(width, height, MAGNITUDE)
        stack = np.tile(job.image(0), (frames, 1, 1))
        ways = [(name, "", np.copy) for name in self.gpus] + [(self.gpus[0], ", pinned", cuda.pin)]
        for name, label, place in ways:
            image, result = place(stack), place(np.zeros(stack.shape, np.int16))
            like = Array(image.ctypes.data, TYPES["uint8"], 4, (*stack.shape, 1))
            with closing(Ours(self.library, name, job, like, 0)) as ours:
                ours.use([[like, view(result)]], 1)
                (seconds,) = race([ours], 1, self.seconds)
            rate = result.nbytes / seconds
            figures = (
                f"{1e3 * seconds / frames:9.3f} ms a frame; link {self.link_rate / 1e9:.0f} GB/s"
            )
            show(name + label, figures, 100 * rate / self.link_rate, ">=", 80, "%")
        cuda.unpin()


def photograph(library: Library) -> Image:
    """A 1920x1080 mosaic of the public pairs if they are there, or else a generated scene."""
    data = os.environ.get("LOCKSTEP_TEST_DATA")
    paths = sorted(Path(data).glob("stereo/*/left.png")) if data else []
    tiles = [np.asarray(cv2.imread(str(path)))[:270, :384] for path in paths]
    if not tiles:
        return np.dstack([library.scene(1920, 1080, 16, seed)[0] for seed in range(3)])
    return np.vstack([np.hstack([tiles[(x + y) % len(tiles)] for x in range(5)]) for y in range(4)])


def whole_command(build: Path, picture: Image, label: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        given, ours, theirs = (f"{folder}/{name}.png" for name in ("given", "ours", "theirs"))
        cv2.imwrite(given, picture, [cv2.IMWRITE_PNG_COMPRESSION, 6])
        rounds = []
        for _ in range(15):
            start = time.perf_counter()
            subprocess.run([build / "lockstep", "sobel", given, "-o", ours, "--quiet"], check=True)
            middle = time.perf_counter()
            grey = np.asarray(cv2.imread(given, cv2.IMREAD_GRAYSCALE))
            dx, dy = cv2.Sobel(grey, cv2.CV_32F, 1, 0), cv2.Sobel(grey, cv2.CV_32F, 0, 1)
            cv2.imwrite(theirs, cv2.convertScaleAbs(cv2.magnitude(dx, dy), alpha=0.25))
            rounds.append((middle - start, time.perf_counter() - middle))
        mine, peer = (statistics.median(times) for times in zip(*rounds, strict=True))
        show_times(label, mine, "OpenCV", peer, ">=", 2)
        ratio = Path(ours).stat().st_size / Path(theirs).stat().st_size
        show(label, "  the file's size, to OpenCV's", ratio, "<=", 1.2, "x")


def measure(
    library: Library, build: Path, devices: list[str], seconds: float, rows: tuple[Row, ...] = ROWS
) -> bool:
    """Prints every figure. Returns whether a peer's results differed."""
    print("\nSobel")
    with ExitStack() as stack:
        bench = Bench(library, devices, seconds, stack)
        for row in rows:
            print(f"\n{row.job}")
            images = [row.job.image(seed) for seed in range(SETS)]
            if "cpu" in devices:
                bench.on_cpu(row, images)
            if bench.gpus:
                bench.on_gpus(row, images)
        if bench.cuda:
            for size in (1920, 1080, 32), (7680, 4320, 1), (1920, 1080, 1):
                bench.host_to_host(bench.cuda, *size)
    if "cpu" in devices and (build / "lockstep").exists():
        print("\nThe whole command, 1920x1080 PNG to PNG, in a new process; OpenCV is warm")
        colour = photograph(library)
        whole_command(build, colour, "RGB")
        whole_command(build, cv2.cvtColor(colour, cv2.COLOR_BGR2GRAY), "grey")
    return bench.differed
