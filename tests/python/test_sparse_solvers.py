"""A SparseMatrix in SciPy's and CuPy's solvers, and in the examples, against dense algebra."""

import importlib
import runpy
import sys

import lockstep as lk
import numpy as np
import pytest
import scipy.sparse.linalg
from frameworks import FRAMEWORKS
from matrices import definite, numbers, scattered
from numpy.testing import assert_allclose
from support import ROOT, run

MODULES = {"numpy": "scipy.sparse.linalg", "cupy": "cupyx.scipy.sparse.linalg"}


@pytest.fixture(params=[name for name in MODULES if name in FRAMEWORKS])
def framework(request):
    return FRAMEWORKS[request.param]()


@pytest.fixture
def linalg(framework):
    return importlib.import_module(MODULES[framework.xp.__name__])


@pytest.mark.parametrize("solver", ["cg", "gmres", "bicgstab"])
@pytest.mark.parametrize("dtype", [np.float64, np.complex128])
def test_linear_systems(framework, linalg, solver, dtype):
    if not hasattr(linalg, solver):
        pytest.skip(f"this CuPy has no {solver}")
    source, b = definite(dtype=dtype), numbers(60, dtype)
    x, failed = getattr(linalg, solver)(lk.SparseMatrix(source), framework.put(b), atol=1e-9)
    assert not failed
    assert_allclose(framework.get(x), np.linalg.solve(source.toarray(), b), atol=1e-3)


def test_least_squares(framework, linalg):
    source, b = scattered(shape=(60, 12)), numbers(60)
    solvers = [linalg.lsmr, linalg.lsqr] if framework.xp is np else [linalg.lsmr]
    for solver in solvers:
        x = solver(lk.SparseMatrix(source), framework.put(b), atol=1e-10, btol=1e-10)[0]
        assert_allclose(framework.get(x), np.linalg.lstsq(source.toarray(), b)[0], atol=1e-3)


@pytest.mark.parametrize("dtype", [np.float64, np.complex128])
def test_eigenvalues(framework, linalg, dtype):
    source = definite(dtype=dtype)
    found = framework.get(linalg.eigsh(lk.SparseMatrix(source), k=3)[0])
    assert_allclose(np.sort(found), np.linalg.eigvalsh(source.toarray())[-3:])


@pytest.mark.parametrize("dtype", [np.float64, np.complex128])
def test_singular_values_and_composed_operators(framework, linalg, dtype):
    source, x = scattered(dtype), numbers((45, 2), dtype)
    matrix, dense = lk.SparseMatrix(source), source.toarray()
    operator = linalg.aslinearoperator(matrix)
    found = framework.get(linalg.svds(matrix if framework.xp is np else operator, k=3)[1])
    assert_allclose(np.sort(found), np.linalg.svdvals(dense)[2::-1])
    assert_allclose(
        framework.get((operator.H @ operator) @ framework.put(x)), dense.T.conj() @ dense @ x
    )


def example(name, framework, *arguments):
    """Its functions, and the last word of each line that it prints."""
    path, place = ROOT / "examples" / f"{name}.py", [] if framework.xp is np else ["--cupy"]
    printed = run(sys.executable, path, *arguments, *place)
    return runpy.run_path(path), [line.split()[-1] for line in printed.splitlines()]


def test_the_conjugate_gradients_example(framework):
    functions, printed = example("conjugate_gradients", framework, "--side", 7)
    grid = scipy.sparse.linalg.LaplacianNd((7, 7, 7), boundary_conditions="dirichlet")
    expected = np.linalg.solve(-grid.toarray(), np.ones(343))
    x, _ = functions["solve"](functions["laplacian"](7), framework.xp.ones(343))
    assert isinstance(x, framework.xp.ndarray)
    assert_allclose(framework.get(x), expected)
    assert float(printed[-1]) == pytest.approx(expected.max(), abs=1e-6)


def test_the_pagerank_example(framework):
    functions, printed = example("pagerank", framework, "--pages", 200)
    sources, targets = functions["make_links"](200)
    moves = np.zeros((200, 200))
    np.add.at(moves, (targets, sources), 1)
    moves[:, moves.sum(0) == 0] = 1
    expected = np.linalg.solve(np.eye(200) - 0.85 * moves / moves.sum(0), np.full(200, 0.15 / 200))
    ranks = functions["rank"](sources, targets, 200, framework.xp)
    assert isinstance(ranks, framework.xp.ndarray)
    assert_allclose(framework.get(ranks), expected, atol=1e-9)
    assert_allclose(list(map(float, printed)), np.sort(expected)[:-6:-1], atol=1e-6)
