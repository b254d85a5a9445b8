"""The files that `lockstep closure` and `lockstep paths` read."""

import bz2
import csv
import gzip
import io
import lzma
import os
from pathlib import Path

import numpy as np
import pytest
import scipy.io
from graphs import distances, place, read_table, report
from support import DATA, lockstep

CHAIN = [["a", "b", "2"], ["a", "c", "5"], ["b", "c", "3"]]
NUMBERED = [["1", "20", "2"], ["1", "300", "5"], ["20", "300", "3"]]


def pairs(contents, *options):
    """The reachable pairs with their distances, and the warnings."""
    found = report("paths", place(contents), "-o", "d.csv", *options)
    return read_table("d.csv")[1:], " ".join(found["warnings"])


def names(contents):
    lockstep("closure", place(contents), "--nodes", "nodes.txt")
    return Path("nodes.txt").read_text().splitlines()


@pytest.mark.parametrize(
    "text",
    [
        "a b 2\nb c 3",
        "  a   b\t2  \n\n% note\n b c +3 # note\n",
        "\ufeffsource,target,weight\r\na,b,2\r\n,,\r\nb,c,3\r\n",
        "Roads of 2020\n\nstart;end;km\na;b;2.0\nb;c;3e0\n",
        'Roads, 2020,,\n,,,\nstart,end,km,note\na,b,2,"x, y"\nb,c,3,\n',
        "Some roads\nfrom to km\na b 2\nb c 3\n",
        '"a", "b", "2"\r"b", "c", "3"\r',
        "a\tb\t2\tsome words, here\nb\tc\t3\t\n",
        ",x,y,km\n0,a,b,2\n1,b,c,3\n",
        "Unnamed: 0,x,y,km\n0,a,b,2\n1,b,c,3\n",
        "a|b|2\nb|c|3\n",
        "a,b,7\na,b,2\nb,c,3\na,c,inf\n",
        "#" + "long note " * 9000 + "\nx,y,km\n" + "# note\n" * 9000 + "a,b,2\nb,c,3\n",
    ],
    ids=range(13),
)
def test_named_nodes_in_any_dress(text):
    assert pairs(text) == (CHAIN, "")


@pytest.mark.parametrize(
    "text",
    [
        "# FromNodeId\tToNodeId\r\n20\t300\t3\r\n1\t20\t2\r\n",
        "x y z\n1 20 2\n20 300 3\n",
        "1 20\t2\n20\t300 3\n",
        "1\t20\t2\n20 300 3\n",
        "1,20,2 # note\n20,300,3,\n",
    ],
)
def test_numbered_nodes_in_any_dress(text):
    assert pairs(text) == (NUMBERED, "")


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress, bytes])
def test_compressed_and_piped(pack):
    array = Path(place(np.array([[0, 2], [3, 0]]))).read_bytes()
    market = b"%%MatrixMarket matrix coordinate integer general\n2 2 2\n1 2 2\n2 1 3\n"
    for contents in (b"a b 2\nb a 3\n", b"c\np sp 2 2\na 1 2 2\na 2 1 3\n", market, array):
        assert report("paths", "-", input=pack(contents))["distance_sum"] == 5


def test_names_are_exact_and_ordered():
    huge = "123456789012345678901"
    numbers = ["-12", "0", "007", "7", "10", "99999999", "100000000", huge + "2", huge + "3"]
    assert names("".join(f"{u} 007\n" for u in ["007", *numbers[::-1]])) == numbers
    assert names("9,NAN\nNAN,1\nINF,9\n") == ["9", "NAN", "1", "INF"]
    assert names("New York\tSan José\nSan José\tApt # 4\n") == ["New York", "San José", "Apt # 4"]
    assert names("c d\np q\nd p\n") == ["c", "d", "p", "q"]
    assert names("s t\nt u\nu v\n") == ["s", "t", "u", "v"]
    assert names("a b {'x': 1, 'y': 2}\nb a {'x': 3, 'y': 4}\n") == ["a", "b"]
    assert names("p sp 3 1\na 1 2 1\n") == ["1", "2", "3"]


