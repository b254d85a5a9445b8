"""The generated matrices of suite.h, as SciPy's."""

from __future__ import annotations

import ctypes
from ctypes import byref, c_double, c_int, c_int64
from typing import Any

import numpy as np
import scipy.sparse
from library import TYPES, Array, Image, Library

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


class Matrix:
    """`sparse` describes it to C. Close it after use."""

    def __init__(self, library: Library, kind: str, scale: float, dtype: str) -> None:
        self._bench, self.sparse = library.bench, Sparse()
        self._bench.lk_error_message.restype = ctypes.c_char_p
        self._call("lk_suite_create", KINDS.index(kind), c_double(scale), TYPES[dtype])
        self._values = kind, dtype

    def _call(self, name: str, *arguments: object) -> None:
        if getattr(self._bench, name)(*arguments, byref(self.sparse)):
            raise RuntimeError(self._bench.lk_error_message().decode())

    def set_values(self, kind: str, dtype: str) -> None:
        if self._values != (kind, dtype):
            self._call("lk_suite_set_values", KINDS.index(kind), TYPES[dtype])
            self._values = kind, dtype

    def scipy(self) -> Any:
        """Shares its memory, until the values are set again."""
        sparse = self.sparse
        arrays = sparse.values, sparse.column_indices, sparse.row_indices
        return scipy.sparse.csr_array(tuple(map(borrow, arrays)), (sparse.rows, sparse.columns))

    def close(self) -> None:
        self._bench.lk_suite_destroy(byref(self.sparse))
