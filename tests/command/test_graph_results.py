"""What `lockstep closure` and `lockstep paths` answer and write, against SciPy's csgraph."""

import itertools
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from graphs import closure, distances, place, random_graph, read_table, report
from PIL import Image
from scipy.sparse import csgraph
from support import command_line, lockstep

NODES = 77
TRIP = "from,to,km\nA,B,1.5\nB,C,0.1\nA,C,9\nC,B,2\nD,A,1\n"


def listed(matrix):
    return [[str(u + 1), str(v + 1)] for u, v in np.argwhere(matrix)]


@pytest.mark.parametrize("method", ["blocked", "condense"])
@pytest.mark.parametrize("diagonal", ["cycle", "always", "never"])
def test_a_closure_in_each_format(method, diagonal):
    expected = closure(random_graph(NODES, 110))
    on_cycle = expected.trace()
    if diagonal != "cycle":
        np.fill_diagonal(expected, diagonal == "always")
    for name in ("c.npy", "c.pbm", "c.tsv"):
        options = ("--method", method, "--diagonal", diagonal, "--check")
        found = report("closure", "graph", "-o", name, *options)
        assert (found["nodes"], found["edges"], found["method"]) == (NODES, 110, method)
        assert found["reachable_pairs"] == expected.sum() - expected.trace()
        assert found["nodes_on_cycle"] == on_cycle
        assert (found["check"]["sources"], found["check"]["sampled"]) == (NODES, False)
    assert np.load("c.npy").dtype == bool
    assert np.array_equal(np.load("c.npy"), expected)
    assert np.array_equal(~np.asarray(Image.open("c.pbm")), expected)
    assert read_table("c.tsv") == [["from", "to"], *listed(expected)]


@pytest.mark.parametrize("method", ["blocked", "search"])
@pytest.mark.parametrize("option", ["--type=auto", "--type=f32", "--undirected", "--unweighted"])
def test_distances_and_their_predecessors(method, option):
    weights = random_graph(NODES, 160)
    weights = np.minimum(weights, weights.T) if option == "--undirected" else weights
    weights = np.where(np.isinf(weights), np.inf, 1) if option == "--unweighted" else weights
    expected = distances(weights)
    pairs = np.isfinite(expected) & ~np.eye(NODES, dtype=bool)
    options = ("graph", "--method", method, option)
    found = report("paths", *options, "-o", "d.npy", "--predecessors", "p.npy", "--check")
    assert np.array_equal(np.load("d.npy"), expected)
    assert found["reachable_pairs"] == pairs.sum()
    assert repr(found["distance_sum"]) == str(int(expected[pairs].sum()))
    before, (u, v) = np.load("p.npy"), np.nonzero(pairs)
    assert before.dtype == np.int32
    assert np.array_equal(before >= 0, pairs)
    assert np.array_equal(expected[u, before[u, v]] + weights[before[u, v], v], expected[u, v])
    lockstep("paths", *options, "-o", "d.csv")
    rows = [[*ends, f"{d:g}"] for ends, d in zip(listed(pairs), expected[pairs], strict=True)]
    assert read_table("d.csv") == [["from", "to", "distance"], *rows]


@pytest.mark.parametrize("command", ["closure", "paths"])
@pytest.mark.parametrize("option", ["--from", "--to"])
@pytest.mark.parametrize("check", [(), ("--check",)])
def test_one_row_or_column(command, option, check):
    weights = random_graph(NODES, 160)
    whole = closure(weights) if command == "closure" else distances(weights)
    line = (whole if option == "--from" else whole.T)[4]
    arguments = (command, "graph", option, 5, *check)
    lockstep(*arguments, "-o", "line.npy")
    assert np.array_equal(np.load("line.npy"), line)
    found, printed = report(*arguments), lockstep(*arguments).stdout.splitlines()
    if command == "closure":
        others = [str(v + 1) for v in np.flatnonzero(line)]
        lockstep(*arguments, "-o", "line.pbm")
        assert np.array_equal(~np.asarray(Image.open("line.pbm")), [line])
        assert printed == found["descendants" if option == "--from" else "ancestors"] == others
    else:
        others = [str(v + 1) for v in np.flatnonzero(np.isfinite(line)) if v != 4]
        assert found["distances"] == [[v, line[int(v) - 1]] for v in others]
        assert printed == [f"{v}\t{d}" for v, d in found["distances"]]
        assert found["reachable_pairs"] == len(others)
    assert len(others) > 9
    lockstep(*arguments, "-o", "line.csv")
    ends = [row[:2] if option == "--from" else row[1::-1] for row in read_table("line.csv")[1:]]
    assert ends == [["5", v] for v in others]


