"""What sparse products ask of CUDA, seen through the mock driver, on which kernels do nothing."""

from types import SimpleNamespace

import lockstep as lk
import numpy as np
import pytest
from matrices import SHAPE, scattered
from mock_gpu_cases import BASIC, Framework, context_of, counts, launches, new_stream, on_gpu
from producers import Exchanged, Exported

SOURCE = scattered(np.float32).tocsr()
ROWS, COLUMNS = SHAPE


class Downloadable(Framework):
    def __dlpack__(self, *, dl_device=None, **keywords):
        return self.array.copy().__dlpack__() if dl_device else super().__dlpack__(**keywords)

    def __getitem__(self, index):
        return Downloadable(self.array[index], self.device)


def source_on(gpu):
    """With the members of CuPy's."""
    members = {}
    for name in ("indptr", "indices", "data"):
        host = getattr(SOURCE, name)
        members[name] = on_gpu(Downloadable, gpu, host.shape, host.dtype)
        members[name].array[:] = host
    return SimpleNamespace(format="csr", tocsr=None, shape=SHAPE, nnz=SOURCE.nnz, **members)


def vector_on(gpu, length=COLUMNS, kind=Framework):
    return on_gpu(kind, gpu, (length,), np.float32)


@pytest.fixture(autouse=True)
def stream():
    made = new_stream()
    Exchanged.current_streams = {(2, 0): None, (2, 1): made}
    return made


def test_a_product_is_only_queued_on_the_vectors_gpu_and_current_stream(stream):
    matrix, x = lk.SparseMatrix(SOURCE, **BASIC), vector_on(1)
    matrix @ x  # planning waits for its upload
    waits = counts.waits
    launches.clear()
    y = matrix @ x
    assert (type(y), y.device, y.array.shape) == (Framework, (2, 1), (ROWS,))
    assert (set(launches), counts.waits) == ({(context_of(1), stream)}, waits)
    assert (matrix.device, matrix.describe(x)["device"]) == ("cpu", "cuda:1")


def test_a_matrix_from_a_gpu_has_one_plan_there_and_frees_it():
    source, x, out = source_on(1), vector_on(1), vector_on(1, ROWS)
    before = counts.live
    matrix = lk.SparseMatrix(source, **BASIC)
    matrix @ np.ones(COLUMNS, np.float32)
    planned = counts.live
    matrix.multiply_add(x, out)
    matrix.update(source.data)
    assert (matrix.device, counts.live) == ("cuda:1", planned)
    del matrix
    assert counts.live == before


def test_a_producer_without_a_stream_is_waited_for():
    matrix = lk.SparseMatrix(SOURCE, device="cuda", **BASIC)
    x, out = vector_on(0, kind=Exported), vector_on(0, ROWS, Exported)
    matrix.multiply_add(x, out)
    waits = counts.waits
    matrix.multiply_add(x, out)
    assert counts.waits == waits + 1


def test_vectors_stay_on_their_gpu():
    with pytest.raises(ValueError, match="on a GPU"):
        lk.SparseMatrix(SOURCE, device="cpu") @ vector_on(1)
    with pytest.raises(ValueError, match="the matrix is on the host, but x is on cuda:1"):
        lk.spmv(SOURCE, vector_on(1))


def test_a_single_product_runs_where_the_matrix_lies(stream):
    launches.clear()
    assert lk.spmv(source_on(1), vector_on(1), **BASIC).device == (2, 1)
    assert launches[-1] == (context_of(1), stream)  # the indices are checked before that
