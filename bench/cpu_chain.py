"""The signal family's peers on a CPU: the VOLK and FFTW chain of cpu_chain.c, and SciPy."""

from __future__ import annotations

import ctypes
import math
import os
import timeit
from collections.abc import Sequence
from ctypes import byref, c_int, c_int64, c_void_p
from pathlib import Path

import numpy as np
from library import Device, Image, Library
from signals import OPERATIONS, Job

THREADS = len(os.sched_getaffinity(0))
BATCH_SAMPLES = 512  # whose floats, spectra, window and sums fit the first-level cache
TASK_SAMPLES = 1 << 15  # fewer are not worth another thread
LINE = 64


class Chain(ctypes.Structure):
    _fields_ = (
        *((name, c_int) for name in ("operation", "width", "parts", "size", "hop", "bins")),
        *((name, c_int) for name in ("batch", "rows", "shares")),
        *((name, c_int64) for name in ("frames", "stride")),
        *((name, c_void_p) for name in ("samples", "window", "scratch", "result", "plan")),
    )


def aligned(count: int, dtype: str = "float32") -> Image:
    """Zeros from the start of a cache line."""
    size = count * np.dtype(dtype).itemsize
    block = np.zeros(size + LINE, np.uint8)
    return block[-block.ctypes.data % LINE :][:size].view(dtype)


class CpuChain(Device):
    """Runs on Lockstep's own threads. VOLK converts only signed numbers. Close it after use."""

    def __init__(self, library: Library, build: Path, job: Job, inputs: Sequence[Image]) -> None:
        self._module = ctypes.CDLL(str(build / "liblockstep_chain.so"))
        super().__init__(library, "cpu")
        self.job, self._inputs = job, [each.ctypes.data for each in inputs]
        batch, rows = max(1, BATCH_SAMPLES // job.size), max(job.rows, 1)
        # Several tasks a thread even out their speeds, unless each has long sums to add up.
        tasks = min(THREADS * (8 if job.size <= 1 << 16 else 1), job.samples // TASK_SAMPLES)
        shares = max(1, tasks // rows)
        stride = -(-2 * batch * job.size // LINE) * LINE
        self._scratch = aligned(3 * stride * THREADS)
        self._window = aligned(batch * job.size * job.parts)
        self._window[:] = np.tile(job.window(), batch)
        if job.operation == "spectrum":
            self._result = aligned(rows * shares * job.bins).reshape(rows, shares, -1)
            self._sums = self._result[:, 0] if shares == 1 else np.zeros_like(self._result[:, 0])
        else:
            shares = math.gcd(shares, job.frames // batch)
            self._result = aligned(job.frames * job.bins, job.result_type)
        self._chain = Chain(
            *(OPERATIONS.index(job.operation), job.dtype.itemsize, job.parts),
            *(job.size, job.hop, job.bins, batch, rows, shares, job.frames, stride, None),
            *(each.ctypes.data for each in (self._window, self._scratch, self._result)),
        )
        self._work = c_int64(rows * shares), self._module.lk_chain_task, byref(self._chain)
        if job.operation != "convert":
            self._module.lk_chain_plan(byref(self._chain), bytes(build / "fftw-wisdom"))

    def run(self, index: int) -> None:
        self._chain.samples = self._inputs[index % len(self._inputs)]
        self._check(self._c.lk_device_share_work(self._device, *self._work))
        if self.job.operation == "spectrum" and self._chain.shares > 1:
            np.add.reduce(self._result, 1, out=self._sums)

    def result(self, part: slice) -> Image:
        is_spectrum = self.job.operation == "spectrum"
        return (self.job.density(self._sums) if is_spectrum else self._result)[part]

    def close(self) -> None:
        self._module.lk_chain_destroy(byref(self._chain))
        super().close()


def time_scipy(job: Job, raw: Image) -> tuple[float, Image]:
    """The better of two runs of welch() from cu8, in single precision, and the spectrum."""
    from scipy import fft, signal  # type: ignore[import-untyped]

    results = []

    def run() -> None:
        floats = np.subtract(raw[: job.samples * job.step], np.float32(127.4))
        floats *= 1 / 128
        options = {"nperseg": job.size, "noverlap": job.size - job.hop, "detrend": False}
        results.append(signal.welch(floats.view(np.complex64), return_onesided=False, **options))

    with fft.set_workers(THREADS):
        seconds = min(timeit.repeat(run, repeat=2, number=1))
    return seconds, np.fft.fftshift(results[-1][1])
