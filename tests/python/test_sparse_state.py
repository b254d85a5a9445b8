"""A SparseMatrix over its life: new values, descriptions, copies, threads and forks."""

import copy
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import lockstep as lk
import numpy as np
import pytest
from matrices import SHAPE, assert_exact, numbers, scattered
from support import run

X, U = numbers(SHAPE[1], np.float32), numbers(SHAPE[0], np.float32)


def assert_holds(matrix, source):
    """Uses several plans, so that each exists before the next update."""
    dense = source.toarray().astype(matrix.dtype)
    for x, u in ((X, U), (X.astype(complex), U.astype(float))):
        np.testing.assert_array_equal(matrix @ x, dense @ x)
        np.testing.assert_array_equal(matrix.H @ u, dense.conj().T @ u)


@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
@pytest.mark.parametrize("dtype", [np.float32, np.complex128])
def test_new_values_reach_every_plan_and_view(layout, dtype):
    source = scattered(dtype).asformat(layout)
    matrix = lk.SparseMatrix(source)
    view = matrix.T
    for seed, form in enumerate([lambda: source.data, lambda: source, source.data.tolist]):
        assert_holds(matrix, source)
        source.data[:] = numbers(source.nnz, dtype, seed + 5)
        matrix.update(form())
    expected = source.copy()
    source.data[:] = 0
    assert_holds(matrix, expected)
    assert_exact(view @ U, expected.T @ U)


def test_a_pattern_takes_values_and_their_type():
    source = scattered()
    matrix = lk.SparseMatrix.from_coo(*source.coords, shape=SHAPE)
    assert (matrix.dtype, (matrix @ X).dtype) == (np.float64, np.float32)
    assert (matrix @ X.astype(np.int8)).dtype == np.float64
    matrix.update(source.data.astype(np.float32))
    assert_exact(matrix @ X, source.astype(np.float32) @ X)
    small = X.astype(np.int8)
    assert_exact(matrix @ small, source.astype(np.float32) @ small)
    source.data += 2.0**-30
    matrix.update(source.data)
    for x in (small, X):
        assert_exact(matrix @ x, source @ x)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        (np.ones(299), "299 values for 300 entries"),
        (np.ones((300, 1)), "one axis"),
        (np.full(300, 1j), "values are complex128"),
        (np.append(np.ones(299), 1e39), "float32"),
        (scattered(seed=3), "not those of the source"),
        (scattered().tocsr(), "not those of the source"),
    ],
)
def test_a_refused_update_changes_nothing(values, words):
    source = scattered(np.float32)
    matrix = lk.SparseMatrix(source)
    assert_holds(matrix, source)
    with pytest.raises(ValueError, match=words):
        matrix.update(values)
    assert_holds(matrix, source)
    assert_holds(copy.deepcopy(matrix), source)


def test_an_update_warns_of_underflow_and_is_not_for_views():
    matrix = lk.SparseMatrix.from_coo([0, 1], [0, 1], shape=(2, 2), dtype=np.float32)
    with pytest.warns(RuntimeWarning, match="1 of the matrix's values underflow") as caught:
        matrix.update([2, 1e-60])
    assert [each.filename for each in caught] == [__file__]
    assert_exact(matrix @ [1.0, 1.0], np.array([2.0, 0]))
    with pytest.raises(ValueError, match="the matrix itself"):
        matrix.T.update([1, 2])


def test_a_plan_that_fails_to_update_is_made_again(monkeypatch):
    source = scattered(np.float32)
    matrix, update, calls = lk.SparseMatrix(source), lk._core.sparse_update, []
    assert_holds(matrix, source)

    def fail_second(plan, values):
        calls.append(plan)
        if len(calls) == 2:
            raise MemoryError
        update(plan, values)

    monkeypatch.setattr(lk._core, "sparse_update", fail_second)
    matrix.update(2 * source.data)
    assert len(calls) == 4
    assert_holds(matrix, 2 * source)


def test_the_description_and_repr():
    source = scattered()
    matrix = lk.SparseMatrix(source, device="cpu")
    plan = matrix.describe()
    assert repr(matrix.T) == "<SparseMatrix of shape (45, 37), 300 entries of float64 on cpu>"
    assert (plan["device"], plan["dtype"], plan["underflows"]) == ("cpu", "float64", 0)
    assert plan["entries"] == len(set(zip(*source.coords, strict=True)))
    assert sum(plan["by_columns"].values()) == sum(plan["by_values"].values()) == plan["entries"]
    assert list(plan["by_values"]) == ["shared", "dictionary", "full"]
    assert plan["bytes_per_entry"] == plan["bytes"] / plan["entries"]
    assert matrix.describe(1j * X)["dtype"] == "complex128"


def test_a_pickle_keeps_values_keywords_and_shared_views():
    source = scattered(np.complex64)
    matrix = lk.SparseMatrix(source, device="reference")
    twin, adjoint = pickle.loads(pickle.dumps((matrix, matrix.H)))
    twin.update(2 * source.data)
    assert twin.device == "reference"
    assert_holds(matrix, source)
    assert_exact(adjoint @ U, 2 * source.conj().T @ U)


def test_a_pickle_whose_buffers_are_not_copied_is_still_separate():
    source, buffers = scattered(), []
    matrix = lk.SparseMatrix(source)
    pickled = pickle.dumps(matrix, protocol=5, buffer_callback=buffers.append)
    first, second = (pickle.loads(pickled, buffers=buffers) for _ in range(2))
    matrix.update(2 * source.data)
    first.update(3 * source.data)
    assert_holds(second, source)


@pytest.mark.parametrize("size", [50, 5000])  # one keeps the GIL, and one releases it
def test_threads_see_whole_updates(size):
    source = scattered(shape=(size, size), entries=10 * size)
    matrix, x = lk.SparseMatrix(source), numbers(size)

    def work(job):
        if job % 8 == 0:
            return matrix.update(source.data * (-1) ** (job // 8))
        found, expected = (matrix @ x, source @ x) if job % 2 else (x @ matrix, x @ source)
        assert np.array_equal(found, expected) or np.array_equal(found, -expected)

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(work, range(160)))


def test_a_child_forked_while_another_thread_multiplies_and_no_framework_is_imported():
    script = """if True:
        import multiprocessing, sys, threading
        import lockstep as lk, numpy as np
        idle, busy = (lk.SparseMatrix.from_coo([0, 1], [1, 0], shape=(2, 2)) for _ in range(2))
        entered, leave = threading.Event(), threading.Event()
        class Slow:
            def __array__(self, dtype=None, copy=None):
                entered.set(), leave.wait()
                return np.ones(2)
        def work():
            return [*idle @ [1, 2], *busy @ [3, 4]]
        threading.Thread(target=busy.dot, args=[Slow()]).start()
        entered.wait()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(*pool.apply(work), *{"scipy", "torch", "cupy"} & set(sys.modules))
        leave.set()
    """
    assert run(sys.executable, "-c", script, timeout=60).split() == ["2.0", "1.0", "4.0", "3.0"]
