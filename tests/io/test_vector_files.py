"""Vectors as NumPy, SciPy, spreadsheets and people save them, and as they are written."""

import gzip
import io
import re
from decimal import Decimal
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from matrix_files import read_vector, write_vector

X = [1.5, -2, 300]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(save, values, **options):
    file = io.BytesIO()
    save(file, values, **options)
    return file.getvalue()


def assert_reads(contents, expected):
    expected = np.asarray(expected).ravel()
    expected = expected.astype(complex if expected.dtype.kind == "c" else float)
    np.testing.assert_array_equal(read_vector(contents), expected, strict=True)


@pytest.mark.parametrize("order", "<>")
@pytest.mark.parametrize("code", "?bBhHiIqQefdgFDG")
def test_npy_of_every_type(order, code):
    values = np.random.default_rng(1).integers(-100, 100, 20_001)
    values = abs(values) if code in "BHIQ" else values + 0.5j * values if code in "FDG" else values
    values = values.astype(order + code)
    for shape in ((-1,), (-1, 1), (1, -1)):
        assert_reads(saved(np.save, values.reshape(shape)), values)
    assert_reads(gzip.compress(saved(np.save, values), 1), values)
    assert_reads(saved(np.save, values[:0]), values[:0])


@pytest.mark.parametrize("values", [np.array(X), np.array(X) * (1 - 2j)])
def test_what_numpy_and_scipy_write(values):
    for shaped in (values[:, None], values[None]):
        assert_reads(saved(np.savetxt, shaped, header="x"), values)
        assert_reads(saved(np.savetxt, shaped, delimiter=","), values)
        assert_reads(saved(scipy.io.mmwrite, shaped), values)
        holed = shaped * (shaped.real > 0)
        assert_reads(saved(scipy.io.mmwrite, scipy.sparse.coo_array(holed)), holed)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("\ufeff1.5\r\n\r\n -2 # note\r\n3D2", X),
        ("Load case 2\n\nforce (N),,\n1.5,,\n-2,,\n,,\n300,,\n", X),
        ('"x"\n"1.5"\n"-2"\n"300"\n', X),
        (",0\n0,1.5\n1,-2\n2,300\n", X),
        ('"","x"\n"a,b",1.5\n"2",-2\n"3",300\n', X),
        ("1.5; -2; 300;\n;;;\n", X),
        ("a\tb\tc\n1.5\t-2\t300\n", X),
        ("[1.5, -2, 300]", X),
        ("inf\nnan\n", [np.inf, np.nan]),
        ("1\n2j\n1.5-200i\n(3+4j)\n", [1, 2j, 1.5 - 200j, 3 + 4j]),
        ("real,imag\n1,2\n3,-4\n", [1 + 2j, 3 - 4j]),
        ('"real","imag"\n1,2\n', [1 + 2j]),
        ("1.0 + 2.0im\n3 - 1e2i\n", [1 + 2j, 3 - 100j]),
        ("Δx\n温度\n_x\n1.5\n-2\n300\n", X),
        ("#!/bin/sh\n#FORCE\n####\n# N/A\n1.5 #m/s\n-2\n300\n", X),
        ("", []),
    ],
)
def test_text_as_people_save_it(text, values):
    assert_reads(text, values)


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("1\n2\nNA\n", 'in:3: "NA" is not a number'),
        ("x\nN/A\n2\n", 'in:2: "N/A" is not a number'),
        ("1\n#N/A\n2\n", 'in:2: "#N/A" is not a number'),
        ("#DIV/0!\n2\n", 'in:1: "#DIV/0!" is not a number'),
        ("1;2;#NV\n", 'in:1: "#NV" is not a number'),
        ("1 2 #NAME?\n", 'in:1: "#NAME?" is not a number'),
        ("Err:502\n2\n", 'in:1: "Err:502" is not a number'),
        ("nan(ind)\n2\n", 'in:1: "nan(ind)" is not a number'),
        ("Null \n2\n", 'in:1: "Null" is not a number'),
        ("\u22121\n2\n", 'in:1: "???1" is not a number'),
        ("1 + 2\n", 'in:1: "1" is not a number'),
        ("1\n(2.5)\n", 'in:2: "(2.5)" is not a number'),
        (",2,3\n", "in:1: a value is missing"),
        ("1\n50%\n", 'in:2: "50%" is not a number'),
        ("1,5\n2,5\n", "in:2: a vector is one column or one row"),
        ("1\n2,5\n", "decimals take a point"),
        ("1,5;2,5\n", "in:1: both ',' and ';' separate"),
        ("1,,3\n", "in:1: a value is missing"),
        ("[1 2\n 3]\n", "in:1: brackets must enclose"),
        ("some words\n", "in: no line of it starts with a number"),
        (saved(np.save, np.ones((2, 2))), "not (2, 2)"),
        (saved(np.save, np.ones(3))[:-1], "it ends after 2 of 3 values"),
        (saved(np.save, np.ones(3)) * 2, "more follows its array"),
        (saved(np.save, np.array(["a"])), "npy type '<U1' is not"),
        (saved(np.save, np.array([-(2**53) - 1])), "the integer -9007199254740993 exactly"),
        (saved(scipy.io.mmwrite, np.ones((2, 3))), "one row or one column, not 2x3"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else None,
)
def test_what_is_not_one_vector_is_refused(contents, message):
    with pytest.raises(OSError, match=re.escape(message)):
        read_vector(contents)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_text_has_the_shortest_digits(dtype):
    info = np.finfo(dtype)
    values = np.frombuffer(np.random.default_rng(1).bytes(40_000 * info.bits // 8), dtype)
    twos = np.ldexp(dtype(1), np.arange(info.minexp - info.nmant, info.maxexp))
    tens = [float(f"1e{power}") for power in range(-info.precision * 6, info.precision * 6)]
    values = np.concatenate([values[np.isfinite(values)], twos, tens, [info.max]], dtype=dtype)
    write_vector("y.txt", values)
    found = Path("y.txt").read_text().split()
    assert list(map(Decimal, found)) == [Decimal(str(value)) for value in values]


@pytest.mark.parametrize("dtype", [np.float32, np.float64, np.complex64, np.complex128])
@pytest.mark.parametrize("name", ["y.npy", "y.CSV", "y.mtx"])
def test_written_vectors_read_back(dtype, name):
    parts = [0.1, -0.0, -np.inf, np.nan, 1e-42, -1e16, 123456, 2.5e-4]
    values = np.array(parts, np.finfo(dtype).dtype).view(dtype)
    load = {"y.npy": np.load, "y.CSV": lambda name: np.loadtxt(name, dtype)}
    write_vector(name, values)
    for found in (load.get(name, scipy.io.mmread)(name), read_vector(Path(name))):
        np.testing.assert_array_equal(found.ravel().astype(dtype), values)
    write_vector(name, values[:0])
    assert read_vector(Path(name)).shape == (0,)
