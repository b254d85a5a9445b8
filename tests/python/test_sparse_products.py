"""Products with and without a plan, against dense NumPy."""

import array

import lockstep as lk
import numpy as np
import pytest
import scipy.sparse
from matrices import FLOATS, SHAPE, assert_exact, numbers, scattered
from producers import Exchanged, Exported, Legacy

ROWS, COLUMNS = SHAPE
SOURCE = scattered().tocsr()
DENSE, X = SOURCE.toarray(), numbers(COLUMNS)
TYPES = (*FLOATS, bool, np.int8, np.uint16, np.int32, np.int64)


@pytest.fixture(params=["plan", "once"])
def multiply(request):
    """Makes a function like multiply_add. A plan's is called twice: to plan, and as usual."""

    def planned(source):
        matrix = lk.SparseMatrix(source)

        def twice(x, out=None, **scales):
            first = matrix.multiply_add(x, out if out is None else out.copy("K"), **scales)
            second = matrix.multiply_add(x, out, **scales)
            assert_exact(first, second)
            return second

        return twice

    def once(source):
        return lambda x, out=None, **scales: lk.spmv(source, x, out=out, **scales)

    return planned if request.param == "plan" else once


@pytest.mark.parametrize("values", TYPES)
def test_types_follow_numpys_promotion(multiply, values):
    source = scattered(values).tocsr()
    for dtype in (*TYPES, np.float16):
        x, common = numbers(COLUMNS, dtype), np.result_type(values, dtype)
        common = np.result_type(common, np.float32 if common.kind in "fc" else np.float64)
        assert_exact(multiply(source)(x), source.toarray().astype(common) @ x.astype(common))


@pytest.mark.parametrize("values", FLOATS)
@pytest.mark.parametrize("vectors", [np.float32, np.complex128])
def test_views_and_the_names_of_a_linear_operator(values, vectors):
    source = scattered(values)
    matrix, dense = lk.SparseMatrix(source), source.toarray()
    x, u = numbers(COLUMNS, vectors), numbers(ROWS, vectors)
    adjoint = dense.conj().T @ u
    for y in (
        matrix.dot(x, check=True),
        matrix.matvec(x),
        matrix.T.T @ x,
        matrix.H.H @ x,
        x @ matrix.T,
    ):
        assert_exact(y, dense @ x)
    for y in (matrix.T @ u, u @ matrix, matrix.H.conj() @ u, lk.spmv(source, u, transpose=True)):
        assert_exact(y, dense.T @ u)
    for y in (
        matrix.H.dot(u, check=True),
        matrix.rmatvec(u),
        lk.spmv(source, u, adjoint=True, check=True),
    ):
        assert_exact(y, adjoint)
    assert_exact(matrix.conj() @ x, dense.conj() @ x)
    assert_exact(matrix.rmatmat(u[:, None]), adjoint[:, None])
    assert (matrix.T.shape, matrix.H.dtype, matrix.T.nnz) == (SHAPE[::-1], values, source.nnz)


@pytest.mark.parametrize("count", [0, 1, 3, COLUMNS])
@pytest.mark.parametrize("order", "CF")
def test_several_vectors(multiply, count, order):
    x, u = (numbers(shape).copy(order) for shape in ((COLUMNS, count), (count, ROWS)))
    assert_exact(multiply(SOURCE)(x), DENSE @ x)
    out = np.ones((ROWS, count), order="F")
    assert multiply(SOURCE)(x.astype(np.float32), out, beta=2) is out
    assert_exact(out, DENSE @ x + 2)
    matrix = lk.SparseMatrix(SOURCE)
    for _ in range(2):
        assert_exact(u @ matrix, u @ DENSE)
    assert_exact(matrix.dot(x, check=True), DENSE @ x)


def test_a_column_times_a_matrix_of_one_row():
    matrix, u = lk.SparseMatrix(SOURCE[[3]]), numbers((4, 1))
    for _ in range(2):
        assert_exact(u @ matrix, u @ DENSE[[3]])


@pytest.mark.parametrize(
    "x",
    [
        X.tolist(),
        tuple(map(int, X)),
        np.repeat(X, 3)[::3],
        X[::-1].copy()[::-1],
        X.astype(">f8"),
        np.frombuffer(X.tobytes()),
        np.frombuffer(b"." + X.tobytes(), offset=1),
        array.array("d", X),
        *(kind(X) for kind in (Exported, Exchanged, Legacy)),
        Exported(np.repeat(X, 2).astype(np.int16)[::2]),
    ],
    ids=lambda x: type(x).__name__,
)
def test_any_form_of_vector(multiply, x):
    assert_exact(multiply(SOURCE)(x), DENSE @ X)


@pytest.mark.parametrize(
    ("alpha", "beta"), [(1, 0), (-2, 0), (0.5, 3), (2j, 0), (1, np.complex64(1j))]
)
def test_scales(multiply, alpha, beta):
    source, x, before = SOURCE.astype(np.float32), X.astype(np.float32), numbers(ROWS, np.float32)
    expected = alpha * (source @ x) + beta * before
    out = (before if beta else before * np.nan).astype(expected.dtype)
    assert multiply(source)(x, out, alpha=alpha, beta=beta) is out
    assert_exact(out, expected)