@pytest.mark.parametrize(
    ("ends", "link", "fewest", "distance", "shortest"),
    [
        ("AC", "direct", "AC", 1.5 + 0.1, "ABC"),
        ("DB", "indirect", "DAB", 2.5, "DAB"),
        ("BB", "indirect", "BCB", 0, "B"),
        ("CA", "unconnected", "", None, ""),
    ],
)
def test_one_pair(ends, link, fewest, distance, shortest):
    options = (place(TRIP), "--from", ends[0], "--to", ends[1])
    found = report("closure", *options)
    assert (found["link"], found["reachable"]) == (link, bool(fewest))
    assert found["path"] == (list(fewest) or None)
    text = lockstep("closure", *options, "-q").stdout
    assert text.startswith(f"{link}: {' -> '.join(fewest)}")
    found = report("paths", *options)
    assert (found["distance"], found["path"]) == (distance, list(shortest) or None)


@pytest.mark.parametrize("dense", [False, True])
@pytest.mark.parametrize("options", [(), ("--undirected",)])
def test_cycles_are_real(dense, options):
    weights = random_graph(300, 330, seed=3)
    if dense:
        place(np.asfortranarray(weights + 1))
    weights = np.minimum(weights, weights.T) if options else weights
    labels = csgraph.connected_components(np.isfinite(weights), connection="strong")[1]
    groups = {tuple(np.flatnonzero(labels == g)) for g in labels[closure(weights).diagonal()]}
    found = report("closure", "graph", "--cycles", *options)["cycles"]
    assert [tuple(int(v) - (not dense) for v in each["nodes"]) for each in found] == sorted(groups)
    text = lockstep("closure", "graph", "--cycles", *options).stdout
    for each in found:
        cycle = [int(v) - (not dense) for v in each["cycle"]]
        assert cycle[0] == cycle[-1]
        assert set(each["cycle"]) <= set(each["nodes"])
        assert np.isfinite(weights[cycle[:-1], cycle[1:]]).all()
        assert f"cycle: {' -> '.join(each['cycle'])}\n  group: {', '.join(each['nodes'])}\n" in text


@pytest.mark.parametrize("name", ["c.csv", "c.tsv", "c.txt"])
def test_names_stay_text_and_read_back(name):
    odd = ["=1+1", "'=1", "@a", "-5", "-x", "'-5\"", '"', "#a", " a ", "a,b;c\td", "é" * 900, "to"]
    quoted = ['"' + "'" * (n[0] == "'") + n.replace('"', '""') + '"' for n in odd]
    place("u,v\n" + "".join(f"{u},{v}\n" for u, v in itertools.pairwise(quoted)))
    lockstep("closure", "graph", "-o", name, "--nodes", "nodes.txt")
    assert Path("nodes.txt").read_text().splitlines() == odd
    assert report("closure", name, "--from", odd[0])["descendants"] == odd[1:]
    starts = {cell[0] for row in read_table(name) for cell in row if cell != "-5"}
    assert name == "c.txt" or not starts & set("=+-@")


