"""Real matrices from Python, and reading Matrix Market, beside SciPy."""

from __future__ import annotations

import ctypes
import operator
import os
import tempfile
from collections.abc import Callable
from contextlib import closing
from ctypes import byref
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io  # type: ignore[import-untyped]
from library import Device, Library
from matchers import race
from report import Table
from suite import Matrix, Sparse, Suite, to_scipy

FILE_SHARE = 1 / 32  # of a generated matrix's rows, which leaves a file of up to 130 MB


@dataclass
class Call:
    function: Callable[[], object]

    def run(self, index: int) -> None:
        self.function()

    def wait(self) -> None:
        """It has finished by then."""


def real_files() -> list[Path]:
    """Those named fmt_ only show a variant of the format."""
    data = os.environ.get("LOCKSTEP_TEST_DATA")
    if not data:
        print("\nThe real matrices are left out: they need $LOCKSTEP_TEST_DATA")
        return []
    return sorted(p for p in Path(data, "matrices").glob("*.mtx*") if not p.name.startswith("fmt_"))


def read_by_scipy(path: Path) -> Any:
    return scipy.io.mmread(path, spmatrix=False).tocsr()


def time_small(seconds: float) -> bool:
    """Returns whether a product was wrong."""
    if not (paths := real_files()):
        return False
    import lockstep as lk  # only this table needs it to be importable

    formats = {"entries": ".0f", "ours": ".2f", "SciPy": ".2f", "to SciPy": ".2f"}
    table, differed = Table("A @ x from Python, microseconds", formats), False
    for path in paths:
        csr = read_by_scipy(path)
        csr = csr.astype(np.result_type(csr.dtype, np.float64))
        ours, x = lk.SparseMatrix(csr), np.random.default_rng(0).normal(size=csr.shape[1])
        x = x.astype(csr.dtype)
        mine, peer = race([Call(partial(operator.matmul, a, x)) for a in (ours, csr)], 1, seconds)
        row = {"entries": csr.nnz, "ours": 1e6 * mine, "SciPy": 1e6 * peer, "to SciPy": peer / mine}
        table.add(path.name.split(".")[0], row)
        bound = (np.diff(csr.indptr) + 2) * np.finfo(float).eps * (abs(csr) @ abs(x))
        if not np.all(abs(ours @ x - csr @ x) <= 2 * bound):
            print(f"  {path.name} DIFFERS from SciPy")
            differed = True
    table.show_worst("to SciPy", ">=", 1)
    return differed


class Reader(Device):
    def __init__(self, library: Library, build: Path) -> None:
        super().__init__(library, "cpu")
        self._io, self.csr = ctypes.CDLL(str(build / "liblockstep_io.so")), Sparse()

    def read(self, path: Path) -> None:
        self._c.lk_sparse_destroy(byref(self.csr))
        self._check(self._io.lk_matrix_read(os.fsencode(path), self._device, byref(self.csr)))

    def close(self) -> None:
        self._c.lk_sparse_destroy(byref(self.csr))
        super().close()


def write_generated(suite: Suite, kind: str, folder: Path) -> Path:
    path = folder / f"{kind}.mtx"
    with closing(Matrix(suite.library, kind, suite.scale * FILE_SHARE)) as matrix:
        matrix.set_values(kind, "float64")
        field = "pattern" if kind == "pattern" else "real"
        scipy.io.mmwrite(path, to_scipy(matrix.sparse).tocsc(), field=field, symmetry="general")
    return path


def time_reading(suite: Suite, build: Path, seconds: float) -> bool:
    """Generated files go by columns, as the SuiteSparse collection's do. Returns whether a matrix
    was wrong."""
    if not (build / "liblockstep_io.so").exists():
        print("\nReading is left out: it needs the file library")
        return False
    formats = {"MB": ".2f", "ours": ".2f", "SciPy": ".2f", "to SciPy": ".2f"}
    with tempfile.TemporaryDirectory() as folder, closing(Reader(suite.library, build)) as reader:
        paths = [write_generated(suite, kind, Path(folder)) for kind in suite.kinds] + real_files()
        table, differed = Table("Matrix Market to CSR, ms, beside mmread", formats), False
        for path in paths:
            calls = [Call(partial(read, path)) for read in (reader.read, read_by_scipy)]
            mine, peer = race(calls, 1, seconds)
            row = {"ours": 1e3 * mine, "SciPy": 1e3 * peer, "to SciPy": peer / mine}
            table.add(path.name, row | {"MB": path.stat().st_size / 1e6})
            if (to_scipy(reader.csr) != read_by_scipy(path)).nnz:
                print(f"  {path.name} DIFFERS from SciPy")
                differed = True
    table.show_worst("to SciPy", ">=", 1.5)
    return differed
