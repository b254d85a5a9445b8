"""What the extension needs to know of each array framework. It imports none but NumPy."""

import sys
from collections.abc import Callable
from functools import cache, lru_cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np

Array: TypeAlias = Any
"""Anything with the buffer protocol or DLPack."""

Shape: TypeAlias = tuple[int, ...]
_DLPACK_GPUS = (2, 13)  # CUDA memory, and managed memory


def on_gpu(array: Array) -> bool:
    return hasattr(array, "__dlpack_device__") and array.__dlpack_device__()[0] in _DLPACK_GPUS


def _standard_to_numpy(array: Array) -> Array:
    if not hasattr(array, "__dlpack__"):
        return np.asarray(memoryview(array))
    return np.from_dlpack(array, device="cpu") if on_gpu(array) else np.from_dlpack(array)


def _standard_dense(array: Array) -> Array:
    return array if on_gpu(array) else np.ascontiguousarray(_standard_to_numpy(array))


def _standard_astype(array: Array, dtype: str) -> Array:
    if hasattr(array, "__array_namespace__"):
        namespace = array.__array_namespace__()
        return namespace.astype(array, getattr(namespace, dtype))
    if on_gpu(array):
        raise ValueError(f"a {type(array).__name__} has no known way to become {dtype} on its GPU")
    return _standard_to_numpy(array).astype(dtype)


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
    before_writing: Callable[[Array, str], None] | None = None
    """Is told of an array, and its role, that is about to be overwritten. It may refuse."""
    to_numpy: Callable[[Array], Array] = _standard_to_numpy
    dense: Callable[[Array], Array] = _standard_dense
    """An array's values in C order without gaps, where it lies, if the framework has a way."""
    astype: Callable[[Array, str], Array] = _standard_astype
    """A copy in another type, where it lies."""


def numpy_empty(like: Array, shape: Shape, dtype: str) -> Array:
    return np.empty(shape, dtype)


def fallback_empty(like: Array, shape: Shape, dtype: str) -> Array:
    if on_gpu(like):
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


_NUMPY = Kind(numpy_empty, to_numpy=np.asarray, dense=np.ascontiguousarray, astype=np.asarray)


@cache
def _torch_kind(torch: Any) -> Kind:
    can_trace = hasattr(getattr(torch, "jit", None), "trace")  # new releases cannot

    def refuse_tracing() -> None:
        if can_trace and torch.jit.is_tracing():
            raise RuntimeError("torch.jit.trace cannot record a call of Lockstep")

    def empty(like: Array, shape: Shape, dtype: str) -> Array:
        refuse_tracing()
        try:
            return like.new_empty(shape, dtype=getattr(torch, dtype))
        except RuntimeError as error:
            if isinstance(error, torch.cuda.OutOfMemoryError) or "allocate memory" in str(error):
                raise MemoryError(*error.args) from error
            raise

    def stream(gpu: int) -> int:
        return int(torch.cuda.current_stream(gpu).cuda_stream)

    def before_writing(tensor: Array, role: str) -> None:
        refuse_tracing()
        lazy = tensor.is_neg() or tensor.is_conj()
        if lazy or (tensor.requires_grad and torch.is_grad_enabled()):
            raise ValueError(
                f"{role} must be a plain tensor, without a gradient, or a negative or conjugate bit"
            )
        torch.autograd.graph.increment_version(tensor)  # a backward pass that saved it must know

    def to_numpy(tensor: Array) -> Array:
        return tensor.numpy(force=True)

    def dense(tensor: Array) -> Array:
        return tensor.resolve_conj().resolve_neg().contiguous()

    def astype(tensor: Array, dtype: str) -> Array:
        return tensor.to(getattr(torch, dtype))

    exchange = _exchange_of(torch.Tensor)
    return Kind(empty, stream, exchange, True, before_writing, to_numpy, dense, astype)


@cache
def _cupy_kind(cupy: Any) -> Kind:
    def empty(like: Array, shape: Shape, dtype: str) -> Array:
        with like.device:
            return cupy.ndarray(shape, dtype)

    def stream(gpu: int) -> int:
        return int(cupy.cuda.get_current_stream(gpu).ptr)

    def dense(array: Array) -> Array:
        if array.flags.c_contiguous:
            return array
        with array.device:
            return cupy.ascontiguousarray(array)

    def astype(array: Array, dtype: str) -> Array:
        with array.device:
            return array.astype(dtype)

    return Kind(empty, stream, _exchange_of(cupy.ndarray), True, None, cupy.asnumpy, dense, astype)


@lru_cache(maxsize=64)
def kind_of(cls: type) -> Kind:
    """The framework of an array type. One that cannot allocate gets NumPy's results."""
    if issubclass(cls, np.ndarray):
        return _NUMPY
    # A module may be absent, or only partly imported by another thread.
    torch, cupy = sys.modules.get("torch"), sys.modules.get("cupy")
    if issubclass(cls, getattr(torch, "Tensor", ())):
        return _torch_kind(torch)
    if issubclass(cls, getattr(cupy, "ndarray", ())):
        return _cupy_kind(cupy)
    standard = hasattr(cls, "__array_namespace__")
    return Kind(_standard_empty if standard else fallback_empty, exchange=_exchange_of(cls))
