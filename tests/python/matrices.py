"""Sparse matrices and vectors of small whole numbers, whose products are exact in any order."""

import numpy as np
import scipy.sparse

FLOATS = (np.float32, np.float64, np.complex64, np.complex128)
SHAPE = (37, 45)


def numbers(shape, dtype=np.float64, seed=1):
    real, imaginary = np.random.default_rng(seed).integers(-7, 8, (2, *np.atleast_1d(shape)))
    kind = np.dtype(dtype).kind
    return (real + 1j * imaginary if kind == "c" else abs(real) if kind == "u" else real).astype(
        dtype
    )


def scattered(dtype=np.float64, shape=SHAPE, entries=300, seed=2):
    """COO in no order, with duplicates and an empty row."""
    random = np.random.default_rng(seed)
    places = random.integers(1, shape[0], entries), random.integers(0, shape[1], entries)
    return scipy.sparse.coo_array((numbers(entries, dtype, seed), places), shape)


def definite(size=60, dtype=np.float64):
    """Hermitian, with positive eigenvalues that lie apart."""
    half = scattered(dtype, (size, size), 3 * size) / 50
    return (half + half.T.conj() + scipy.sparse.diags_array(np.arange(size) + 4.0)).tocsr()


def assert_exact(found, expected):
    np.testing.assert_array_equal(found, expected, strict=True)
