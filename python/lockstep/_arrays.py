"""What the extension needs to know of each array framework. It imports none but NumPy."""

import sys
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

Array: TypeAlias = Any
"""Anything with the buffer protocol or DLPack."""

Shape: TypeAlias = tuple[int, ...]
_DLPACK_VERSION = (1, 3)
_DLPACK_GPUS = (2, 13)  # CUDA memory, and managed memory


class Kind(NamedTuple):
    """One framework. extension/array.c reads the fields by position."""

    empty: Callable[[Array, Shape, str], Array]
    """Allocates an array of a shape and type, on the device of another."""
    stream: Callable[[int], int] | None = None
    """The current stream on a GPU, for a framework that has no `exchange` to tell it."""
    exchange: object = None
    """The capsule with DLPack's C exchange table."""
    mutable: bool = False
    """Whether its arrays may be written when their export does not say."""


def _numpy_empty(like: Array, shape: Shape, dtype: str) -> Array:
    return np.empty(shape, dtype)


def _fallback_empty(like: Array, shape: Shape, dtype: str) -> Array:
    if hasattr(like, "__dlpack_device__") and like.__dlpack_device__()[0] in _DLPACK_GPUS:
        raise ValueError(
            f"a {type(like).__name__} has no known way to allocate on its GPU: give out= and "
            "contiguous grey images, or wrap it with PyTorch's or CuPy's from_dlpack()"
        )
    return np.empty(shape, dtype)


def _standard_empty(like: Array, shape: Shape, dtype: str) -> Array:
    namespace = like.__array_namespace__()
    return namespace.empty(shape, dtype=getattr(namespace, dtype), device=like.device)


def _exchange_of(cls: type) -> object:
    return getattr(cls, "__dlpack_c_exchange_api__", None)


_NUMPY = Kind(_numpy_empty)


@cache
def _torch_kind(torch: Any) -> Kind:
    def empty(like: Array, shape: Shape, dtype: str) -> Array:
        try:
            return like.new_empty(shape, dtype=getattr(torch, dtype))
        except torch.cuda.OutOfMemoryError as error:
            raise MemoryError(*error.args) from error

    def stream(gpu: int) -> int:
        return int(torch.cuda.current_stream(gpu).cuda_stream)

    return Kind(empty, stream, _exchange_of(torch.Tensor), mutable=True)


@cache
def _cupy_kind(cupy: Any) -> Kind:
    def empty(like: Array, shape: Shape, dtype: str) -> Array:
        with like.device:
            return cupy.ndarray(shape, dtype)

    def stream(gpu: int) -> int:
        return int(cupy.cuda.get_current_stream(gpu).ptr)

    return Kind(empty, stream, _exchange_of(cupy.ndarray), mutable=True)


@lru_cache(maxsize=64)
def kind_of(cls: type) -> Kind:
    """The framework of an array type. One that cannot allocate gets NumPy's results."""
    if (torch := sys.modules.get("torch")) and issubclass(cls, torch.Tensor):
        return _torch_kind(torch)
    if (cupy := sys.modules.get("cupy")) and issubclass(cls, cupy.ndarray):
        return _cupy_kind(cupy)
    if issubclass(cls, np.ndarray):
        return _NUMPY
    standard = hasattr(cls, "__array_namespace__")
    return Kind(_standard_empty if standard else _fallback_empty, exchange=_exchange_of(cls))


def export(array: Array, role: str, stream: int | None = None) -> object:
    """The array's DLPack capsule, with its producer's work ordered before `stream`."""
    if not hasattr(array, "__dlpack__"):
        name = type(array).__name__
        hint = "" if array is None or isinstance(array, str) else "; try numpy.asarray() on it"
        raise ValueError(f"{role} must be an array with a buffer or DLPack, not {name}{hint}")
    try:
        try:
            return array.__dlpack__(stream=stream, max_version=_DLPACK_VERSION)
        except TypeError:  # the protocol's way to find a producer from before version 1
            return array.__dlpack__(stream=stream)
    except BufferError as error:
        raise ValueError(f"{role} cannot be shared: {error}") from error


def native(array: Array) -> Array:
    """An aligned copy of a buffer, in this machine's byte order."""
    given = np.asarray(memoryview(array))
    return given.astype(given.dtype.newbyteorder("="))


def on_host(array: Array) -> Array:
    """The array as NumPy's, copied if it is on a GPU."""
    if isinstance(array, np.ndarray) or not hasattr(array, "__dlpack__"):
        return np.asarray(array)
    return np.from_dlpack(array, device="cpu")
