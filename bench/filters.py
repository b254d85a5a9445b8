"""Lockstep's, OpenCV's and NPP's Sobel behind one interface. A run is a burst of several."""

from __future__ import annotations

import ctypes
from collections.abc import Sequence
from ctypes import byref, c_bool, c_double, c_int, c_uint, c_void_p
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from library import TYPES, Array, Device, Image, Library, view
from nvidia import NPP_MASKS, NPP_NORMS, NPP_TYPES, Cuda, NppJob

OUTPUTS = ("magnitude", "dx", "dy", "angle")  # in the order of lk_sobel_output
REPLICATE = 2


class SobelOptions(ctypes.Structure):
    _fields_ = (
        ("outputs", c_uint),
        ("size", c_int),
        ("norm", c_int),
        ("border", c_int),
        ("threshold", c_double),
        ("scharr", c_bool),
        ("saturate", c_bool),
    )


@dataclass(frozen=True)
class Job:
    width: int
    height: int
    outputs: tuple[str, ...]
    norm: str = "l2"
    dtype: str = "uint8"
    size: int = 3
    channels: int = 1
    skew: int = 0
    """Columns cut from each row's start, so that rows are not aligned."""

    def __str__(self) -> str:
        names = " and ".join(self.outputs).replace("magnitude", f"{self.norm.upper()} magnitude")
        kind = f"{self.dtype}{' RGB' * (self.channels > 1)}{' unaligned' * (self.skew > 0)}"
        return f"{self.width}x{self.height} {kind}, size {self.size}: {names}"

    def image(self, seed: int) -> Image:
        shape = (self.height, (self.width + self.skew) * self.channels)
        return np.random.default_rng(seed).integers(0, 256, shape, np.uint8).astype(self.dtype)

    def crop(self, held: Array) -> Array:
        """The image, with its channels, in an array that holds a copy of `image()`."""
        size = np.dtype(self.dtype).itemsize
        pixel = self.channels * size
        shape = (self.height, self.width, self.channels)
        strides = ((self.width + self.skew) * pixel, pixel, size)
        return Array(held.data, held.type, 3, shape, strides, held.memory, self.skew * pixel)


class Ours(Device):
    """A plan. Close it after use."""

    def __init__(self, library: Library, device: str, job: Job, like: Array, border: int) -> None:
        super().__init__(library, device)
        bits = sum(1 << OUTPUTS.index(name) for name in job.outputs)
        options = SobelOptions(bits, job.size, job.norm == "l1", border)
        self._plan = c_void_p()
        self._check(
            self._c.lk_sobel_plan_create(
                self._device, byref(like), byref(options), byref(self._plan)
            )
        )
        self._c.lk_sobel_plan_result.restype = Array
        names = {number: name for name, number in TYPES.items()}
        likes = [self._c.lk_sobel_plan_result(self._plan, OUTPUTS.index(n)) for n in job.outputs]
        self.blanks = [np.zeros(each.shape[: each.rank], names[each.type]) for each in likes]

    def use(self, sets: Sequence[Sequence[Array]], burst: int) -> None:
        """Each set is an image and its results."""
        self._sets, self._burst = sets, burst
        arrays = [array for each in sets for array in each]
        self._table = (Array * len(arrays))(*arrays)

    def run(self, index: int) -> None:
        counts = len(self._sets[0]), len(self._sets), self._burst
        self._check(
            self._bench.lk_sobel_repeat(self._c.lk_sobel_run, self._plan, self._table, *counts)
        )

    def result(self) -> Image:
        """The first output of the first image."""
        self.copy(view(self.blanks[0]), self._sets[0][1])
        return self.blanks[0]

    def close(self) -> None:
        self._c.lk_sobel_plan_destroy(self._plan)
        super().close()


class OpenCv:
    """Its shortest chain of calls for a job, into arrays that it reuses."""

    def __init__(self, job: Job, images: Sequence[Image], burst: int) -> None:
        self._job, self._burst = job, burst
        shape = (job.height, -1, job.channels)
        self._images = [image.reshape(shape)[:, job.skew :] for image in images]
        self._kept: list[dict[str, Any]] = [{} for _ in images]
        rooted = "angle" in job.outputs or ("magnitude" in job.outputs and job.norm == "l2")
        self._narrow = job.dtype == "uint8" and job.size < 7 and not rooted

    def _filter(self, image: Any, kept: dict[str, Any]) -> None:
        job, depth = self._job, cv2.CV_16S if self._narrow else cv2.CV_32F
        if job.channels > 1:
            image = kept["grey"] = cv2.cvtColor(image, cv2.COLOR_RGB2GRAY, kept.get("grey"))
        if job.outputs == ("dx", "dy") and self._narrow and job.size == 3:
            kept["dx"], kept["dy"] = cv2.spatialGradient(image, kept.get("dx"), kept.get("dy"))
            return
        dx = kept["dx"] = cv2.Sobel(image, depth, 1, 0, kept.get("dx"), job.size)
        if job.outputs == ("dx",):
            return
        dy = kept["dy"] = cv2.Sobel(image, depth, 0, 1, kept.get("dy"), job.size)
        if "angle" in job.outputs:
            kept["angle"] = cv2.phase(dx, dy, kept.get("angle"))
        elif "magnitude" in job.outputs and job.norm == "l2":
            kept["magnitude"] = cv2.magnitude(dx, dy, kept.get("magnitude"))
        elif "magnitude" in job.outputs:
            zero: Any = 0
            kept["magnitude"] = cv2.add(cv2.absdiff(dx, zero, dx), cv2.absdiff(dy, zero, dy), dx)

    def run(self, index: int) -> None:
        for i in range(self._burst):
            self._filter(self._images[i % len(self._images)], self._kept[i % len(self._images)])

    def wait(self) -> None:
        pass

    def result(self) -> Image:
        return np.asarray(self._kept[0][self._job.outputs[0]])


class Npp:
    """One call of NPP for a job, on the arrays that a plan on CUDA uses."""

    def __init__(
        self,
        library: Library,
        cuda: Cuda,
        device: Device,
        job: Job,
        sets: Sequence[Sequence[Array]],
        burst: int,
    ) -> None:
        self._repeat, self._cuda, self._burst = library.bench.lk_npp_repeat, cuda, burst
        self.wait = device.wait
        self._jobs = (NppJob * len(sets))()
        for each, (image, *results) in zip(self._jobs, sets, strict=True):
            each.mask, each.norm = NPP_MASKS[job.size], NPP_NORMS[job.norm]
            each.arrays[0] = image
            each.arrays[0].data += image.offset
            for name, result in zip(job.outputs, results, strict=True):
                place = 1 + ("dx", "dy", "magnitude", "angle").index(name)
                each.arrays[place] = result
                each.arrays[place].strides[0] = job.width * (
                    2 if result.type == TYPES["int16"] else 4
                )
        kind = f"{NPP_TYPES[job.dtype]}_{'C3' * (job.channels > 1)}C1R_Ctx"
        if job.outputs == ("dx",) and kind == "8u16s_C1R_Ctx":
            self._functions = getattr(cuda.npp, f"nppiFilterSobelVertBorder_{kind}"), None
        else:
            self._functions = None, getattr(cuda.npp, f"nppiGradientVectorSobelBorder_{kind}")

    def run(self, index: int) -> None:
        jobs = self._jobs, len(self._jobs), self._burst
        if status := self._repeat(*self._functions, byref(self._cuda.npp_context), *jobs):
            raise RuntimeError(f"NPP failed with status {status}")