@pytest.mark.parametrize(
    ("text", "options", "nodes", "warning"),
    [
        ("Package,Dependency\na,b\n", (), 2, None),
        ("u v\n", (), 0, None),
        ("left,right\na,b\n", (), 4, 'neither "left" nor "right" recurs'),
        ("left,right\na,b\n", ("--header",), 2, None),
        ("left,right\na,b\n", ("--no-header",), 4, None),
        ("left,right\na,b\n", ("--columns", "right,left"), 2, None),
        ("u,v\nv,w\n", (), 2, "is also a node"),
        ("u,v\nv,w\n", ("--no-header",), 3, None),
        ("lone\na,b\nb,c\n", (), 3, "line 1 is taken as a title"),
        ("a b\nb c d\n", (), 3, "more cells than the first"),
        ("a,b,1,200\nb,c,950\n", (), 3, "more cells than others"),
        ("1 2 3 4\n2 5\n", (), 3, "more cells than others"),
        ("from,to\n#general,alice\nalice,#random\n", (), 2, "skipped as comments"),
        ("id,start,end\n0,10,20\n1,20,30\n", (), 4, 'from the column "id"'),
        ("id,src,dst\n0,10,20\n1,20,30\n", (), 3, "from column 2 to column 3"),
        ("#source,target\n1,2\n2,3\n", ("--header",), 2, "comments do not count"),
        ("x;y;1,5\ny;c;5\nc;d;6\n", (), 4, None),
        ("0,1,0\n0,0,1\n1,0,0\n", (), 2, "looks like a matrix"),
        ("a,b,x;y\nb,a,x;y\n", ("--separator", "comma"), 2, None),
    ],
)
def test_the_first_row(text, options, nodes, warning):
    found = report("closure", place(text), *options)
    assert found["nodes"] == nodes
    assert [warning in each for each in found["warnings"]] == [True] * bool(warning)


def test_what_may_be_a_weight_or_a_name_of_a_row_is_refused():
    named_rows = '"from" "to" "km"\n"1" "a" "b" 2\n"2" "b" "c" 3\n'
    assert "give --columns 2,3" in lockstep("closure", place(named_rows), status=1).stderr
    assert pairs(named_rows, "--columns", "2,3,4") == (CHAIN, "")
    assert "decimals take a point" in lockstep("paths", place("x;y;1,5\ny;c;5\n"), status=1).stderr


def test_columns():
    text = "km,note,end,start\n2,,b,a\n3,x,c,b\n"
    assert pairs(text, "--columns", "start,end,km") == (CHAIN, "")
    assert pairs(text, "--columns", "4,3,1") == (CHAIN, "")
    found, warning = pairs("id,target,source,weight\n1,b,a,2\n2,c,b,3\n")
    assert found == CHAIN
    assert "from column 3 to column 2" in warning
    assert 'weights: column 3 ("km")' in lockstep("paths", place("u,v,km\na,b,2\n")).stdout
    assert report("closure", place("a,b,x\nb,c,\n"))["reachable_pairs"] == 3
    assert report("paths", "graph", "--unweighted")["distance_sum"] == 4


def test_matrix_market():
    banner = "%%MatrixMarket matrix coordinate "
    found, _ = pairs(banner + "real general\n4 4 3\n1 2 5\n1 2 0.25\n2 3 0\n")
    assert found == [["1", "2", "0.25"], ["1", "3", "0.25"], ["2", "3", "0"]]
    found, _ = pairs(banner + "pattern symmetric\n3 3 1\n3 1\n")
    assert found == [["1", "3", "1"], ["3", "1", "1"]]
    weights = np.random.default_rng(0).integers(0, 4, (7, 7))
    for dense in (weights, weights + weights.T, (weights + weights.T) / 4):
        scipy.io.mmwrite(text := io.BytesIO(), dense)
        lockstep("paths", place(text.getvalue()), "--zeros", "absent", "-o", "d.npy")
        assert np.array_equal(np.load("d.npy"), distances(np.where(dense, dense, np.inf)))


