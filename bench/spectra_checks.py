"""The samples that spectra.py times, and the checking of what comes of them."""

from __future__ import annotations

import functools
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from cpu_chain import CpuChain, aligned
from cuda_chain import CudaChain
from library import Image, Library
from signals import Job, Ours, compute

SPARE_BYTES = 64
CHECKED_SAMPLES = 1 << 18  # at each end, where each frame has a result of its own
TOLERANCE, PEER_TOLERANCE = 1e-6, 1e-3  # a peer's long sums are plain float32


@functools.cache
def noise(size: int, floats: bool, seed: int) -> Image:
    generator, block = np.random.default_rng(seed), aligned(size + SPARE_BYTES, "uint8")
    if floats:
        block.view(np.float32)[:] = generator.random(block.size // 4, np.float32) - 0.5
    else:
        block.view(np.uint64)[:] = generator.bit_generator.random_raw(block.size // 8)
    return block


def fill(job: Job, size: int, least_frames: int = 1) -> Job:
    return replace(job, samples=job.samples or max(size // job.step, least_frames * job.size))


def samples_for(job: Job, seed: int = 0) -> Image:
    return noise(job.samples * job.step, job.dtype.kind == "f", seed)


def distance(found: Image, expected: Image) -> float:
    wide = expected.astype(np.result_type(expected, np.float64))
    return float(np.linalg.norm(found - wide) / np.linalg.norm(wide))


class Checker:
    def __init__(self, library: Library) -> None:
        self.library, self.differed = library, False
        self.expected = functools.lru_cache(2)(lambda *key: list(self.compute_parts(*key)))

    def compute_parts(self, oracle: str, job: Job) -> Iterator[tuple[slice, Image]]:
        """Parts of the result for the first set of samples."""
        raw = samples_for(job)
        if job.operation == "spectrum":
            yield slice(None), compute(self.library, oracle, job, raw)
            return
        frames = min(job.frames, max(1, CHECKED_SAMPLES // job.size))
        few = replace(job, samples=frames * job.size)
        for first in (0, job.frames - frames):
            part = compute(self.library, oracle, few, raw[first * job.size * job.step :])
            yield slice(first * job.bins, (first + frames) * job.bins), part

    def check(self, name: str, timed: Ours | CpuChain | CudaChain, oracle: str) -> str:
        """Words for how the timed output compares."""
        timed.run(0)
        parts = self.expected(oracle, timed.job)
        error = float(np.max([distance(timed.result(part), right) for part, right in parts]))
        allowed = 0 if timed.job.operation == "convert" else TOLERANCE * (1 + (oracle == "cpu"))
        self.judge(name, error, allowed if isinstance(timed, Ours) else PEER_TOLERANCE)
        return f"{error:.1e} from {oracle}" if error else f"same as {oracle}"

    def judge(self, name: str, error: float, allowed: float) -> None:
        if not error <= allowed:
            print(f"  {name} DIFFERS, by {error:.2g}")
            self.differed = True
