"""Sparse products by Lockstep, MKL and cuSPARSE behind one interface, through ctypes."""

from __future__ import annotations

import ctypes
import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from ctypes import byref, c_bool, c_double, c_float, c_int, c_int64, c_size_t, c_void_p
from pathlib import Path

import numpy as np
from library import Array, Device, Image, Library, view
from nvidia import checked
from suite import Matrix, Sparse, borrow

MKL_PLAIN, MKL_GENERAL, MKL_CALLS = 10, 20, 1_000_000
CUSPARSE_INT32, CUSPARSE_CSR_ALG1, CUSPARSE_SELL_ALG1 = 2, 2, 5
MOST_PADDING = 4  # times the entries; SELL is far behind CSR before that


class Description(ctypes.Structure):
    _fields_ = (
        ("shape_and_entries", c_int64 * 3),
        ("bytes", c_int64),
        ("counts", c_int64 * 8),
        ("reordered", c_bool),
        ("underflows", c_int64),
    )


class MklDescription(ctypes.Structure):
    _fields_ = (("type", c_int), ("mode", c_int), ("diagonal", c_int))


class Product(Device):
    """Holds x and y on a device. A subclass sets `call`, and leaves its cleaning up in `stack`."""

    call: Callable[[], None]

    def __init__(self, library: Library, device: str, matrix: Matrix) -> None:
        super().__init__(library, device)
        self.matrix, self.stack = matrix, ExitStack()
        self.x, self.y = self.upload(matrix.x), self.upload(matrix.y)
        self.scalar = c_float if matrix.x.dtype == np.float32 else c_double

    def run(self, index: int) -> None:
        self.call()

    def result(self) -> Image:
        return self.download(self.y, self.matrix.y.dtype.name, range(len(self.matrix.y)))

    def upload_csr(self) -> list[Array]:
        csr = self.matrix.sparse
        return [self.upload(borrow(a)) for a in (csr.row_indices, csr.column_indices, csr.values)]

    def close(self) -> None:
        self.stack.close()
        super().close()


class Planned(Product):
    def __init__(self, library: Library, device: str, matrix: Matrix) -> None:
        super().__init__(library, device, matrix)
        self._plan = c_void_p()
        self.stack.callback(self._c.lk_spmv_plan_destroy, self._plan)
        run = self._plan, byref(self.x), byref(self.y), None, None
        self.call = lambda: self._check(self._c.lk_spmv_run(*run))

    def plan(self) -> float:
        """Returns the seconds that it took."""
        inputs = self._device, byref(self.matrix.sparse), byref(self.x), None
        start = time.perf_counter()
        self._check(self._c.lk_spmv_plan_create(*inputs, byref(self._plan)))
        self.wait()
        return time.perf_counter() - start

    def update(self) -> float:
        start = time.perf_counter()
        self._check(self._c.lk_spmv_plan_update(self._plan, byref(self.matrix.sparse.values)))
        self.wait()
        return time.perf_counter() - start

    def matrix_bytes(self) -> int:
        description = Description()
        self._c.lk_spmv_plan_describe(self._plan, byref(description))
        return int(description.bytes)


class Unplanned(Product):
    """lk_spmv(), on CSR in the device's memory."""

    def __init__(self, library: Library, device: str, matrix: Matrix) -> None:
        super().__init__(library, device, matrix)
        csr = matrix.sparse
        if device != "cpu":
            csr = Sparse(csr.layout, csr.rows, csr.columns, *self.upload_csr())
        run = self._device, byref(csr), byref(self.x), byref(self.y), None, None, None, None
        self.call = lambda: self._check(self._c.lk_spmv(*run))


def load_mkl(path: Path, threads: int) -> ctypes.CDLL:
    # Its threads would spin for 200 ms after a product, into the next one's turn.
    os.environ.setdefault("KMP_BLOCKTIME", "1")
    mkl = ctypes.CDLL(str(path))
    mkl.MKL_Set_Dynamic(0)
    mkl.MKL_Set_Num_Threads(threads)
    return mkl


class Mkl(Product):
    def __init__(self, library: Library, mkl: ctypes.CDLL, matrix: Matrix, *, tuned: bool) -> None:
        super().__init__(library, "cpu", matrix)
        csr, handle, general = matrix.sparse, c_void_p(), MklDescription(MKL_GENERAL)
        prefix = "mkl_sparse_s_" if self.scalar is c_float else "mkl_sparse_d_"
        starts = csr.row_indices.data
        arrays = map(c_void_p, (starts, starts + 4, csr.column_indices.data, csr.values.data))
        checked(mkl[prefix + "create_csr"], byref(handle), 0, csr.rows, csr.columns, *arrays)()
        self.stack.callback(mkl.mkl_sparse_destroy, handle)
        if tuned:
            checked(mkl.mkl_sparse_set_mv_hint, handle, MKL_PLAIN, general, MKL_CALLS)()
            checked(mkl.mkl_sparse_optimize, handle)()
        x, y, one, zero = c_void_p(self.x.data), c_void_p(self.y.data), *map(self.scalar, (1, 0))
        self.call = checked(mkl[prefix + "mv"], MKL_PLAIN, one, handle, general, x, zero, y)


class Cusparse(Product):
    """Preprocessed CSR or, given its arrays, SELL. The device's context must be current."""

    def __init__(
        self, library: Library, device: str, matrix: Matrix, sliced: list[Image] | None = None
    ) -> None:
        super().__init__(library, device, matrix)
        self._api = api = ctypes.CDLL("libcusparse.so")
        real = 0 if self.scalar is c_float else 1  # CUDA_R_32F, CUDA_R_64F
        sizes = [matrix.sparse.rows, matrix.sparse.columns, matrix.entries]
        sizes += [len(sliced[1]), 32] if sliced else []
        arrays = map(self.upload, sliced) if sliced else self.upload_csr()
        handle = self._create("", "")
        a = self._create(
            "SlicedEll" if sliced else "Csr",
            "SpMat",
            *map(c_int64, sizes),
            *(c_void_p(array.data) for array in arrays),
            *(CUSPARSE_INT32, CUSPARSE_INT32, 0, real),
        )
        x, y = (
            self._create("DnVec", "DnVec", c_int64(each.shape[0]), c_void_p(each.data), real)
            for each in (self.x, self.y)
        )
        algorithm = CUSPARSE_SELL_ALG1 if sliced else CUSPARSE_CSR_ALG1
        job = handle, 0, byref(self.scalar(1)), a, x, byref(self.scalar(0)), y, real, algorithm
        size = c_size_t()
        checked(api.cusparseSpMV_bufferSize, *job, byref(size))()
        buffer = c_void_p(self.create(view(np.empty(size.value + 1, np.uint8))).data)
        if not sliced:
            checked(api.cusparseSpMV_preprocess, *job, buffer)()
        self.call = checked(api.cusparseSpMV, *job, buffer)

    def _create(self, form: str, kind: str, *arguments: object) -> c_void_p:
        made = c_void_p()
        checked(self._api["cusparseCreate" + form], byref(made), *arguments)()
        self.stack.callback(self._api["cusparseDestroy" + kind], made)
        return made
