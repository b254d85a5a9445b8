"""What a SparseMatrix is made from, and what it refuses."""

import os
import tracemalloc
import warnings
from types import SimpleNamespace

import lockstep as lk
import numpy as np
import pytest
import scipy.io
import scipy.sparse
from matrices import SHAPE, assert_exact, numbers, scattered
from support import DATA

X = numbers(SHAPE[1])
CSR = scattered().tocsr()


@pytest.mark.parametrize("kind", ["array", "matrix"])
@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "bsr", "dia", "dok", "lil"])
def test_every_scipy_format(layout, kind):
    source = getattr(scipy.sparse, f"{layout}_{kind}")(scattered())
    matrix = lk.SparseMatrix(source)
    assert (matrix.shape, matrix.dtype, matrix.ndim) == (SHAPE, np.float64, 2)
    for y in (matrix @ X, lk.spmv(source, X)):
        assert_exact(y, source.toarray() @ X)


@pytest.mark.parametrize("index", [np.int32, np.int64, np.uint16, ">i4", list])
@pytest.mark.parametrize("pattern", [False, True])
def test_plain_arrays(index, pattern):
    coo = scattered()
    for layout, source in (("coo", coo), ("csr", coo.tocsr()), ("csc", coo.tocsc())):
        indices = source.coords if layout == "coo" else (source.indptr, source.indices)
        indices = [each.tolist() if index is list else each.astype(index) for each in indices]
        if pattern:
            source.data[:] = 1
        values = None if pattern else np.repeat(source.data, 2)[::2]
        matrix = getattr(lk.SparseMatrix, f"from_{layout}")(*indices, values, shape=SHAPE)
        assert matrix.nnz == source.nnz
        assert_exact(matrix @ X, source @ X)
        assert_exact(matrix.T @ X[: SHAPE[0]], source.T @ X[: SHAPE[0]])


def test_room_after_scipys_last_entry_is_ignored():
    source = CSR.copy()
    source.indices, source.data = np.append(source.indices, -1), np.append(source.data, np.nan)
    assert_exact(lk.SparseMatrix(source) @ X, CSR @ X)


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (3, 4)])
def test_no_entries(shape):
    source, x = scipy.sparse.csr_array(shape), np.ones(shape[1])
    for matrix in (lk.SparseMatrix(source), lk.SparseMatrix.from_coo([], [], [], shape=shape)):
        matrix.update(source.data)
        assert_exact(matrix @ x, np.zeros(shape[0]))
        assert_exact(np.ones(shape[0]) @ matrix, np.zeros(shape[1]))
        assert matrix.describe()["entries"] == matrix.nnz == 0
    assert_exact(lk.spmv(source, x), np.zeros(shape[0]))


@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
@pytest.mark.parametrize("dtype", [np.float64, np.int32])
def test_later_changes_to_the_source_have_no_effect(layout, dtype):
    source = scattered(dtype).asformat(layout)
    dense, matrix = source.toarray(), lk.SparseMatrix(source)
    for array in (source.data, *(source.coords if layout == "coo" else [source.indices])):
        array[:] = 0
    assert_exact(matrix @ X, dense @ X)
    assert_exact(X @ matrix.T.T.T, dense @ X)
    assert_exact(X[: SHAPE[0]] @ matrix, X[: SHAPE[0]] @ dense)


def test_the_package_allocates_one_copy_and_no_more():
    source = scattered(shape=(2000, 2000), entries=100_000).tocsr()
    tracemalloc.start()  # it sees NumPy's memory, and not the library's
    lk.SparseMatrix(source)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert 12 * source.nnz < peak < 13 * source.nnz


def test_narrowing_rounds_for_wider_vectors_too():
    matrix = lk.SparseMatrix(scipy.sparse.diags_array([0.1, np.inf]), np.float32)
    assert matrix.dtype == np.float32
    assert_exact(matrix @ np.ones(2), np.array([np.float32(0.1), np.inf], np.float64))


def test_narrowing_follows_the_sum_of_duplicates():
    values = [1e39, -1e39, 1 + 2.0**-30, -1]
    matrix = lk.SparseMatrix.from_coo([0, 0, 1, 1], [0, 0, 1, 1], values, shape=(2, 2), dtype="f4")
    for view in (matrix, matrix.T):
        for dtype in (np.float32, np.float64):
            assert_exact(view @ np.ones(2, dtype), np.array([0, 2.0**-30], dtype))


