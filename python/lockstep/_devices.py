"""The devices, and where the library finds CUDA's compiler."""

import importlib.util
import os
from typing import Literal, NamedTuple, SupportsIndex, TypedDict

from lockstep import _core


class Device(NamedTuple):
    """One of `devices()`. It, or its name, can be given as `device=`."""

    name: str
    available: bool
    description: str
    """The model or, if it is not available, the reason."""
    detail: str
    """Instruction set and threads, or platform and driver."""
    is_gpu: bool
    units: int
    """Threads, or compute units."""
    memory_bytes: int

    def __str__(self) -> str:
        return self.name


class DeviceOptions(TypedDict, total=False):
    """The keywords that every function takes."""

    device: object
    """A name, or what str() makes one of, such as a `Device` or a torch.device."""
    variant: Literal["tuned", "basic"] | None
    threads: SupportsIndex | None


def devices() -> list[Device]:
    """The CPU, the reference, and every CUDA and OpenCL device.

    A backend without a device has one entry that is not `available` and says why. This starts the
    GPU drivers, so processes forked afterwards have only the CPU.
    """
    return [Device(*row) for row in _core.devices()]


def _nvrtc_folders() -> tuple[bytes, ...]:
    """Where NVIDIA's wheels put it: those for CUDA 13, and those for earlier releases."""
    spec = importlib.util.find_spec("nvidia")
    roots = (spec and spec.submodule_search_locations) or ()
    return tuple(
        os.fsencode(f"{root}/{package}/lib") for root in roots for package in ("cu13", "cuda_nvrtc")
    )


_core.set_nvrtc_folders(_nvrtc_folders())
