"""The generated matrices of suite.h, from Python."""

from __future__ import annotations

import ctypes
from collections.abc import Iterator
from ctypes import byref, c_double, c_int, c_int64
from typing import Any

import numpy as np
import scipy.sparse  # type: ignore[import-untyped]
from library import TYPES, Array, Image, Library, view

KINDS = ("27-point", "laplacian", "elements", "rmat", "pattern", "program", "circuit")


class Sparse(ctypes.Structure):
    _fields_ = (
        ("layout", c_int),
        ("rows", c_int64),
        ("columns", c_int64),
        ("row_indices", Array),
        ("column_indices", Array),
        ("values", Array),
    )


def borrow(vector: Array) -> Image:
    dtype = np.dtype(next(name for name, code in TYPES.items() if code == vector.type))
    memory: Any = (ctypes.c_char * (vector.shape[0] * dtype.itemsize)).from_address(vector.data)
    return np.frombuffer(memory, dtype)


def to_scipy(csr: Sparse) -> Any:
    """Shares what memory it can."""
    arrays = csr.values, csr.column_indices, csr.row_indices
    return scipy.sparse.csr_array(tuple(map(borrow, arrays)), (csr.rows, csr.columns))


class Matrix:
    """`sparse` describes it to C. Close it after use."""

    def __init__(self, library: Library, kind: str, scale: float) -> None:
        self._bench, self.sparse = library.bench, Sparse()
        self._bench.lk_error_message.restype = ctypes.c_char_p
        self._call("lk_suite_create", KINDS.index(kind), c_double(scale), 0)
        self.entries: int = self.sparse.column_indices.shape[0]

    def _call(self, name: str, *arguments: object) -> None:
        if getattr(self._bench, name)(*arguments, byref(self.sparse)):
            raise RuntimeError(self._bench.lk_error_message().decode())

    def set_values(self, kind: str, dtype: str) -> None:
        """It has none before this. `x` and `y` are vectors to go with them."""
        self._call("lk_suite_set_values", KINDS.index(kind), TYPES[dtype])
        self.name = f"{kind}, {dtype}"
        self.x: Image = np.random.default_rng(0).random(self.sparse.columns, np.dtype(dtype))
        self.x -= 0.5
        self.y: Image = np.full(self.sparse.rows, 1e30, dtype)

    def drop_values(self) -> None:
        self._call("lk_suite_set_values", 0, 0)
        del self.x, self.y

    def check(self, y: Image) -> None:
        """Raises RuntimeError unless it is the product with `x`."""
        self._call("lk_suite_check", byref(view(self.x)), byref(view(y)))

    def sliced(self, most_padding: float) -> list[Image] | None:
        """The starts, columns and values of SELL with slices of 32 rows, unless it is too large."""
        lengths = np.diff(borrow(self.sparse.row_indices))
        widths = np.maximum.reduceat(lengths, np.arange(0, len(lengths), 32))
        starts = 32 * np.cumulative_sum(widths, dtype=np.int64, include_initial=True)
        if starts[-1] > min(most_padding * self.entries, 2**31 - 1):
            return None
        arrays: list[Image] = [starts.astype(np.int32)]
        arrays += [np.empty(starts[-1], dtype) for dtype in ("int32", self.x.dtype.name)]
        self._call("lk_suite_slice", byref(Sparse(0, 0, 0, *map(view, arrays))))
        return arrays

    def close(self) -> None:
        self._bench.lk_suite_destroy(byref(self.sparse))


class Suite:
    """The chosen matrices in each chosen type. A pattern is made once. Close it after use."""

    def __init__(self, library: Library, kinds: list[str], types: list[str], scale: float) -> None:
        self.library, self.kinds, self.types, self.scale = library, kinds, types, scale
        self._made: dict[str, Matrix] = {}

    def __iter__(self) -> Iterator[Matrix]:
        for kind in self.kinds:
            pattern = "rmat" if kind == "pattern" else kind
            if pattern not in self._made:
                self._made[pattern] = Matrix(self.library, pattern, self.scale)
            for dtype in self.types:
                self._made[pattern].set_values(kind, dtype)
                yield self._made[pattern]
            self._made[pattern].drop_values()

    def close(self) -> None:
        for matrix in self._made.values():
            matrix.close()
