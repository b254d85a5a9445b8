"""Matrix Market as tools write it, against SciPy's reader and Python's own numbers."""

import bz2
import gzip
import io
import lzma
import os
import re
import tarfile

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from matrix_files import read_matrix

BANNER = "%%MatrixMarket matrix coordinate real general\n"
PLAIN = BANNER + "2 3 3\n1 1 0.45\n2 3 1.5\n1 2 -150\n"
DENSE = [[0.45, -150, 0], [0, 0, 1.5]]


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def market(kind, body):
    return f"%%MatrixMarket matrix {kind}\n{body}"


def assert_same(found, expected):
    expected = scipy.sparse.csr_array(expected)
    expected.sum_duplicates()
    assert found.shape == expected.shape
    for part in ("indptr", "indices", "data"):
        np.testing.assert_array_equal(getattr(found, part), getattr(expected, part))


def assert_refused(contents, message):
    with pytest.raises(OSError, match=re.escape(message)):
        read_matrix(contents)


def tar(members, mode="w:gz"):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode=mode) as archive:
        for name, text in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return packed.getvalue()


@pytest.mark.parametrize("form", ["coordinate", "array"])
@pytest.mark.parametrize("field", ["real", "integer", "complex", "pattern"])
@pytest.mark.parametrize("symmetry", ["general", "symmetric", "skew-symmetric", "hermitian"])
def test_every_kind_reads_as_in_scipy(form, field, symmetry):
    if field == "pattern" and (form == "array" or symmetry == "skew-symmetric"):
        assert_refused(market(f"{form} {field} {symmetry}", "1 1\n"), "in:1: a pattern cannot be")
        return
    random = np.random.default_rng(1)
    shape = (37, 41 if symmetry == "general" else 37)
    a = random.normal(size=shape) * 10.0 ** random.integers(-9, 9, shape)
    a = {"integer": a.astype(np.int64), "complex": a + 1j * a[::-1]}.get(field, a)
    a *= random.random(shape) < 0.2
    if symmetry != "general":
        a = a + {"symmetric": a, "skew-symmetric": -a, "hermitian": a.conj()}[symmetry].T
    written = io.BytesIO()
    given = scipy.sparse.coo_array(a) if form == "coordinate" else a
    scipy.io.mmwrite(written, given, field=field, symmetry=symmetry)
    assert written.getvalue().startswith(market(f"{form} {field} {symmetry}", "").encode())
    found = read_matrix(written.getvalue())
    assert found.dtype == (complex if field == "complex" else float)
    assert_same(found, scipy.io.mmread(io.BytesIO(written.getvalue())))


@pytest.mark.parametrize(
    "text",
    [
        PLAIN.upper(),
        PLAIN.lower().replace("real", "double")[1:-1],
        "\ufeff" + PLAIN.replace("\n", "\r\n"),
        PLAIN.replace("\n", "\r"),
        "\n% made by hand\n" + PLAIN.replace("\n", " % note\n\n  % é\n#\n").replace(" ", " \t "),
        BANNER + "2 3 3\n01 +1 .45\n2.0 3.000e+00 +1.5\n1 2 -1.5D+02\n",
        BANNER + "2 3 4\n1 1 45d-2\n2 3 1.\n1 2 -0.15+003\n2 3 5E-1\n",
    ],
)
def test_untidy_files(text):
    assert_same(read_matrix(text), DENSE)


@pytest.mark.parametrize(
    ("text", "dense"),
    [
        (market("coordinate real symmetric", "2 2 1\n1 2 3"), [[0, 3], [3, 0]]),
        (
            market("coordinate real skew-symmetric", "3 3 3\n1 2 3\n3 1 4\n2 2 0"),
            [[0, 3, -4], [-3, 0, 0], [4, 0, 0]],
        ),
        (market("coordinate pattern general", "1 2 2\n1 2\n1 2"), [[0, 2]]),
        (market("array unsigned-integer general", f"1 3\n{2**63}\n7.0\n1e3"), [[2.0**63, 7, 1e3]]),
        (market("array real general", "1 3\n-Infinity\nNaN\n1e-999"), [[-np.inf, np.nan, 0]]),
        (market("array real general", "0 3"), np.zeros((0, 3))),
        (market("coordinate real general", "2 0 0"), np.zeros((2, 0))),
        ("%%MatrixMarket vector coordinate real general\n2 1\n2 5", [[0], [5]]),
    ],
)
def test_unusual_files(text, dense):
    np.testing.assert_array_equal(read_matrix(text).toarray(), np.array(dense, float), strict=True)


