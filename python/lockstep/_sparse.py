"""A sparse matrix, planned for many products."""

from typing import Any, Self, Unpack

import numpy as np

from lockstep import _core
from lockstep._arrays import Array, as_array
from lockstep._devices import DeviceOptions
from lockstep._plans import check_count
from lockstep._sparse_entries import (
    HOST,
    Source,
    from_arrays,
    from_matrix,
    inspect_numbers,
    is_sparse,
    promote,
    read_vector,
)
from lockstep._sparse_operator import SparseOperator
from lockstep._sparse_plans import PLAIN, Plans


class SparseOptions(DeviceOptions, total=False):
    """The keywords of `SparseMatrix`."""

    dtype: Any
    runs: int


class SparseMatrix(SparseOperator):
    """A copy of a sparse matrix in fewer bytes, for `A @ x` and SciPy's and CuPy's solvers.

    x is (n,) or (n, k), in host or CUDA memory. The result is of its kind and on its device, in
    NumPy's promotion of the two types. On a GPU the work is queued on the current stream. Another
    type or place of x, and each of `T`, `H` and `conj()`, gets a plan when it is first used.

    It can be pickled. Threads may share it, and take turns.

    Args:
        matrix: Any sparse matrix or array of SciPy or CuPy, or a sparse tensor of PyTorch. Entries
            may be in any order, and duplicates add up.
        dtype: float32, float64, complex64 or complex128. The default is that of the values, or
            float64 for integers. A value that overflows is an error, and underflow is a warning.
        runs: How many products to expect, for "auto" to weigh against starting a GPU.
        **options: `device`, `variant` and `threads`, as for `spmv`. It keeps its device.

    Raises:
        ValueError: The matrix or an option is not valid.
        MemoryError: Host or device memory ran out.
        RuntimeError: The device is not available, or failed.
    """

    def __init__(
        self, matrix: Any, dtype: Any = None, *, runs: int = 1000, **options: Unpack[DeviceOptions]
    ) -> None:
        self._start(from_matrix(matrix), dtype, runs, **options)

    def _start(
        self, source: Source, /, dtype: Any = None, runs: int = 1000, **options: Any
    ) -> Self:
        check_count("runs", runs)
        self._plans, self._operation = Plans(source, dtype, runs, options), PLAIN
        return self

    @classmethod
    def from_csr(
        cls,
        indptr: Array,
        indices: Array,
        values: Array = None,
        *,
        shape: tuple[int, int],
        **options: Unpack[SparseOptions],
    ) -> Self:
        """From each row's start, each entry's column, and its value, which by default is 1."""
        return cls.__new__(cls)._start(
            from_arrays("csr", shape, indptr, indices, values), **options
        )

    @classmethod
    def from_csc(
        cls,
        indptr: Array,
        indices: Array,
        values: Array = None,
        *,
        shape: tuple[int, int],
        **options: Unpack[SparseOptions],
    ) -> Self:
        """From each column's start, each entry's row, and its value, which by default is 1."""
        return cls.__new__(cls)._start(
            from_arrays("csc", shape, indices, indptr, values), **options
        )

    @classmethod
    def from_coo(
        cls,
        rows: Array,
        columns: Array,
        values: Array = None,
        *,
        shape: tuple[int, int],
        **options: Unpack[SparseOptions],
    ) -> Self:
        """From each entry's row, its column, and its value, which by default is 1."""
        return cls.__new__(cls)._start(from_arrays("coo", shape, rows, columns, values), **options)

    def __repr__(self) -> str:
        where = f" on {self._plans.device}" if self._plans.device else ""
        return f"<SparseMatrix of shape {self.shape}, {self.nnz} entries of {self.dtype}{where}>"

    @property
    def nnz(self) -> int:
        """The entries that it was given, with zeros and each duplicate, as SciPy counts them."""
        return self._plans.entries.stored

    @property
    def device(self) -> str:
        """The name of the device that multiplies host vectors, never "auto"."""
        return self._plans.device or str(self.describe()["device"])

    def describe(self, like: Array = None) -> dict[str, Any]:
        """How the plan stores the matrix: that for vectors like `like`, or host ones of `dtype`."""
        plans = self._plans
        name, _, place = (
            (plans.dtype, (), HOST) if like is None else inspect_numbers(as_array(like), "like")
        )
        with plans.lock:
            dtype = promote(plans.given, name)
            return {
                "dtype": dtype,
                **_core.sparse_describe(plans.find(self._operation, dtype, place)),
            }

    def update(self, values: Any) -> None:
        """Gives the entries new values, in the matrix and all its views. A refusal changes nothing.

        Args:
            values: `nnz` numbers, in the order of the source's, or a sparse matrix with the same
                layout and indices. They are copied and rounded to `dtype`.
        """
        if self._operation != PLAIN:
            raise ValueError("update the matrix itself, and its views follow")
        if not is_sparse(values):
            array, given, _, borrowed = read_vector(values, "values")
            return self._plans.update(array, given, borrowed)
        source, old = from_matrix(values), self._plans.entries
        new = source.entries.on_host()
        if new[:2] != old[:2] or not all(map(np.array_equal, new[2:4], old[2:4])):
            raise ValueError("the matrix's entries are not those of the source, in the same order")
        array = np.ones(old.stored, np.float32) if new.values is None else new.values
        return self._plans.update(array, source.given, source.borrowed[2])
