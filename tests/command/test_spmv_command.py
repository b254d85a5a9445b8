"""`lockstep spmv`, against SciPy's products in double precision."""

import csv
import gzip
import os
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from support import DATA, lockstep, parse_json, save

ROWS, COLUMNS = 70, 45


def noise(shape, is_complex=False):
    parts = np.random.default_rng(np.prod(shape)).normal(size=(2, *np.atleast_1d(shape)))
    return parts[0] + 1j * parts[1] if is_complex else parts[0]


def write_matrix(dense):
    scipy.io.mmwrite("a.mtx", scipy.sparse.coo_array(dense))
    return np.asarray(dense)


def make_matrix(is_complex=False):
    dense = noise((ROWS, COLUMNS), is_complex)
    return write_matrix(dense * (dense.real > 0.8))


def spmv(*arguments, matrix="a.mtx", **options):
    result = lockstep("spmv", matrix, *arguments, "-o", "y.npy", "--json", **options)
    return np.load("y.npy"), parse_json(result.stdout)


def assert_close(found, expected, single=False):
    dtype = np.result_type(expected)
    assert found.dtype == (f"{dtype.kind}{dtype.itemsize // 2}" if single else dtype)
    np.testing.assert_allclose(found, expected, rtol=0, atol=1e-4 if single else 1e-12)


@pytest.mark.parametrize("complex_matrix", [False, True])
@pytest.mark.parametrize("complex_vector", [False, True])
@pytest.mark.parametrize("way", [(), ("--transpose",), ("--adjoint",)])
@pytest.mark.parametrize("precision", ["f64", "f32"])
def test_products(complex_matrix, complex_vector, way, precision):
    a = make_matrix(complex_matrix)
    used = {(): a, ("--transpose",): a.T, ("--adjoint",): a.conj().T}[way]
    x, added = noise(used.shape[1], complex_vector), noise(used.shape[0])
    options = (save("x.npy", x), *way, "--type", precision, "--check")
    y, report = spmv(*options)
    assert_close(y, used @ x, precision == "f32")
    assert (report["rows"], report["cols"], report["nnz"]) == (*a.shape, np.count_nonzero(a))
    assert report["check"]["passed"]
    y, _ = spmv(*options, "--alpha", -0.3, "--beta", 1.7, "--add", save("b.npy", added))
    assert_close(y, -0.3 * used @ x + 1.7 * added, precision == "f32")


@pytest.mark.parametrize("device", ["cpu", "reference"])
@pytest.mark.parametrize("options", [(), ("--describe",)])
def test_a_named_device_with_and_without_a_plan(device, options):
    a = make_matrix()
    y, report = spmv("--device", device, "--check", *options)
    assert_close(y, a.sum(axis=1))
    assert report["device"] == device
    assert ("plan" in report) == bool(options)


def test_scales():
    a, added = make_matrix(), noise(ROWS)
    assert_close(spmv("--add", save("b.npy", added))[0], a.sum(axis=1) + added)
    y, report = spmv("--alpha", "1-2j", "--add", "b.npy", "--beta", "3j", "--check")
    assert_close(y, (1 - 2j) * a.sum(axis=1) + 3j * added)
    assert_close(spmv("--alpha", 0.1, "--check")[0], 0.1 * a.sum(axis=1))
    assert report["options"]["alpha"] == [1, -2]
    y, _ = spmv("--add", save("b.npy", added * np.nan), "--beta", 0, "--check")
    assert_close(y, a.sum(axis=1))


def test_describe_needs_no_output():
    entries = np.count_nonzero(make_matrix())
    plan = parse_json(lockstep("spmv", "a.mtx", "--describe", "--json").stdout)["plan"]
    assert sum(plan["columns"].values()) == sum(plan["values"].values()) == entries
    assert plan["bytes_per_entry"] == pytest.approx(plan["bytes"] / entries)
    assert plan["csr_bytes"] == 12 * entries + 4 * (ROWS + 1)
    assert (
        f"{plan['bytes_per_entry']:.2f} an entry" in lockstep("spmv", "a.mtx", "--describe").stdout
    )


@pytest.mark.parametrize("shape", [(0, 0), (0, 3), (3, 0), (3, 4)])
def test_a_matrix_without_entries(shape):
    write_matrix(np.zeros(shape))
    for options in ((), ("--transpose", "--type", "f32"), ("--describe",)):
        y, _ = spmv("--check", *options)
        assert y.tolist() == [0] * shape["--transpose" in options]