@pytest.mark.parametrize(
    "token",
    [
        "1.5x",
        "1,5",
        "1e",
        "1e+",
        "0x10",
        "1.#INF",
        "--1",
        ".",
        "1.2.3",
        "1e999",
        "nano",
        "1.5-2",
        "1_0",
    ],
)
def test_a_token_is_read_whole(token):
    assert_refused(PLAIN.replace("1.5", token), f'in:4: the value "{token}" is not a number')


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "in: the file is empty"),
        ("1 1 1\n", "in:1: not Matrix Market"),
        (PLAIN.encode("utf-16"), "in: it is binary or UTF-16"),
        (market("coordinate rael general", ""), "in:1: the banner's field must be real|"),
        (BANNER + "% only\n", "in:2: the file is cut short"),
        (BANNER + "2 3\n", "in:2: the number of entries is missing"),
        (BANNER + "3000000000 1 0\n", "in:2: the number of rows must be a whole number from 0 to"),
        (BANNER + "9 9 9000000000000000\n1 1 1\n", "in:3: the file is cut short: it ends after 1"),
        (market("array real general", "2000000000 2000000000\n1\n"), "in:3: the file is cut short"),
        (PLAIN[:-6], "in:5: the value is missing"),
        (PLAIN + "\n1 1 1\n", "in:7: there are more entries than the 3 declared"),
        (
            PLAIN.replace("2 3 1", "3 3 1"),
            'in:4: the row must be a whole number from 1 to 2, not "3',
        ),
        (PLAIN.replace("2 3 1", "2 0 1"), '"0"; this format counts from 1'),
        (PLAIN.replace("2 3 1", f"2 {2**64 + 1} 1"), "in:4: the column must be"),
        (PLAIN.replace("2 3 1", "1.5 3 1"), "in:4: the row must be"),
        (PLAIN.replace("1.5", "1.5 2"), 'in:4: "2" is one word too many'),
        (PLAIN.replace("real", "complex"), "in:3: the imaginary part is missing"),
        (PLAIN.replace("real", "integer"), 'in:3: the value "0.45" is not an integer;'),
        (market("array integer general", f"1 1\n{2**53 + 1}"), "that float64 holds exactly"),
        (PLAIN.replace("general", "symmetric"), "in:2: a matrix with a symmetry is square"),
        (market("coordinate pattern symmetric", "3 3 2\n1 3\n3 1"), "both (3, 1) and (1, 3)"),
        (market("coordinate real skew-symmetric", "2 2 1\n2 2 1"), "in:3: entry (2, 2) of a skew"),
        (market("coordinate complex hermitian", "1 1 1\n1 1 1 1"), "in:3: entry (1, 1) of a Herm"),
        (market("array complex hermitian", "1 1\n1 1"), "Hermitian matrix must be real"),
        (tar({"a/b.mtx": PLAIN}), "in: it holds no NAME/NAME.mtx"),
        (tar({"a.mtx": PLAIN, "b.mtx": PLAIN}), "it holds both a.mtx and b.mtx"),
        (gzip.compress(PLAIN.encode()) + b"more", "something else follows the gzip data"),
    ],
    ids=lambda value: "bytes" if isinstance(value, bytes) else None,
)
def test_faults_are_named(text, message):
    assert_refused(text, message)


@pytest.mark.parametrize("mode", ["w", "w:gz", "w:bz2", "w:xz"])
def test_the_collections_tar(mode):
    other = PLAIN.replace("0.45", "9")
    members = {"a/a_b.mtx": other, "a/._a.mtx": "", "a/a.mtx": PLAIN, "a/a_x.mtx": other}
    assert_same(read_matrix(tar(members, mode)), DENSE)


@pytest.mark.parametrize("pack", [bytes, gzip.compress, bz2.compress, lzma.compress])
def test_a_tar_is_read_to_its_last_checksum(pack):
    whole = tar({"a/a.mtx": PLAIN, "a/notes.txt": "x" * 400_000}, "w")
    assert_same(read_matrix(pack(whole)), DENSE)
    assert_refused(whole[:300_000] if pack is bytes else pack(whole)[:-3], "cut short")


@pytest.fixture(scope="module")
def large():
    """The lines of a file of several blocks, with comments among them, and its matrix."""
    random = np.random.default_rng(2)
    count = 300_000
    rows, columns = divmod(random.choice(5000 * 7000, count, replace=False), 7000)
    values = random.normal(size=count) * 10.0 ** random.integers(-30, 30, count)
    entries = zip(rows.tolist(), columns.tolist(), values.tolist(), strict=True)
    lines = [f"{row + 1} {column + 1} {value!r}\n" for row, column, value in entries]
    for place in random.integers(0, count, 50):
        lines.insert(place, "% note\n" if place % 2 else "\n")
    matrix = scipy.sparse.coo_array((values, (rows, columns)), shape=(5000, 7000))
    return [BANNER, f"5000 7000 {count}\n", *lines], matrix


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_lines_are_counted_across_blocks(large, ending):
    lines, matrix = large
    assert_same(read_matrix("".join(lines).replace("\n", ending)), matrix)
    broken = [*lines[:250_000], "1 1 x\n", *lines[250_000:-1], "y\n"]
    assert_refused("".join(broken).replace("\n", ending), 'in:250001: the value "x"')
    surplus = "".join(lines) + "1 1 1\n" * 3
    assert_refused(surplus.replace("\n", ending), f"in:{len(lines) + 1}: there are more")


def test_gzip_of_many_members(large):
    """Long names put some header across the end of what the decoder is fed at once."""
    text, packed = "".join(large[0]).encode(), io.BytesIO()
    for start in range(0, len(text), 9973):
        with gzip.GzipFile("n" * 2000, "wb", 1, packed) as member:
            member.write(text[start : start + 9973])
    assert_same(read_matrix(packed.getvalue() + bytes(100)), large[1])
    damaged = bytearray(packed.getvalue())
    damaged[-5] ^= 1
    assert_refused(damaged, "the gzip data is damaged: its checksum is wrong")
    assert_refused(damaged[:-8], f"in:{len(large[0]) + 1}: the gzip data is cut short")


def test_a_size_beyond_memory_is_refused():
    if os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGESIZE") >= 48e9:
        pytest.skip("this machine holds any size")
    assert_refused(BANNER + "2000000000 2000000000 0\n", "takes 48.0 GB without any entries")


def test_a_line_longer_than_a_block():
    assert_same(read_matrix(PLAIN.replace("1.5", "0" * 5_000_000 + "1.5")), DENSE)
