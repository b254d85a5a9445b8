"""What the Sobel benchmark needs of CUDA's driver and of NPP, through ctypes."""

from __future__ import annotations

import ctypes
import time
from ctypes import byref, c_int, c_size_t, c_uint, c_void_p
from typing import Any

import numpy as np
from library import Array, Device, Image

NPP_MASKS = {3: 200, 5: 201}
NPP_NORMS = {"l1": 1, "l2": 2}
NPP_TYPES = {"uint8": "8u16s", "uint16": "16u32f", "float32": "32f"}
# Multiprocessors, threads in each and in a block, shared memory, and the compute capability.
ATTRIBUTES = (16, 39, 1, 8, 75, 76)


class NppContext(ctypes.Structure):
    _fields_ = (
        ("stream", c_void_p),
        ("device", c_int),
        ("units", c_int),
        ("threads_a_unit", c_int),
        ("threads_a_block", c_int),
        ("shared_bytes", c_size_t),
        ("major", c_int),
        ("minor", c_int),
        ("stream_flags", c_uint),
        ("workspace", c_void_p),
    )


class NppJob(ctypes.Structure):
    _fields_ = (("arrays", Array * 5), ("mask", c_int), ("norm", c_int))


class Cuda:
    """A CUDA device's primary context, made current. `npp` is None if NPP is not installed."""

    def __init__(self, device: Device, index: int) -> None:
        self._driver = ctypes.CDLL("libcuda.so.1")
        self._call("cuCtxSetCurrent", device.context())
        self.npp_context = NppContext(None, index, *(self._ask(each, index) for each in ATTRIBUTES))
        self._pinned: list[c_void_p] = []
        try:
            self.npp: Any = ctypes.CDLL("libnppif.so")
        except OSError:
            self.npp = None

    def _call(self, name: str, *arguments: object) -> None:
        if status := getattr(self._driver, name)(*arguments):
            raise RuntimeError(f"{name} failed with CUDA error {status}")

    def _ask(self, attribute: int, index: int) -> int:
        value = c_int()
        self._call("cuDeviceGetAttribute", byref(value), attribute, index)
        return value.value

    def pin(self, array: Image) -> Image:
        """A copy in pinned memory, which lasts until `unpin`."""
        data = c_void_p()
        self._call("cuMemHostAlloc", byref(data), c_size_t(array.nbytes), 0)
        self._pinned.append(data)
        ctypes.memmove(data, array.ctypes.data, array.nbytes)
        memory: Any = (ctypes.c_char * array.nbytes).from_address(data.value or 0)
        return np.frombuffer(memory, array.dtype).reshape(array.shape)

    def unpin(self) -> None:
        while self._pinned:
            self._call("cuMemFreeHost", self._pinned.pop())

    def copy_seconds(self, to: int, source: int, size: int) -> float:
        """The best of a few batches of copies, between any memories."""
        times = []
        for _ in range(5):
            start = time.perf_counter()
            for _ in range(10):
                self._call("cuMemcpyAsync", c_void_p(to), c_void_p(source), c_size_t(size), None)
            self._call("cuStreamSynchronize", None)
            times.append((time.perf_counter() - start) / 10)
        return min(times)
