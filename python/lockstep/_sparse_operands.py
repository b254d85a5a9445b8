"""What a sparse product's x and scales need before the extension takes them, and its check."""

from typing import Any, NamedTuple, SupportsComplex, SupportsFloat, TypeAlias

from lockstep import _core
from lockstep._arrays import Array, as_array, astype, to_numpy
from lockstep._sparse_entries import Entries, inspect_numbers, is_sparse, promote

Scale: TypeAlias = SupportsFloat | SupportsComplex
Scales: TypeAlias = tuple[complex, complex] | None
Operation: TypeAlias = tuple[bool, bool]
"""Whether the matrix is transposed, and whether it is conjugated."""


def read_scales(alpha: Any, beta: Any, out: Array) -> tuple[complex, complex]:
    """Both as Python's complex numbers."""
    try:
        scales = complex(+alpha), complex(+beta)  # the sign refuses text
    except TypeError:
        raise ValueError(f"alpha and beta take numbers, not {alpha!r} and {beta!r}") from None
    if out is None and scales[1]:
        raise ValueError("beta scales what out holds, so it needs out")
    return scales


class Operand(NamedTuple):
    """The extension takes several vectors as rows."""

    x: Array
    out: Array
    turned: bool
    """Both are transposed, so the result must be transposed back."""
    given: str
    dtype: str
    """The types of x and of the result."""
    place: int


def read_operand(
    x: Array, out: Array, scales: Scales, given: str, shape: tuple[int, int], stacked: bool = False
) -> Operand:
    """For a matrix of that type and shape. Vectors are x's columns, or if `stacked` its rows."""
    if is_sparse(x):
        raise ValueError("x is sparse, but must be dense; try its toarray() or to_dense()")
    x = as_array(x)
    name, axes, place = inspect_numbers(x, "x")
    if len(axes) not in (1, 2) or axes[-1 if stacked else 0] != shape[1]:
        several = f"(k, {shape[1]})" if stacked else f"({shape[1]}, k)"
        raise ValueError(f"x has shape {axes}, but must have ({shape[1]},) or {several}")
    if out is not None:
        found, wanted = _core.inspect(out, "out")[1], (shape[0], *axes[1:])
        if found != wanted:
            raise ValueError(f"out has shape {found}, but must have {wanted}")
    dtype = promote(given, name)
    if scales and (scales[0].imag or scales[1].imag):
        dtype = promote(dtype, "complex64")
    turned = len(axes) == 2 and axes[1] != 1 and not stacked
    if turned:
        x, out = x.T, out if out is None else out.T
    return Operand(x, out, turned, name, dtype, place)


def copy_addend(out: Array, scales: Scales) -> Array:
    """What beta is about to scale, for `check_product`, or None."""
    return to_numpy(as_array(out)).copy() if scales and scales[1] else None


def check_product(
    entries: Entries, operation: Operation, x: Array, y: Array, scales: Scales, addend: Array
) -> None:
    """Raises RuntimeError unless y is within the bound of the serial reference's result."""
    entries, y = entries.on_host(), to_numpy(y)
    x = to_numpy(astype(as_array(x), y.dtype.name))
    arrays = x.T, y.T, (y if addend is None else addend).T
    for vector, result, old in zip(*arrays, strict=True) if y.ndim == 2 else [arrays]:
        wrong, row, share = _core.spmv_compare(entries, operation, vector, result, scales, old)
        if wrong:
            raise RuntimeError(
                f"{wrong} of {len(y)} rows differ from the reference: "
                f"row {row} has {share:.3g} times the error that is allowed"
            )