def test_pipes_and_text():
    write_matrix([[0.1, 0], [2, -3]])
    packed = gzip.compress(Path("a.mtx").read_bytes())
    result = lockstep("spmv", "-", "-o", "-", "--out-format", "txt", input=packed)
    assert result.stdout == "0.1\n-1\n"
    assert "2 float64 from 2x2 with 3 entries" in result.stderr
    assert lockstep("spmv", "a.mtx", "-", "-o", "y.mtx", "-q", input=b"10, 1").stdout == ""
    assert scipy.io.mmread("y.mtx").tolist() == [[1], [17]]


def test_a_last_number_that_may_be_cut_is_warned_of():
    text = b"%%MatrixMarket matrix array real general\n1 1\n1.25"
    for contents, warned in ((text, 2), (text + b"\n", 0), (gzip.compress(text), 0)):
        Path("a.mtx").write_bytes(contents)
        y, report = spmv("a.mtx")
        assert y.tolist() == [1.25**2]
        assert [each.split(" follows")[0] for each in report["warnings"]] == warned * [
            "a.mtx: no line ending"
        ]


def test_narrowing():
    write_matrix([[1e-40, 1e-60], [0, np.inf]])
    y, report = spmv(save("x.npy", [1, 1e-39]), "--type", "f32")
    assert y.tolist() == [np.float32(1e-40), np.inf]
    assert [text.split(" of its values underflow")[0] for text in report["warnings"]] == [
        "x.npy: 1",
        "a.mtx: 2",
    ]
    narrow = ("-o", "z.npy", "--type", "f32")
    result = lockstep("spmv", "a.mtx", save("x.npy", [1, 1e39j]), *narrow, status=1)
    assert "x.npy: value 2, 1e+39, overflows float32" in result.stderr
    write_matrix([[0, 0], [1, -1e39]])
    assert "a.mtx: entry (2, 2), -1e+39," in lockstep("spmv", "a.mtx", *narrow, status=1).stderr
    assert not Path("z.npy").exists()


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (("rows.npy",), 1, "each column of the 70x45 matrix; it would fit with --transpose"),
        (("columns.npy", "--adjoint"), 1, "45 values, but needs one for each row"),
        (("--add", "columns.npy"), 1, "columns.npy has 45 values, but needs one for each row"),
        (("absent.npy",), 1, "absent.npy: cannot read: No such file"),
        ((".",), 1, ".: cannot read: Is a directory"),
        (("--beta", "2"), 2, "--beta scales the vector of --add"),
        (("--alpha", "2x"), 2, "--alpha takes a finite number"),
        (("--alpha", "1e40", "--type", "f32"), 2, "outside the range of float32"),
        (("--transpose", "--adjoint"), 2, "not both"),
        (("-", "--add", "-"), 2, "only one input can be '-'"),
        (("-o", "a.mtx"), 2, "would overwrite the input"),
        (("-o", "y.png"), 2, "must end in .npy"),
    ],
)
def test_mistakes_are_named(arguments, status, message):
    make_matrix()
    save("rows.npy", np.ones(ROWS))
    save("columns.npy", np.ones(COLUMNS))
    assert message in lockstep("spmv", "a.mtx", "-o", "y.npy", *arguments, status=status).stderr
    assert not Path("y.npy").exists()


@pytest.mark.parametrize("options", [(), ("--alpha", 2, "--add", "b.npy")])
def test_check_finds_a_wrong_row(options):
    make_matrix()
    save("b.npy", noise(ROWS))
    faulty = {"program": "tests/lockstep_faulty", "status": 3}
    check = spmv("--check", "--device", "cpu", *options, **faulty)[1]["check"]
    assert (check["passed"], check["differences"], check["worst_row"]) == (False, 1, 3)


def test_the_public_matrices():
    table = DATA / "matrices" / "expected.tsv"
    if not os.environ.get("LOCKSTEP_TEST_DATA") or not table.exists():
        pytest.skip("LOCKSTEP_TEST_DATA has no matrices")
    rows = list(csv.DictReader(table.read_text().splitlines(), delimiter="\t"))
    assert {row["file"] for row in rows} == {path.name for path in table.parent.glob("*.mtx*")}
    for row in rows:
        x = save("x.npy", 1 + np.arange(int(row["cols"])) % 7)
        for name, vector in (("A1", ()), ("Ax", (x,))):
            y, report = spmv(*vector, "--check", matrix=table.parent / row["file"])
            assert all(report[key] == int(row[key]) for key in ("rows", "cols", "nnz")), row
            expected = complex(row[f"sum_{name}"]), float(row[f"norm2_{name}"])
            tolerance = 1e-13 * float(row["sum_abs"])
            assert (y.sum(), np.linalg.norm(y)) == pytest.approx(expected, abs=tolerance), row
