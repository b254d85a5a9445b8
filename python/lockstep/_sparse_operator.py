"""A sparse matrix's products and views, which are what a solver asks of an operator."""

from typing import Any, Self

import numpy as np

from lockstep import _core
from lockstep._arrays import Array
from lockstep._sparse_entries import promote
from lockstep._sparse_operands import (
    Operation,
    Scale,
    Scales,
    check_product,
    copy_addend,
    read_operand,
    read_scales,
)
from lockstep._sparse_plans import Plans


class SparseOperator:
    """One operation on a matrix whose plans all its views share."""

    _plans: Plans
    _operation: Operation

    __array_ufunc__ = None  # so that NumPy and CuPy leave x @ A to this class
    ndim = 2

    @property
    def shape(self) -> tuple[int, int]:
        """Rows and columns."""
        rows, columns = self._plans.entries.shape
        return (columns, rows) if self._operation[0] else (rows, columns)

    @property
    def dtype(self) -> np.dtype[Any]:
        """The type that its values are rounded to."""
        return np.dtype(str(self._plans.dtype))

    def _view(self, transpose: bool, conjugate: bool) -> Self:
        view = object.__new__(type(self))
        conjugate &= self._plans.dtype[0] == "c"
        view._plans = self._plans
        view._operation = self._operation[0] ^ transpose, self._operation[1] ^ conjugate
        return view

    @property
    def T(self) -> Self:
        """The transpose, never conjugated. Like `H` and `conj()`, it is a view."""
        return self._view(True, False)

    @property
    def H(self) -> Self:
        """The conjugate transpose."""
        return self._view(True, True)

    def conj(self) -> Self:
        """The complex conjugate."""
        return self._view(False, True)

    def _multiply(
        self, x: Array, out: Array = None, scales: Scales = None, stacked: bool = False
    ) -> Array:
        plans = self._plans
        with plans.lock:
            made = plans.made[self._operation]
            y = _core.sparse_try(made, x, out, scales, stacked)
            if y is not None:
                return y
            o = read_operand(x, out, scales, plans.given, self.shape, stacked)
            plan = plans.find(self._operation, o.dtype, o.place)
            if o.dtype == promote(plans.given, o.given):  # and the scales had no say in it
                made[o.given, o.place] = plan
            y = _core.sparse_run(plan, o.x, o.out, scales, stacked or o.turned)
        return out if out is not None else y.T if o.turned else y

    def _multiply_checked(self, x: Array, out: Array = None, scales: Scales = None) -> Array:
        with self._plans.lock:
            addend = copy_addend(out, scales)
            y = self._multiply(x, out, scales)
            entries = self._plans.entries_for(_core.inspect(y, "y")[0])
            check_product(entries, self._operation, x, y, scales, addend)
        return y

    def __matmul__(self, x: Array) -> Array:
        return self._multiply(x)

    def __rmatmul__(self, x: Array) -> Array:
        return self.T._multiply(x, stacked=True)

    def dot(self, x: Array, *, check: bool = False) -> Array:
        """A @ x. `check` raises RuntimeError unless the slow, serial reference agrees."""
        return self._multiply_checked(x) if check else self._multiply(x)

    def matvec(self, x: Array) -> Array:
        """A @ x, as a LinearOperator names it."""
        return self._multiply(x)

    def rmatvec(self, x: Array) -> Array:
        """A.H @ x, as a LinearOperator names it."""
        return self.H._multiply(x)

    matmat, rmatmat = matvec, rmatvec

    def multiply_add(
        self, x: Array, out: Array = None, *, alpha: Scale = 1, beta: Scale = 0, check: bool = False
    ) -> Array:
        """Sets out = alpha A x + beta out in one pass, and returns it.

        `out` has the result's shape and type, is contiguous (in Fortran order, if it has columns)
        and does not overlap x. With beta 0 it is never read, and may be left out. `check` is
        as for `dot`.
        """
        multiply = self._multiply_checked if check else self._multiply
        return multiply(x, out, read_scales(alpha, beta, out))