def test_an_infinite_x_reaches_only_its_rows(multiply):
    source = scipy.sparse.csr_array([[1.0, 0, 2], [0, 3, 0], [0, 0, 0]])
    assert_exact(multiply(source)(np.array([np.inf, 1, 1])), np.array([np.inf, 3, 0]))


@pytest.mark.parametrize(
    ("x", "keywords", "words"),
    [
        (X[1:], {}, r"x has shape \(44,\), but must have \(45,\) or \(45, k\)"),
        (X[None], {}, "x has shape"),
        (X[:, None, None], {}, "x has shape"),
        (2.0, {}, r"x has shape \(\)"),
        (X.astype(str), {}, "dense array of numbers"),
        (SOURCE.T, {}, "x is sparse"),
        (X, {"beta": 1}, "needs out"),
        (X, {"alpha": "2"}, "take numbers"),
        (X, {"out": np.zeros(ROWS + 1)}, "out has shape"),
        (X, {"out": np.zeros(ROWS, np.float32)}, "out must be float64"),
        (X, {"out": np.zeros(ROWS), "alpha": 1j}, "out must be complex128"),
        (X, {"out": np.zeros(2 * ROWS)[::2]}, "contiguous"),
        (np.ones((COLUMNS, 2)), {"out": np.zeros((ROWS, 2))}, "Fortran order"),
        (X, {"out": np.frombuffer(bytes(8 * ROWS))}, "read-only"),
        (X, {"out": X[:ROWS]}, "overlaps x"),
    ],
)
def test_refused_operands(x, keywords, words):
    with pytest.raises(ValueError, match=words):
        lk.SparseMatrix(SOURCE).multiply_add(x, **keywords)
    with pytest.raises(ValueError, match=words):
        lk.spmv(SOURCE, x, **keywords)


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({"transpose": True, "adjoint": True}, "exclude each other"),
        ({"out": SOURCE.data[:ROWS]}, "overlaps the matrix"),
    ],
)
def test_what_only_a_single_product_refuses(keywords, words):
    with pytest.raises(ValueError, match=words):
        lk.spmv(SOURCE, X, **keywords)


def test_a_single_product_checks_its_indices():
    source = SOURCE.copy()
    source.indices[-1] = COLUMNS
    with pytest.raises(ValueError, match="column"):
        lk.spmv(source, X)


def test_check_finds_a_wrong_row(monkeypatch):
    wrong = DENSE @ X + (np.arange(ROWS) == 5)
    monkeypatch.setattr(lk._core, "spmv", lambda *_: wrong)
    with pytest.raises(RuntimeError, match=r"1 of 37 rows differ .* row 5"):
        lk.spmv(SOURCE, X, check=True)


@pytest.mark.parametrize("columns", [(), (3,)])
def test_check_covers_the_scales(monkeypatch, columns):
    x, old = numbers((COLUMNS, *columns)), numbers((ROWS, *columns))
    keywords = {"alpha": -2, "beta": 3, "check": True}
    for product in (lk.SparseMatrix(SOURCE).multiply_add, lambda x, **k: lk.spmv(SOURCE, x, **k)):
        assert_exact(product(x, out=old.copy("F"), **keywords), 3 * old - 2 * DENSE @ x)
        assert_exact(product(x, alpha=2j, check=True), 2j * DENSE @ x)
    monkeypatch.setattr(lk._core, "spmv", lambda *_: old)  # which leaves out as it was
    with pytest.raises(RuntimeError, match="rows differ"):
        lk.spmv(SOURCE, x, out=old.copy("F"), **keywords)


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.complex64, np.complex128])
def test_many_columns_with_any_strides(dtype):
    source = scipy.sparse.hstack([SOURCE] * 5, format="csr").astype(dtype)
    x = numbers((5 * COLUMNS, 19), dtype)
    for view in (
        x,
        x[::-1, ::-2],
        np.broadcast_to(x[0], x.shape),
        x.astype(x.dtype.newbyteorder()),
    ):
        expected = source @ view.astype(dtype)
        assert_exact(lk.SparseMatrix(source) @ view, expected)
        assert_exact(lk.spmv(source, view), expected)


@pytest.mark.parametrize("device", [each for each in lk.devices() if each.available], ids=str)
def test_every_device(device):
    variant = "tuned" if device.is_gpu else "basic"  # PoCL takes long over the tuned kernels
    matrix = lk.SparseMatrix(SOURCE.astype(np.float32), device=device, variant=variant, threads=2)
    x, expected = X.astype(np.float32), (DENSE @ X).astype(np.float32)
    assert matrix.device == matrix.T.describe()["device"] == device.name
    assert_exact(matrix @ x, expected)
    assert_exact(lk.spmv(SOURCE.astype(np.float32), x, device=device, variant=variant), expected)
