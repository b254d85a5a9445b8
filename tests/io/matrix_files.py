"""The shared library's readers and writer of matrices and vectors, through ctypes."""

import ctypes
import functools
import os
from pathlib import Path

import numpy as np
import scipy.sparse
from support import BUILD

TYPES = {3: np.float32, 5: np.int32, 6: np.complex64, 7: np.int64, 8: np.float64, 9: np.complex128}


class Array(ctypes.Structure):
    _fields_ = (
        ("data", ctypes.c_void_p),
        ("type", ctypes.c_int),
        ("rank", ctypes.c_int),
        ("shape", ctypes.c_int64 * 4),
        ("strides", ctypes.c_int64 * 4),
        ("memory", ctypes.c_int),
        ("offset", ctypes.c_int64),
    )


class Sparse(ctypes.Structure):
    _fields_ = (
        ("layout", ctypes.c_int),
        ("shape", ctypes.c_int64 * 2),
        ("starts", Array),
        ("columns", Array),
        ("values", Array),
    )


@functools.cache
def library():
    c = ctypes.CDLL(str(BUILD / "liblockstep_io.so"))
    c.lk_error_message.restype = ctypes.c_char_p
    device = ctypes.c_void_p()
    assert c.lk_device_open(None, ctypes.byref(device)) == 0
    return c, device


def call(name, path, argument, *rest):
    c, device = library()
    if getattr(c, name)(os.fsencode(path), device, ctypes.byref(argument), *rest):
        raise OSError(c.lk_error_message().decode())
    return argument


def copy(array):
    values = np.empty(array.shape[0], TYPES[array.type])
    ctypes.memmove(values.ctypes.data, array.data, values.nbytes)
    return values


def place(contents):
    """A path as it is, or that of a file named `in` with this text or these bytes."""
    if isinstance(contents, Path):
        return contents
    Path("in").unlink(missing_ok=True)
    Path("in").write_bytes(contents.encode() if isinstance(contents, str) else contents)
    return "in"


def read_matrix(contents):
    csr = call("lk_matrix_read", place(contents), Sparse())
    arrays = copy(csr.values), copy(csr.columns), copy(csr.starts)
    matrix = scipy.sparse.csr_array(arrays, shape=tuple(csr.shape))
    library()[0].lk_sparse_destroy(ctypes.byref(csr))
    return matrix


def read_vector(contents):
    vector = call("lk_vector_read", place(contents), Array())
    values = copy(vector)
    ctypes.CDLL(None).free(ctypes.c_void_p(vector.data))
    return values


def write_vector(path, values):
    kind = next(kind for kind, dtype in TYPES.items() if dtype == values.dtype)
    call("lk_vector_write", path, Array(values.ctypes.data, kind, 1, values.shape), 0)
