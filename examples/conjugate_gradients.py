"""Solves Poisson's equation on a cube by conjugate gradients. With --cupy, all stays on the GPU."""

import argparse
import importlib
from typing import Any

import lockstep as lk
import numpy as np


def laplacian(side: int) -> lk.SparseMatrix:
    """The 7-point stencil on side**3 points, with zeros beyond the faces."""
    points = np.arange(side**3).reshape(side, side, side)
    lower = np.concatenate([np.moveaxis(points, axis, 0)[:-1].ravel() for axis in range(3)])
    upper = np.concatenate([np.moveaxis(points, axis, 0)[1:].ravel() for axis in range(3)])
    rows = np.concatenate([points.ravel(), lower, upper])
    columns = np.concatenate([points.ravel(), upper, lower])
    values = np.where(rows == columns, 6.0, -1.0)
    return lk.SparseMatrix.from_coo(rows, columns, values, shape=(side**3, side**3))


def solve(matrix: lk.SparseMatrix, b: Any, tolerance: float = 1e-10) -> tuple[Any, int]:
    """x, of the same kind as b, and the number of steps. Only one number a step leaves a GPU."""
    x, residual, direction, product = 0 * b, b.copy(), b.copy(), b.copy()
    squared = residual @ residual
    enough = tolerance**2 * float(squared)
    for step in range(10 * len(b)):
        if float(squared) <= enough:
            return x, step
        matrix.multiply_add(direction, product)
        length = squared / (direction @ product)
        x += length * direction
        residual -= length * product
        squared, before = residual @ residual, squared
        direction *= squared / before
        direction += residual
    raise ArithmeticError("no convergence: is the matrix symmetric and positive definite?")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--side", type=int, default=48, help="points along an edge")
    parser.add_argument("--cupy", action="store_true", help="keep the vectors on the GPU")
    arguments = parser.parse_args()
    xp = importlib.import_module("cupy" if arguments.cupy else "numpy")

    matrix = laplacian(arguments.side)
    b = xp.ones(matrix.shape[0])
    x, steps = solve(matrix, b)
    plan = matrix.describe(b)
    print(f"{matrix.nnz} entries on {plan['device']}, {plan['bytes_per_entry']:.2f} bytes each")
    print(f"{steps} steps, residual {float(abs(matrix @ x - b).max()):.1e}")
    print(f"peak {float(x.max()):.6f}")