def test_narrowing_fails_on_overflow_and_warns_on_underflow():
    with pytest.raises(ValueError, match="float32"):
        lk.SparseMatrix(scipy.sparse.diags_array([1, 1e39]), "float32")
    with pytest.warns(RuntimeWarning, match="2 of the matrix's values underflow") as caught:
        lk.SparseMatrix(scipy.sparse.diags_array([1, 1e-50, 1e-42]), "float32")
    assert [each.filename for each in caught] == [__file__]
    with warnings.catch_warnings(action="error"):
        lk.SparseMatrix(scipy.sparse.diags_array([0.1, 1e-30]), "float32")


@pytest.mark.parametrize(
    ("source", "keywords", "words"),
    [
        (np.eye(3), {}, "must be a sparse matrix"),
        (scipy.sparse.coo_array([1.0, 0.0]), {}, "two axes"),
        (CSR.astype(np.longdouble), {}, "up to double precision"),
        (CSR * 1j, {"dtype": float}, "values are complex128"),
        (CSR, {"dtype": int}, "dtype takes"),
        (CSR, {"runs": 0}, "runs takes"),
        (CSR, {"threads": 0}, "threads takes"),
        (CSR, {"device": "abacus"}, "abacus"),
    ],
)
def test_refused_sources_and_keywords(source, keywords, words):
    with pytest.raises(ValueError, match=words):
        lk.SparseMatrix(source, **keywords)


@pytest.mark.parametrize(
    ("indptr", "indices", "values", "shape", "words"),
    [
        ([0, 1, 2], [0, 2], [1, 1], (2, 2), "column"),
        ([0, 1, 2], [0, -1], None, (2, 2), "column"),
        ([0, 1, 2], [0, 2**32], None, (2, 2), "column"),
        ([0, 2, 1, 2], [0, 1], None, (3, 2), "start"),
        ([0, 1], [0], None, (2, 2), "start|row"),
        ([0, 1, 2], [0, 1], [1.0], (2, 2), "values"),
        ([0, 1, 2], [0, 1], np.ones(3, bool), (2, 2), "values"),
        ([0, 1, 2], [0.0, 1.0], None, (2, 2), "indices must hold integers"),
        ([0, 1, 2], [[0, 1]], None, (2, 2), "one axis"),
        ([0, 1, 2], [0, 1], ["a", "b"], (2, 2), "numbers"),
        ([0, 1, 2], [0, 1], None, (2, -2), "shape"),
        ([0, 1, 2], [0, 1], None, 2, "shape"),
        ([0, 1, 2], [0, 1], None, (2, 2**31), "columns"),
    ],
)
def test_refused_arrays(indptr, indices, values, shape, words):
    with pytest.raises(ValueError, match=words):
        lk.SparseMatrix.from_csr(indptr, indices, values, shape=shape)


class Detachable(np.ndarray):
    def detach(self):
        return self


def like_a_tensor(layout, **members):
    """The members of PyTorch's sparse tensors that are used."""
    methods = {name: np.asarray(a).view(Detachable).view for name, a in members.items()}
    return SimpleNamespace(layout=f"torch.sparse_{layout}", shape=SHAPE, dense_dim=int, **methods)


def test_stand_ins_for_pytorchs_layouts():
    coo, csc = scattered(), CSR.tocsc()
    tensors = [
        like_a_tensor("coo", _indices=coo.coords, _values=coo.data),
        like_a_tensor("csr", crow_indices=CSR.indptr, col_indices=CSR.indices, values=CSR.data),
        like_a_tensor("csc", ccol_indices=csc.indptr, row_indices=csc.indices, values=csc.data),
        like_a_tensor("bsr"),
    ]
    tensors[-1].to_sparse_coo = lambda: tensors[0]
    for tensor in tensors:
        assert_exact(lk.SparseMatrix(tensor) @ X, CSR @ X)


@pytest.mark.parametrize(
    "name", ["bcsstk16.mtx.gz", "lp_e226.mtx", "rajat01.mtx.gz", "young1c.mtx"]
)
def test_real_matrices_are_within_the_bound(name):
    if not os.environ.get("LOCKSTEP_TEST_DATA"):
        pytest.skip("LOCKSTEP_TEST_DATA is not set")
    source = scipy.sparse.csr_array(scipy.io.mmread(DATA / "matrices" / name))
    x = np.random.default_rng(3).normal(size=source.shape[1])
    bound = 2 * (np.diff(source.indptr) + 2) * np.finfo(float).eps * (abs(source) @ abs(x))
    assert (abs(lk.SparseMatrix(source).dot(x, check=True) - source @ x) <= bound).all()
