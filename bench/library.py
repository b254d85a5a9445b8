"""The little of Lockstep's C API that peers.py needs, through ctypes."""

from __future__ import annotations

import ctypes
from ctypes import POINTER, byref, c_bool, c_char, c_char_p, c_int, c_int64, c_uint32, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]
OFF = -1
ERROR_MEMORY = 2  # of lk_status
SGM = 1  # of lk_stereo_method
TYPES = {"uint8": 1, "uint16": 2, "float32": 3, "int16": 4, "int32": 5, "complex64": 6}
TYPES |= {"int64": 7, "float64": 8, "complex128": 9}
MAX_DEVICES = 32


class OutOfMemoryError(RuntimeError):
    """The work does not fit the host or the device."""


class Array(ctypes.Structure):
    _fields_ = (
        ("data", c_void_p),
        ("type", c_int),
        ("rank", c_int),
        ("shape", c_int64 * 4),
        ("strides", c_int64 * 4),
        ("memory", c_int),
        ("offset", c_int64),
    )


class DeviceOptions(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("variant", c_int),
        ("threads", c_int),
        ("isa", c_char_p),
        ("runs", c_int64),
    )


class DeviceInfo(ctypes.Structure):
    _fields_ = (
        ("name", c_char * 32),
        ("description", c_char * 256),
        ("detail", c_char * 256),
        ("available", c_bool),
        ("is_gpu", c_bool),
        ("units", c_int),
        ("memory_bytes", c_int64),
    )


class StereoOptions(ctypes.Structure):
    _fields_ = (
        ("method", c_int),
        ("disparities", c_int),
        ("min_disparity", c_int),
        ("window", c_int),
        ("raw", c_bool),
        ("prefilter", c_int),
        ("subpixel", c_int),
        ("texture", c_int),
        ("uniqueness", c_int),
        ("left_right", c_int),
        ("median", c_int),
        ("speckle", c_int),
        ("speckle_range", c_int),
        ("fill", c_bool),
        ("paths", c_int),
        ("p1", c_int),
        ("p2", c_int),
        ("mask", c_bool),
        ("confidence", c_bool),
    )


def view(image: Image) -> Array:
    """Describes a NumPy array, which must outlive the description."""
    return Array(image.ctypes.data, TYPES[image.dtype.name], image.ndim, image.shape, image.strides)


class Library:
    """liblockstep.so and the benchmark's own C, from a build folder."""

    def __init__(self, build: Path) -> None:
        self.c = ctypes.CDLL(str(build / "liblockstep.so"))
        self.c.lk_error_message.restype = c_char_p
        self.c.lk_device_context.restype = c_void_p
        self.c.lk_stereo_plan_options.restype = POINTER(StereoOptions)
        self.bench = ctypes.CDLL(str(build / "liblockstep_peers.so"))

    def check(self, status: int) -> None:
        if status != 0:
            kind = OutOfMemoryError if status == ERROR_MEMORY else RuntimeError
            raise kind(self.c.lk_error_message().decode())

    def devices(self) -> list[DeviceInfo]:
        infos, count = (DeviceInfo * MAX_DEVICES)(), c_int()
        self.check(self.c.lk_device_list(infos, MAX_DEVICES, byref(count)))
        return [info for info in infos[: count.value] if info.available]

    def scene(self, width: int, height: int, disparities: int, seed: int) -> tuple[Image, Image]:
        left, right = (np.empty((height, width), np.uint8) for _ in range(2))
        self.bench.lk_scene_draw(
            byref(view(left)), byref(view(right)), None, 0, disparities, c_uint32(seed)
        )
        return left, right


class Device:
    """An open device, with the arrays that have been put there. Close it after use."""

    def __init__(self, library: Library, name: str) -> None:
        self._c, self._bench, self._check = library.c, library.bench, library.check
        self._device = c_void_p()
        self._arrays: list[Array] = []
        self._check(
            self._c.lk_device_open(byref(DeviceOptions(name.encode())), byref(self._device))
        )

    def context(self) -> c_void_p:
        return c_void_p(self._c.lk_device_context(self._device))

    def create(self, like: Array) -> Array:
        array = Array()
        self._check(self._c.lk_array_create(self._device, byref(like), byref(array)))
        self._arrays.append(array)
        return array

    def upload(self, image: Image) -> Array:
        array = self.create(view(image))
        self.copy(array, view(image))
        return array

    def download(self, array: Array, dtype: str, part: range) -> Image:
        """Adjacent elements of a dense array, taken to be of this type."""
        found = np.empty(len(part), dtype)
        source = view(found)
        source.data, source.memory = array.data, array.memory
        source.offset = array.offset + part.start * found.itemsize
        self.copy(view(found), source)
        return found

    def copy(self, to: Array, source: Array) -> None:
        self._check(self._c.lk_array_copy(self._device, byref(to), byref(source)))

    def wait(self) -> None:
        self._check(self._c.lk_device_wait(self._device, None))

    def close(self) -> None:
        for array in self._arrays:
            self._c.lk_array_destroy(self._device, byref(array))
        self._c.lk_device_close(self._device)


class Plan(Device):
    """A stereo plan."""

    def __init__(self, library: Library, device: str, like: Image, options: StereoOptions) -> None:
        super().__init__(library, device)
        self._plan = c_void_p()
        self._check(
            self._c.lk_stereo_plan_create(
                self._device, byref(view(like)), byref(options), byref(self._plan)
            )
        )

    def options(self) -> StereoOptions:
        """With every default filled in."""
        return StereoOptions.from_buffer_copy(self._c.lk_stereo_plan_options(self._plan).contents)

    def run(self, left: Array, right: Array, disparity: Array) -> None:
        self._check(
            self._c.lk_stereo_run(self._plan, byref(left), byref(right), byref(disparity), None)
        )

    def repeat(self, count: int, *arrays: Array) -> None:
        """Runs it in a loop in C."""
        table = (Array * len(arrays))(*arrays)
        self._check(self._bench.lk_stereo_repeat(self._c.lk_stereo_run, self._plan, table, count))

    def close(self) -> None:
        self._c.lk_stereo_plan_destroy(self._plan)
        super().close()
