"""Exporting, copying and converting an array of any framework."""

from typing import Any, Protocol, TypeAlias, TypeVar

import numpy as np

from lockstep._kinds import Array as Array
from lockstep._kinds import fallback_empty, kind_of, numpy_empty, on_gpu

Buffer: TypeAlias = np.ndarray[Any, Any] | memoryview
Floats: TypeAlias = np.ndarray[Any, np.dtype[np.float32]]


class _Exporter(Protocol):
    def __dlpack_device__(self) -> Any: ...


Tensor = TypeVar("Tensor", bound=_Exporter)
"""An array of another framework, which gets its own kind back."""

_DLPACK_VERSION = (1, 3)


def _advice(given: object) -> str:
    if hasattr(given, "__dask_graph__"):
        return "; map the function over its blocks with dask.array.map_blocks()"
    if isinstance(given, list) or any(
        hasattr(given, n) for n in ("__array__", "__array_interface__")
    ):
        return "; try numpy.asarray() on it"
    return ""


def export(array: Array, role: str, stream: int | None = None) -> object:
    """The array's DLPack capsule, with its producer's work ordered before `stream`."""
    if not hasattr(array, "__dlpack__"):
        raise ValueError(
            f"{role} must be an array with a buffer or DLPack, "
            f"not {type(array).__name__}{_advice(array)}"
        )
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


def dense(array: Array) -> Array:
    """The array, or a copy in the same memory, in C order without gaps."""
    cls: type = type(array)
    return kind_of(cls).dense(array)


def astype(array: Array, dtype: str) -> Array:
    """A copy of the array in another type, of its kind and where it lies."""
    cls: type = type(array)
    return kind_of(cls).astype(array, dtype)


def as_array(given: object) -> Array:
    """An array as it is, if results come in its kind or it is on a GPU; all else as NumPy's."""
    cls: type = type(given)
    if not hasattr(given, "__dlpack__"):
        return np.asarray(given)
    if hasattr(given, "resolve_conj"):  # PyTorch does not export a conjugation that it has put off
        return given.resolve_conj()
    return to_numpy(given) if kind_of(cls).empty is fallback_empty and not on_gpu(given) else given


def empty(like: Array, shape: tuple[int, ...], dtype: str) -> Array:
    """A new array of the kind that `like` calls for, on its device."""
    cls: type = type(like)
    made = kind_of(cls).empty(like, shape, dtype)
    if dtype == "float64" and str(made.dtype) == "float32":  # as in JAX, by default
        raise ValueError("the result is float64, which the array's framework must have enabled")
    return made


def keepsake(array: Array) -> Array:
    """A tiny array that calls for the same kind of result, and keeps no memory of this one."""
    cls: type = type(array)
    return (numpy_empty if kind_of(cls).empty is fallback_empty else empty)(array, (1,), "float32")


def to_numpy(array: Array) -> Array:
    """The array as NumPy's, copied if it is on a GPU."""
    cls: type = type(array)
    return kind_of(cls).to_numpy(array)


def take_columns(array: Array, columns: int | list[int]) -> Array:
    """A copy of those places along the last axis, which one place alone leaves out."""
    listed = [columns] if isinstance(columns, int) else columns
    if hasattr(array, "__array_namespace__"):  # the standard has no indexing by a list
        namespace = array.__array_namespace__()
        places = namespace.asarray(np.array(listed, np.int32), device=array.device)
        taken = namespace.take(array, places, axis=-1)
    else:
        taken = array[..., listed]
    return taken[..., 0] if isinstance(columns, int) else taken