@pytest.mark.parametrize(
    "dtype", ["?", "i1", "u1", ">i2", "u2", "i4", ">u4", ">i8", "u8", "f2", ">f4", "f8"]
)
@pytest.mark.parametrize("order", "CF")
def test_dense_arrays(dtype, order):
    weights = np.random.default_rng(1).integers(-9, 6, (9, 9)).clip(0).astype(dtype, order=order)
    lockstep("paths", place(weights), "--zeros", "absent", "-o", "d.npy")
    assert np.array_equal(np.load("d.npy"), distances(np.where(weights, weights, np.inf)))


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        ("", "graph: the file is empty"),
        ("a,b,1\nb,c,\n", "graph:2: the weight is blank; --unweighted"),
        ("1\t2\t3\n2\t3\t\t4\n", "graph:2: the weight is blank"),
        ("1 2 3\n\n2 3\n", "graph:3: the weight is blank"),
        ("a,b,1\nb,c,nan\n", 'graph:2: the weight "nan" is not a number; --unweighted'),
        ("a;b;1,5\nb;c;2,5\n", "decimals take a point"),
        ("u,v,w\na,b,1,5\n", 'graph:2: "5" is in column 4, which has no title'),
        ("1 2\n" * 300 + "2 3 4\n", 'graph:301: "4" would be a weight'),
        ("a b 9007199254740993\n", "graph:1: the weight 9007199254740993 is too large"),
        ("a b 18446744073709551617\n", "too large to stay exact"),
        ("a\tb\t1\n\tc\t2\n", "graph:2: an edge needs two nodes, but column 1 is empty"),
        ("a\nb\n", "graph:1: an edge needs two nodes"),
        ('a,b\nb,c\n"c,d\n', "graph:3: the quote before"),
        ("a -> b\n", "try --columns 1,3"),
        ("digraph G {\na -> b\n}\n", "not an edge list"),
        ("p sp 2 2\na 1 2 1\n", "cut short"),
        ("p sp 2 1\na 1 3 1\n", "graph:2: the head must be a whole number from 1 to 2"),
        ("p edge 2 1\ne 1 2\n", 'only "sp" is read'),
        ("p sp 2 9000000000000000\n", "memory has no such room"),
        ("%%MatrixMarket matrix array real general\n9999999 9999999\n", "no such room"),
        ("%%MatrixMarket matrix coordinate real general\n2 3 0\n", "square, not 2x3"),
        (np.zeros((5, 2)), "square, not of shape (5, 2)"),
        (np.zeros((2, 2), complex), "complex values are no weights"),
        (np.zeros((2, 2)), "--zeros"),
    ],
    ids=range(24),
)
def test_bad_files_are_named(contents, message):
    assert message in lockstep("paths", place(contents), "-o", "d.npy", status=1).stderr
    assert not Path("d.npy").exists()


def test_the_public_graphs():
    table = DATA / "graphs" / "expected.tsv"
    if not os.environ.get("LOCKSTEP_TEST_DATA") or not table.exists():
        pytest.skip("LOCKSTEP_TEST_DATA has no graphs")
    rows = list(csv.DictReader(table.read_text().splitlines(), delimiter="\t"))
    assert {row["file"] for row in rows} == {path.name for path in table.parent.glob("*.gz")}
    for row in rows:
        found = report("closure", table.parent / row["file"], "--cycles")
        for key in ("nodes", "edges", "reachable_pairs", "nodes_on_cycle"):
            assert found[key] == int(row[key]), (row["file"], key)
        sizes = [len(group["nodes"]) for group in found["cycles"]]
        assert max(sizes, default=1) == int(row["largest_scc"])
        assert found["nodes"] - sum(sizes) + len(sizes) == int(row["sccs"])
        assert not found["warnings"]
        if row["sum_finite_dist"] != "-":
            found = report("paths", table.parent / row["file"])
            assert [str(found[key]) for key in ("reachable_pairs", "distance_sum", "longest")] == [
                row[key] for key in ("reachable_pairs", "sum_finite_dist", "max_finite_dist")
            ]
