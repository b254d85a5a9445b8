"""One product of a sparse matrix and a vector, without a plan."""

from typing import Any, Unpack

from lockstep import _core
from lockstep._arrays import Array, astype
from lockstep._devices import DeviceOptions
from lockstep._sparse_entries import from_matrix
from lockstep._sparse_operands import Scale, check_product, copy_addend, read_operand, read_scales


def spmv(
    matrix: Any,
    x: Array,
    *,
    transpose: bool = False,
    adjoint: bool = False,
    alpha: Scale = 1,
    beta: Scale = 0,
    out: Array = None,
    check: bool = False,
    **options: Unpack[DeviceOptions],
) -> Array:
    """alpha A x + beta out, once. For many products, a `SparseMatrix` is faster.

    Untransposed CSR with values of the result's type is multiplied where it lies. Any other matrix
    is first copied to that form.

    Args:
        matrix: Any sparse matrix or array of SciPy or CuPy, or a sparse tensor of PyTorch.
        x: (n,) or (n, k), in the same memory as the matrix.
        transpose: Use the transpose, which is never conjugated.
        adjoint: Use the conjugate transpose.
        alpha: Scales the product.
        beta: Scales what `out` holds. With 0, that is never read.
        out: An array for the result: contiguous, and in Fortran order if it has columns.
        check: Compare with the slow, serial reference, and raise RuntimeError if a row of k
            entries is off by more than (k + 2) epsilon |A||x|, or with scales by more than
            (k + 4) epsilon (|alpha||A||x| + |beta||out|).
        device: "auto", "cpu", "reference", "cuda[:N]" or "opencl[:N]". The default is
            $LOCKSTEP_DEVICE, else "auto". A named device is used, or the call fails.
        variant: "tuned", or "basic" for the plain kernels.
        threads: How many host threads to use. The default is all.

    Returns:
        An array of the kind of x and on its device, in NumPy's promotion of the two types, or
        float64 if both are integers. The work has finished, on a GPU too.

    Raises:
        ValueError: The matrix, an array or an option is not valid.
        MemoryError: Host or device memory ran out.
        RuntimeError: The device is not available, or failed.
    """
    if transpose and adjoint:
        raise ValueError("transpose and adjoint exclude each other")
    scales = read_scales(alpha, beta, out)
    source = from_matrix(matrix)
    rows, columns = source.entries.shape
    operation = bool(transpose or adjoint), bool(adjoint)
    shape = (columns, rows) if operation[0] else (rows, columns)
    o = read_operand(x, out, scales, source.given, shape)
    vectors = o.x if o.given == o.dtype else astype(o.x, o.dtype)
    addend = copy_addend(out, scales) if check else None
    y = _core.spmv(options, source.entries, operation, vectors, o.out, scales, o.turned)
    y = out if out is not None else y.T if o.turned else y
    if check:
        check_product(source.entries, operation, x, y, scales, addend)
    return y
