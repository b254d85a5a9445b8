"""Each framework's sparse matrices as three arrays, in the types that the library takes."""

import operator
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from lockstep import _core
from lockstep._arrays import Array, as_array, astype, to_numpy

HOST = -1
"""The place of an array that is on no GPU. Any other place is a GPU's number."""

FLOATS = ("float32", "float64", "complex64", "complex128")
_INTEGERS = tuple(f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64))
_HALVES = {"float16": "float32", "bfloat16": "float32", "complex32": "complex64"}
_ROLES = {"csr": ("indptr", "indices"), "csc": ("indices", "indptr"), "coo": ("rows", "columns")}


class Entries(NamedTuple):
    """The fields of lk_sparse. extension/spmv_arrays.c reads them by position."""

    layout: str
    shape: tuple[int, int]
    row_indices: Array
    column_indices: Array
    values: Array
    """None for entries of 1."""

    @property
    def stored(self) -> int:
        """How many there are, each duplicate counted, once the arrays are NumPy's."""
        return len(self.row_indices if self.layout == "csc" else self.column_indices)

    def on_host(self) -> "Entries":
        """With NumPy's arrays, which share the memory of any that were not on a GPU."""
        return Entries(
            self.layout, self.shape, *(a if a is None else to_numpy(a) for a in self[2:])
        )


class Source(NamedTuple):
    """A caller's matrix."""

    entries: Entries
    given: str
    """The type that its values had. A pattern counts as bool."""
    place: int
    borrowed: tuple[bool, bool, bool]
    """For each array, whether its NumPy form is memory that the caller may change."""


def common_type(*types: str) -> str:
    """NumPy's promotion, in which half precision counts as single."""
    return str(np.result_type(*(_HALVES.get(name, name) for name in types)))


@cache
def promote(*types: str) -> str:
    """The type that a product of these is worked in: their common one, or float64 for integers."""
    common = common_type(*types)
    return common if common in FLOATS else "float64"


def inspect_numbers(array: Array, role: str) -> tuple[str, tuple[int, ...], int]:
    """An array's type, shape and place, or ValueError if `promote` does not take that type."""
    found = name, _, _ = _core.inspect(array, role)
    if name not in FLOATS and name not in _INTEGERS and name not in _HALVES and name != "bool":
        raise ValueError(
            f"{role} must be a dense array of numbers of up to double precision, not {name}"
        )
    return found


def read_vector(given: object, role: str, indices: bool = False) -> tuple[Array, str, int, bool]:
    """The array in one of the library's types, its own type, its place, and if it is borrowed."""
    array = as_array(given)
    name, shape, place = inspect_numbers(array, role)
    if len(shape) != 1:
        raise ValueError(f"{role} has shape {shape}, but must have one axis")
    if indices and name not in _INTEGERS and shape != (0,):  # an empty list is float64
        raise ValueError(f"{role} must hold integers, not {name}")
    wanted = ("int32" if name == "int32" else "int64") if indices else promote(name, "float32")
    if name != wanted:
        return astype(array, wanted), name, place, False
    return array, name, place, place == HOST


def from_arrays(layout: str, shape: Any, rows: Array, columns: Array, values: Array) -> Source:
    """`rows` and `columns` are indices or starts, as the layout has them."""
    try:
        height, width = map(operator.index, shape)
    except (TypeError, ValueError):
        height = width = -1
    if not (0 <= height < 2**63 and 0 <= width < 2**63):
        raise ValueError(f"a matrix's shape is two whole numbers from 0, not {shape!r}")
    rows, _, place, lent_rows = read_vector(rows, _ROLES[layout][0], indices=True)
    columns, _, _, lent_columns = read_vector(columns, _ROLES[layout][1], indices=True)
    given, lent_values = "bool", False
    if isinstance(values, np.ndarray) and values.dtype == bool and values.all():
        indices = rows if layout == "csc" else columns
        values = None if values.shape == indices.shape else values
    if values is not None:
        values, given, _, lent_values = read_vector(values, "values")
    entries = Entries(layout, (height, width), rows, columns, values)
    return Source(entries, given, place, (lent_rows, lent_columns, lent_values))


def _unpack_scipy(matrix: Any) -> Entries:
    """CuPy's have the same members."""
    if matrix.format == "coo":
        return Entries("coo", matrix.shape, matrix.row, matrix.col, matrix.data)
    if matrix.format not in ("csr", "csc"):
        return _unpack_scipy(matrix.tocsr(copy=True))
    used = slice(matrix.nnz)  # SciPy allows room for more
    indices = matrix.indptr, matrix.indices[used]
    rows, columns = indices if matrix.format == "csr" else indices[::-1]
    return Entries(matrix.format, matrix.shape, rows, columns, matrix.data[used])


def _unpack_torch(tensor: Any) -> Entries:
    layout = str(tensor.layout).removeprefix("torch.sparse_")
    if tensor.dense_dim():
        raise ValueError("a sparse tensor with a dense axis is not a matrix of entries")
    if layout == "coo":  # these two do not ask for it to be coalesced
        arrays = (*tensor._indices(), tensor._values())
    elif layout == "csr":
        arrays = tensor.crow_indices(), tensor.col_indices(), tensor.values()
    elif layout == "csc":
        arrays = tensor.row_indices(), tensor.ccol_indices(), tensor.values()
    else:
        return _unpack_torch(tensor.to_sparse_coo())
    return Entries(layout, tensor.shape, *(array.detach() for array in arrays))


def is_sparse(matrix: object) -> bool:
    """Whether it is SciPy's, CuPy's or PyTorch's, none of which this imports."""
    if hasattr(matrix, "tocsr") and hasattr(matrix, "format"):
        return True
    return str(getattr(matrix, "layout", "")).startswith("torch.sparse_")


def unpack(matrix: Any) -> Entries:
    """The arrays of CSR, CSC and COO as they are. Any other format is converted."""
    if not is_sparse(matrix):
        raise ValueError(
            "matrix must be a sparse matrix of SciPy, CuPy or PyTorch, "
            f"not {type(matrix).__name__}; for plain arrays, see SparseMatrix.from_csr()"
        )
    if len(matrix.shape) != 2:
        raise ValueError(f"matrix has shape {tuple(matrix.shape)}, but must have two axes")
    return _unpack_scipy(matrix) if hasattr(matrix, "tocsr") else _unpack_torch(matrix)


def from_matrix(matrix: Any) -> Source:
    """The same in the library's types."""
    source = from_arrays(*unpack(matrix))
    converted = getattr(matrix, "format", "coo") not in _ROLES
    return source._replace(borrowed=(False, False, False)) if converted else source
