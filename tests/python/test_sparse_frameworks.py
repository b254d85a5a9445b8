"""Each installed framework's vectors, and PyTorch's and CuPy's sparse matrices."""

import importlib

import lockstep as lk
import numpy as np
import pytest
from frameworks import FRAMEWORKS, cupy
from matrices import SHAPE, assert_exact, numbers, scattered

ROWS, COLUMNS = SHAPE
pytestmark = pytest.mark.filterwarnings("ignore:Sparse:UserWarning")


@pytest.mark.parametrize("values", [np.float32, np.complex64])
@pytest.mark.parametrize("vectors", [np.float32, np.complex64, np.int16])
@pytest.mark.parametrize("shape", [(COLUMNS,), (COLUMNS, 1), (COLUMNS, 3)])
def test_results_are_of_the_vectors_kind(framework, values, vectors, shape):
    source, x = scattered(values), numbers(shape, vectors)
    matrix, given = lk.SparseMatrix(source), framework.put(x)
    for y in (matrix @ given, matrix.dot(given, check=True)):
        assert (type(y), y.device) == (type(given), given.device)
        assert_exact(framework.get(y), source.toarray() @ x)


def test_strides_out_and_a_vector_on_the_left(framework):
    source, x = scattered(np.float32), numbers(2 * COLUMNS, np.float32)
    matrix, expected = lk.SparseMatrix(source), source @ x[::2]
    strided = framework.put(x)[::2]
    assert_exact(framework.get(matrix @ strided), expected)
    if framework.xp.__name__ != "array_api_strict":  # which takes no other type after its @
        assert_exact(framework.get(strided @ matrix.T), expected)
    if framework.mutable:
        out = framework.put(np.ones(ROWS, np.float32))
        assert matrix.multiply_add(strided, out, alpha=2, beta=-1) is out
        assert_exact(framework.get(out), 2 * expected - 1)


def assert_multiplies(framework, given, source):
    x, u = numbers(source.shape[1], source.dtype), numbers(source.shape[0], source.dtype)
    matrix, there = lk.SparseMatrix(given), framework.put(x)
    assert (matrix.shape, matrix.dtype) == (source.shape, source.dtype)
    assert matrix.device == matrix.describe(there)["device"]
    assert_exact(framework.get(matrix @ there), source @ x)
    assert_exact(matrix.H @ u, source.T.conj() @ u)
    assert_exact(framework.get(lk.spmv(given, there, check=True)), source @ x)
    assert_exact(framework.get(lk.spmv(given, framework.put(u), transpose=True)), source.T @ u)
    return matrix


@pytest.fixture(params=["torch", "torch-cuda"])
def pytorch(request):
    pytest.importorskip("torch")
    return FRAMEWORKS[request.param]()


def tensor_of(pytorch, source):
    indices = pytorch.put(np.array(source.coords, np.int64))
    return pytorch.xp.sparse_coo_tensor(indices, pytorch.put(source.data), source.shape)


@pytest.mark.parametrize("dtype", [np.float32, np.complex128])
def test_pytorchs_layouts(pytorch, dtype):
    source = scattered(dtype, (36, 45))
    loose = tensor_of(pytorch, source)
    tidy, rows = loose.coalesce(), loose.coalesce().to_sparse_csr()
    for tensor in (loose, tidy, rows, tidy.to_sparse_csc(), tidy.to_dense().to_sparse_bsr((3, 3))):
        assert_multiplies(pytorch, tensor, source)


def test_pytorchs_gradients_lazy_conjugates_and_other_types(pytorch):
    torch, source, x = pytorch.xp, scattered(np.float32), numbers(COLUMNS, np.complex64)
    tensor = tensor_of(pytorch, source)
    for given in (
        tensor.to(torch.bfloat16),
        tensor.to(torch.int64),
        tensor.clone().requires_grad_(),
    ):
        matrix = lk.SparseMatrix(given, torch.float32)
        for _ in range(2):
            assert_exact(pytorch.get(matrix @ pytorch.put(x).conj()), source @ x.conj())
    matrix.update(2 * tensor._values())
    assert_exact(pytorch.get(matrix @ pytorch.put(x)), 2 * source @ x)
    with pytest.raises(ValueError, match="dense axis"):
        lk.SparseMatrix(tensor.to_dense().to_sparse(1))


@pytest.mark.parametrize("layout", ["csr", "csc", "coo"])
@pytest.mark.parametrize("dtype", [np.float32, np.complex128])
def test_cupys_formats(layout, dtype):
    framework, source = cupy(), scattered(dtype).asformat(layout)
    sparse = importlib.import_module("cupyx.scipy.sparse")
    given = getattr(sparse, f"{layout}_matrix")(source)
    matrix, x = assert_multiplies(framework, given, source), numbers(COLUMNS, dtype)
    given.data *= 2
    assert_exact(framework.get(matrix @ framework.put(x)), source @ x)
    matrix.update(given.data)
    assert_exact(framework.get(matrix @ framework.put(x)), 2 * source @ x)
    with pytest.raises(ValueError, match="the matrix is on the host, but x is on cuda"):
        lk.spmv(source, framework.put(x))


def test_cupys_diagonals():
    framework = cupy()
    sparse = importlib.import_module("cupyx.scipy.sparse")
    given = sparse.dia_matrix(
        (framework.put(numbers((2, 9))), framework.put(np.array([0, 2]))), (9, 9)
    )
    assert_multiplies(framework, given, given.get().tocsr())
