"""What the benchmarks need of CUDA's driver, NVRTC and NPP, through ctypes."""

from __future__ import annotations

import ctypes
import os
import time
from collections.abc import Callable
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


def checked(function: Any, *arguments: object) -> Callable[[], None]:
    """A call, ready to make, of a function that returns 0 for success."""

    def call() -> None:
        if status := function(*arguments):
            raise RuntimeError(f"{function.__name__} failed with status {status}")

    return call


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
        checked(getattr(self._driver, name), *arguments)()

    def _ask(self, attribute: int, index: int) -> int:
        value = c_int()
        self._call("cuDeviceGetAttribute", byref(value), attribute, index)
        return value.value

    def build(self, source: str) -> c_void_p:
        """A module, which lasts as long as the context."""
        nvrtc = ctypes.CDLL(os.environ.get("LOCKSTEP_NVRTC") or "libnvrtc.so")
        program, size, module = c_void_p(), c_size_t(), c_void_p()
        checked(nvrtc.nvrtcCreateProgram, byref(program), source.encode(), None, 0, None, None)()
        option = b"-arch=sm_%d%d" % (self.npp_context.major, self.npp_context.minor)
        checked(nvrtc.nvrtcCompileProgram, program, 1, byref(ctypes.c_char_p(option)))()
        checked(nvrtc.nvrtcGetCUBINSize, program, byref(size))()
        cubin = ctypes.create_string_buffer(size.value)
        checked(nvrtc.nvrtcGetCUBIN, program, cubin)()
        nvrtc.nvrtcDestroyProgram(byref(program))
        self._call("cuModuleLoadData", byref(module), cubin)
        return module

    def launcher(
        self, module: c_void_p, name: str, blocks: int, threads: int, *arrays: Array
    ) -> Callable[[], None]:
        """Queues a kernel whose arguments are the arrays' addresses, on the default stream."""
        kernel = c_void_p()
        self._call("cuModuleGetFunction", byref(kernel), module, name.encode())
        addresses = [ctypes.pointer(c_void_p(array.data)) for array in arrays]
        table = (ctypes.POINTER(c_void_p) * len(arrays))(*addresses)
        grid = blocks, 1, 1, threads, 1, 1
        return checked(self._driver.cuLaunchKernel, kernel, *grid, 0, None, table, None)

    def clearer(self, floats: Array) -> Callable[[], None]:
        count = c_size_t(floats.shape[0])
        return checked(self._driver.cuMemsetD32Async, c_void_p(floats.data), 0, count, None)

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