def test_a_large_graph_takes_bands_and_a_sampled_check():
    n = 12001  # its matrix is over one band
    place("".join(f"{v} {v + 1} 2\n" for v in range(n - 1) if v % 4 != 3) + f"{n - 1} {n - 1} 1\n")
    expected = [[str(u), str(v)] for u in range(n - 1) for v in range(u + 1, u // 4 * 4 + 4)]
    found = report("closure", "graph", "-o", "c.csv", "--predecessors", "/dev/null", "--check")
    assert read_table("c.csv")[1:] == [*expected, [str(n - 1)] * 2]
    assert found["check"]["sampled"]
    for command in ("closure", "paths"):
        assert "on 64 sampled sources" in lockstep(command, "graph", "--check").stdout


def test_an_output_too_large_for_its_disk_is_refused():
    n = 4_000_000
    place(f"p sp {n} 1\na 1 {n} 7\n")
    message = lockstep("paths", "graph", "-o", "d.npy", status=1).stderr
    assert "d.npy would take about 128000.0 GB" in message
    assert "--from" in message
    assert not list(Path().glob("*d.npy")) + list(Path().glob(".lockstep*"))
    assert report("paths", "graph", "--from", 1)["distances"] == [[str(n), 7]]


def test_distances_in_several_bands():
    n = 8200
    place(f"p sp {n} {n // 2}\n" + "".join(f"a {v + 1} {v} {v}\n" for v in range(1, n, 2)))
    found = report("paths", "graph", "-o", "d.csv")
    assert read_table("d.csv")[1:] == [[str(v + 1), str(v), str(v)] for v in range(1, n, 2)]
    assert (found["distance_sum"], found["longest"]) == ((n // 2) ** 2, n - 1)


def test_an_interrupt_leaves_no_file():
    place("p sp 300000 1\na 1 2 7\n")
    with subprocess.Popen(command_line("paths", "graph", "-o", "d.csv")) as process:
        while not list(Path().glob(".lockstep*")) and process.poll() is None:
            time.sleep(0.01)
        process.terminate()
        assert process.wait(60) == -signal.SIGTERM
    assert not list(Path().glob("d.csv")) + list(Path().glob(".lockstep*"))


@pytest.mark.parametrize("command", ["closure", "paths"])
def test_check_finds_a_difference(command):
    faulty = {"program": "tests/lockstep_faulty", "status": 3}
    check = report(command, place(TRIP), "--check", "--device", "cpu", **faulty)["check"]
    assert (check["passed"], check["first"]) == (False, {"from": "A", "to": "C"})


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (("--from", "a"), 1, 'graph has no node "a"'),
        (("--from", "A", "--to", "E"), 1, 'graph has no node "E"'),
        (("--columns", "from,end"), 1, 'no column has the title "end" in: from,to,km'),
        (("--columns", "1"), 2, "--columns takes FROM,TO"),
        (("--columns", "0,1"), 2, "positions from 1"),
        (("--type", "i32"), 1, "not all weights are whole"),
        (("--zeros", "absent"), 1, "--zeros is for a dense array"),
        (("--header", "--no-header"), 2, "not both"),
        (("-o", "d.pbm"), 2, "cannot hold distances"),
        (("-o", "d.png"), 2, "must end in .npy"),
        (("--predecessors", "p.csv"), 2, "must end in .npy"),
        (("--predecessors", "./d.npy"), 2, "two outputs"),
        (("--nodes", "graph"), 2, "would overwrite the input"),
    ],
)
def test_mistakes_are_named(arguments, status, message):
    assert (
        message in lockstep("paths", place(TRIP), "-o", "d.npy", *arguments, status=status).stderr
    )
    assert not Path("d.npy").exists()


def test_a_negative_cycle_is_named():
    message = lockstep("paths", place("x y 1\ny zed -3\nzed y 2\n"), status=1).stderr
    assert "negative" in message
    assert "zed" in message


def test_standard_output_and_a_graph_without_nodes():
    result = lockstep("paths", place("a b -2\n"), "-o", "-", "--out-format", "csv")
    assert result.stdout == "from,to,distance\na,b,-2\n"
    for command in ("closure", "paths"):
        assert report(command, place("u,v\n"), "-o", "r.npy", "--check")["reachable_pairs"] == 0
        assert np.load("r.npy").shape == (0, 0)
