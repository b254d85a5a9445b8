"""A job of the signal family, and Lockstep's plan for it."""

from __future__ import annotations

import ctypes
import time
from collections.abc import Sequence
from contextlib import closing
from ctypes import byref, c_bool, c_double, c_int, c_int64, c_void_p
from dataclasses import dataclass

import numpy as np
from library import OFF, TYPES, Array, Device, Image, Library, view

OPERATIONS = ("convert", "fft", "spectrum")  # in the order of lk_signal_operation
NUMBERS = {"u8": "uint8", "s8": "int8", "s16": "int16", "f32": "float32"}


class Format(ctypes.Structure):
    _fields_ = (
        ("type", c_int),
        ("is_complex", c_bool),
        ("big_endian", c_bool),
        ("swap_iq", c_bool),
        ("has_offset", c_bool),
        ("offset", c_double),
        ("scale", c_double),
        ("channels", c_int),
        ("channel", c_int),
    )


class SignalOptions(ctypes.Structure):
    _fields_ = (
        ("operation", c_int),
        ("format", Format),
        ("size", c_int),
        ("window", c_int),
        ("window_parameter", c_double),
        ("remove_mean", c_bool),
        ("max_hold", c_bool),
        ("overlap", c_double),
        ("rate", c_double),
        ("rows", c_int),
    )


@dataclass(frozen=True)
class Job:
    operation: str
    size: int = 1
    """A conversion has a frame for each sample."""
    format: str = "cu8"
    overlap: float = 0
    rows: int = 0
    remove_mean: bool = False
    cast: bool = False
    skew: int = 0
    """Bytes before the first sample."""
    samples: int = 0
    """0 leaves it to the device's part of the benchmark."""

    def __str__(self) -> str:
        extras = {
            f"size {self.size}": self.size > 1,
            f"overlap {self.overlap}": self.overlap,
            f"{self.rows} rows": self.rows,
            "mean removed": self.remove_mean,
            "plain cast": self.cast,
            f"from byte {self.skew}": self.skew,
        }
        words = [text for text, given in extras.items() if given]
        return ", ".join([f"{self.operation} of {self.samples:,} {self.format}", *words])

    @property
    def dtype(self) -> np.dtype[np.generic]:
        return np.dtype(NUMBERS[self.format.removeprefix("c")])

    @property
    def parts(self) -> int:
        return 1 + self.format.startswith("c")

    @property
    def step(self) -> int:
        return self.parts * self.dtype.itemsize

    @property
    def hop(self) -> int:
        return self.size - int(self.overlap * self.size)

    @property
    def frames(self) -> int:
        return (self.samples - self.size) // self.hop + 1

    @property
    def bins(self) -> int:
        return self.size if self.parts == 2 else self.size // 2 + 1

    @property
    def result_type(self) -> str:
        is_complex = self.operation == "fft" or (self.operation == "convert" and self.parts == 2)
        return "complex64" if is_complex else "float32"

    def window(self) -> Image:
        """Hann's, for each number of a frame."""
        return np.repeat(np.hanning(self.size + 1)[:-1], self.parts).astype(np.float32)

    def density(self, sums: Image) -> Image:
        """From a peer's sums of powers, which it need not scale or shift while it is timed."""
        rows = max(self.rows, 1)
        frames = np.diff(np.arange(rows + 1) * self.frames // rows)
        means: Image = sums.reshape(rows, -1) / frames[:, None] / (3 / 8 * self.size)
        if self.parts == 2:
            return np.fft.fftshift(means, 1).ravel()
        means[:, 1 : (self.size + 1) // 2] *= 2
        return means.ravel()

    def samples_in(self, held: Array) -> Array:
        shape = (self.samples * self.step,)
        return Array(held.data, TYPES["uint8"], 1, shape, (0,), held.memory, self.skew)


class Ours(Device):
    """A plan that takes some inputs in turn, and reuses one result. Close it after use."""

    def __init__(self, library: Library, device: str, job: Job) -> None:
        super().__init__(library, device)
        self.job, self._plan = job, c_void_p()
        self._options = options = SignalOptions(OPERATIONS.index(job.operation))
        self._check(self._c.lk_signal_format_parse(job.format.encode(), byref(options.format)))
        options.format.has_offset, options.format.scale = job.cast, job.cast
        if job.operation != "convert":
            options.size, options.remove_mean = job.size, job.remove_mean
        if job.operation == "spectrum":
            options.overlap, options.rows = job.overlap or OFF, job.rows

    def use(self, inputs: Sequence[Array]) -> None:
        """Makes the plan. The result is on the host if the inputs are."""
        samples, like = [self.job.samples_in(each) for each in inputs], Array()
        start = time.perf_counter()
        self._check(
            self._c.lk_signal_plan_create(
                self._device, byref(samples[0]), byref(self._options), byref(self._plan)
            )
        )
        self.plan_seconds = time.perf_counter() - start
        length = c_int64(samples[0].shape[0])
        self._check(self._c.lk_signal_plan_result(self._plan, length, byref(like)))
        self._host = np.empty(like.shape[: like.rank], self.job.result_type)
        self._result = self.create(like) if samples[0].memory else view(self._host)
        self.result_bytes = self._host.nbytes
        self._calls = [(self._plan, byref(each), byref(self._result), None) for each in samples]

    def run(self, index: int) -> None:
        self._check(self._c.lk_signal_run(*self._calls[index % len(self._calls)]))

    def result(self, part: slice) -> Image:
        """Some of its elements, counted as if it had one axis."""
        if not self._result.memory:
            return self._host.ravel()[part]
        return self.download(self._result, self.job.result_type, range(self._host.size)[part])

    def close(self) -> None:
        self._c.lk_signal_plan_destroy(self._plan)
        super().close()


def compute(library: Library, device: str, job: Job, raw: Image) -> Image:
    """One run on the host, flattened."""
    with closing(Ours(library, device, job)) as ours:
        ours.use([view(raw)])
        ours.run(0)
        return ours.result(slice(None))
