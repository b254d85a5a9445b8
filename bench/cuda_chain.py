"""The signal family's peers on CUDA: NPP's conversions, and cuFFT amid cuda_chain.cu's kernels."""

from __future__ import annotations

import ctypes
from collections.abc import Callable
from ctypes import byref, c_int, c_size_t, c_void_p
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from library import TYPES, Array, Device, Image, Library
from nvidia import Cuda, checked
from signals import Job

BLOCK, DEPTH = 256, 4  # threads, and the loads that each has in flight
C_TYPES = {"uint8": "unsigned char", "int16": "short", "float32": "float"}
LEVELS = {"cu8": (127.4, 2**-7), "u8": (128, 2**-7), "cs16": (0, 2**-15), "s16": (0, 2**-15)}
CUFFT_C2C, CUFFT_R2C, CUFFT_FORWARD = 0x29, 0x2A, -1
NPP_ROW = 1 << 14


class NppSize(ctypes.Structure):
    _fields_ = (("width", c_int), ("height", c_int))


@dataclass
class Steps:
    """Calls that queue work on the default stream."""

    calls: list[Callable[[], None]]
    wait: Callable[[], None]

    def run(self, index: int) -> None:
        for call in self.calls:
            call()


class CudaChain(Device):
    """A job's steps, which can be timed together or apart. Close it after use."""

    def __init__(self, library: Library, name: str, cuda: Cuda, job: Job, raw: Image) -> None:
        """`raw` has a few bytes to spare after the samples."""
        super().__init__(library, name)
        held = self.upload(raw)
        self.job, self._cuda, self._samples = job, cuda, c_void_p(held.data)
        self._plan: c_int | None = None
        frame, self._sum_count = job.size * job.parts, max(job.rows, 1) * job.bins
        quads = -(-job.frames * frame // 4)
        threads = cuda.npp_context.units * cuda.npp_context.threads_a_unit
        lanes = max(1, min(threads // self._sum_count, job.frames // max(job.rows, 1) // DEPTH))
        offset, scale = (0, 1) if job.cast else LEVELS.get(job.format, (0, 1))
        capitals = {
            "TYPE": C_TYPES[job.dtype.name],
            "OFFSET": f"{float(offset)}f",
            "SCALE": f"{float(scale)}f",
            "WINDOWED": int(job.operation == "spectrum"),
            "FRAME": frame,
            "HOP": job.hop * job.parts,
            "QUADS": quads,
            "DEPTH": DEPTH,
            "FRAMES": job.frames,
            "ROWS": max(job.rows, 1),
            "BINS": job.bins,
            "LANES": lanes,
        }
        lines = "".join(f"#define {word} {value}\n" for word, value in capitals.items())
        module = cuda.build(lines + Path(__file__).with_suffix(".cu").read_text())
        window = self.upload(np.resize(job.window() * np.float32(scale), frame + 3))
        self._floats = self._result = self._allocate(4 * quads)
        blocks = -(-quads // (BLOCK * DEPTH))
        self.convert = cuda.launcher(module, "convert", blocks, BLOCK, held, window, self._floats)
        self._calls = [self.convert]
        if job.operation != "convert":
            self._plan_transform()
        if job.operation == "spectrum":
            spectra, self._result = self._result, self._allocate(self._sum_count)
            if lanes > 1:
                self._calls.append(cuda.clearer(self._result))
            blocks = -(-lanes * self._sum_count // BLOCK)
            self._calls.append(
                cuda.launcher(module, "reduce", blocks, BLOCK, spectra, self._result)
            )

    def _allocate(self, floats: int) -> Array:
        return self.create(Array(None, TYPES["float32"], 1, (floats,)))

    def _plan_transform(self) -> None:
        job, plan = self.job, c_int()
        self._cufft = cufft = ctypes.CDLL("libcufft.so")
        kind = CUFFT_C2C if job.parts == 2 else CUFFT_R2C
        checked(cufft.cufftPlan1d, byref(plan), job.size, kind, job.frames)()
        self._plan, self._result = plan, self._allocate(2 * job.frames * job.bins)
        arguments = plan, c_void_p(self._floats.data), c_void_p(self._result.data)
        if job.parts == 2:
            self.transform = checked(cufft.cufftExecC2C, *arguments, CUFFT_FORWARD)
        else:
            self.transform = checked(cufft.cufftExecR2C, *arguments)
        self._calls.append(self.transform)

    def npp_casts(self) -> list[Steps]:
        """Of unsigned bytes, as a signal and as an image; none if NPP does not have them."""
        count, context = self.job.samples * self.job.step, self._cuda.npp_context
        if not self._cuda.npp or self.job.dtype != np.uint8 or count % NPP_ROW:
            return []
        source, to = self._samples, c_void_p(self._floats.data)
        as_signal = ctypes.CDLL("libnpps.so").nppsConvert_8u32f_Ctx
        as_image = ctypes.CDLL("libnppidei.so").nppiConvert_8u32f_C1R_Ctx
        size = NppSize(NPP_ROW, count // NPP_ROW)
        calls = (
            checked(as_signal, source, to, c_size_t(count), context),
            checked(as_image, source, NPP_ROW, to, 4 * NPP_ROW, size, context),
        )
        return [Steps([call], self.wait) for call in calls]

    def run(self, index: int) -> None:
        for call in self._calls:
            call()

    def result(self, part: slice) -> Image:
        job = self.job
        if job.operation == "spectrum":
            return job.density(self.download(self._result, "float32", range(self._sum_count)))[part]
        return self.download(self._result, job.result_type, range(job.frames * job.bins)[part])

    def close(self) -> None:
        self.wait()
        if self._plan is not None:
            self._cufft.cufftDestroy(self._plan)
        super().close()
