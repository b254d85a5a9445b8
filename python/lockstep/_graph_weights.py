"""Weights in the types that the library takes, with integers kept exact."""

from typing import Any

import numpy as np

from lockstep import _core
from lockstep._arrays import Array, as_array, astype, to_numpy
from lockstep._graph_edges import refuse_mask

_TAKEN = ("bool", "uint8", "uint16", "int16", "int32", "int64", "float32", "float64")
_WIDENED = {
    "int8": "int16",
    "uint32": "int64",
    "uint64": "int64",
    "float16": "float32",
    "bfloat16": "float32",
    "float128": "float64",
}


def distance_type(weights: Any) -> str:
    """That of the result. Half precision counts as single."""
    dtype = getattr(weights, "dtype", "")
    single = str(getattr(dtype, "name", dtype)).endswith(("float16", "float32"))
    return "float32" if single else "float64"


def widen(array: Array, role: str, weighted: bool) -> Array:
    """The array, or a copy where it lies. Unless it is `weighted`, only its zeros matter."""
    name = _core.inspect(array, role)[0]
    if name in _TAKEN:
        return array
    if name not in _WIDENED:
        raise ValueError(f"{role} must hold real numbers of up to 64 bits, not {name}")
    if weighted and name == "uint64" and to_numpy(array).max(initial=0) >= 2**63:
        raise ValueError(f"{role} has a weight of 2^63 or more")
    try:
        with np.errstate(over="raise", under="raise"):
            return astype(array, _WIDENED[name])
    except FloatingPointError:
        raise ValueError(f"{role} has a weight that float64 cannot hold") from None


def unmask(matrix: Any, weighted: bool) -> Array:
    """A masked entry is no edge, which for weights only infinity can say."""
    filled = widen(np.asarray(matrix.filled(0)), "graph", weighted)
    if filled.dtype.kind != "f":
        largest = max(int(filled.max(initial=0)), -int(filled.min(initial=0)))
        if weighted and largest * len(filled) >= 2**53:
            raise ValueError("masked integers this large may not add up exactly; give edges=")
        filled = filled.astype(np.float64)
    return np.where(matrix.mask, np.inf, filled)


def _parse(texts: Array) -> Array:
    try:
        return texts.astype(np.int64)
    except ValueError:
        return texts.astype(np.float64)


def _from_objects(numbers: Any) -> Array:
    """Left to itself, NumPy would round integers of 2^63 and more."""
    whole = all(issubclass(kind, int | np.integer) for kind in set(map(type, numbers)))
    return np.array(list(numbers), np.int64 if whole else None)


def read_weights(given: Any, count: int) -> Array:
    """One for each of `count` edges, in host memory. An array of strings holds them as text."""
    refuse_mask(given, "weights")
    try:
        if hasattr(given, "__dlpack__") and not isinstance(given, np.ndarray):
            given = widen(as_array(given), "graph", True)  # NumPy has no bfloat16
        weights = given if isinstance(given, list | tuple) else to_numpy(as_array(given))
        if not isinstance(weights, np.ndarray) or (weights.dtype == object and weights.ndim):
            weights = _from_objects(weights)
        if weights.dtype.kind in "SUT":
            weights = _parse(weights)
        if weights.dtype.kind not in "biuf":
            raise ValueError(f"they are {weights.dtype}")
    except (ValueError, OverflowError) as error:
        raise ValueError(
            f"weights must be real numbers of up to 64 bits, unless unweighted=True: {error}"
        ) from None
    if weights.shape != (count,):
        raise ValueError(f"weights has shape {weights.shape}, but there are {count} edges")
    return weights.astype(np.uint8) if weights.dtype == bool else widen(weights, "graph", True)
