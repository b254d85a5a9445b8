"""lk.closure and lk.shortest_paths, and their keywords, against SciPy."""

import sys
import weakref

import lockstep as lk
import numpy as np
import pytest
from graph_oracles import (
    assert_paths_sum,
    assert_same,
    closure_of,
    distances_of,
    random_weights,
    to_sparse,
)
from scipy import sparse
from support import ROOT, run

WEIGHTS = random_weights()
GRAPH, LINKED = to_sparse(WEIGHTS), np.isfinite(WEIGHTS)
BOTH = [(lk.closure, closure_of(LINKED)), (lk.shortest_paths, distances_of(WEIGHTS))]
each_function = pytest.mark.parametrize(("function", "whole"), BOTH, ids=["closure", "paths"])


@pytest.mark.parametrize("device", ["cpu", "reference"])
@pytest.mark.parametrize("method", ["auto", "blocked", "condense"])
@pytest.mark.parametrize("diagonal", ["cycle", "always", "never"])
def test_closure(device, method, diagonal):
    linked = np.isfinite(random_weights(131, seed=2))
    options = {"device": device, "method": method, "diagonal": diagonal, "check": True}
    assert_same(lk.closure(linked, **options), closure_of(linked, diagonal))
    both_ways = closure_of(linked | linked.T, diagonal)
    assert_same(lk.closure(sparse.csr_array(linked), undirected=True, **options), both_ways)


@pytest.mark.parametrize("device", ["cpu", "reference"])
@pytest.mark.parametrize("method", ["auto", "blocked", "search"])
@pytest.mark.parametrize("kind", [{}, {"whole": False}, {"negative": True}], ids=str)
def test_distances_and_their_paths(device, method, kind):
    weights = random_weights(70, 3, **kind)
    options = {"device": device, "method": method, "predecessors": True, "check": True}
    distances, predecessors = lk.shortest_paths(weights, zeros="edge", **options)
    np.testing.assert_allclose(distances, distances_of(weights), rtol=1e-14, strict=True)
    assert_paths_sum(weights, distances, predecessors)


def test_opencl_gives_each_graph_of_a_loop_its_own_answer_and_keeps_none():
    if not any(each.available and each.name == "opencl:0" for each in lk.devices()):
        pytest.skip("no OpenCL device")
    options = {"device": "opencl", "method": "blocked"}
    for seed in range(3):
        weights = random_weights(seed=seed)
        linked = np.isfinite(weights)
        assert_same(lk.closure(linked, **options), closure_of(linked))
        assert_same(lk.shortest_paths(weights, zeros="edge", **options), distances_of(weights))
        with pytest.raises(ValueError, match="negative cycle"):
            lk.shortest_paths(np.full_like(weights, -1), zeros="edge", **options)
        lk.shortest_paths(weights, zeros="edge", **options)
        references = weakref.ref(weights), weakref.ref(linked)
        del weights, linked
        assert all(reference() is None for reference in references)


@pytest.mark.parametrize(
    "options", [{"type": name} for name in ("i16", "i32", "f32", "f64")], ids=str
)
def test_the_type_of_the_sums_leaves_the_result_float64(options):
    assert_same(lk.shortest_paths(GRAPH, threads=1, **options), distances_of(WEIGHTS))


def test_undirected_and_unweighted():
    assert_same(lk.shortest_paths(GRAPH, undirected=True), distances_of(WEIGHTS, directed=False))
    hops = distances_of(np.where(LINKED, 1, np.inf))
    assert_same(lk.shortest_paths(GRAPH, unweighted=True, variant="basic"), hops)
    assert_same(lk.shortest_paths(LINKED, unweighted=True), hops)


def test_a_closures_bits_and_predecessors():
    bits, predecessors = lk.closure(GRAPH, packed=True, predecessors=True, check=True)
    assert_same(bits, np.packbits(closure_of(LINKED), axis=-1, bitorder="little"))
    steps = np.where(LINKED, 1, np.inf)
    assert_paths_sum(steps, distances_of(steps), predecessors)


@each_function
def test_sources_and_targets_index_the_matrix(function, whole):
    for nodes in (7, np.int64(0), [7], [9, 2, 9], (3, 1), range(40, 45), np.array([4, 2]), []):
        index = np.array(nodes, int)
        assert_same(function(GRAPH, source=nodes, check=True), whole[index])
        assert_same(function(GRAPH, target=nodes, check=True), whole[:, index])
        assert_same(function(GRAPH, source=[5, 1], target=nodes), whole[[5, 1]][:, index])
    for target in range(45):
        value, expected = function(GRAPH, source=3, target=target), whole[3, target].item()
        assert (type(value), value) == (type(expected), expected)
    row = function(GRAPH, source=3, predecessors=True)[1]
    assert_same(row, function(GRAPH, predecessors=True)[1][3])


@each_function
def test_out(function, whole):
    out = np.empty_like(whole)
    assert function(GRAPH, out=out) is out
    assert_same(out, whole)
    columns = np.empty((45, 2), whole.dtype, "F")
    assert function(GRAPH, target=[3, 4], out=columns) is columns
    assert_same(columns, whole[:, 3:5])
    for bad, message in (
        (out[1:], r"must be \w+ \(45, 45\) on the host"),
        (np.empty_like(out, np.int8), "out is int8"),
        (out.T, "contiguous"),
        (np.broadcast_to(out, out.shape), "read-only"),
    ):
        with pytest.raises(ValueError, match=message):
            function(GRAPH, out=bad)
    out[:] = 1
    with pytest.raises(ValueError, match="out overlaps the graph"):
        function(out, out=out)


@each_function
def test_wrong_keywords(function, whole):
    for keywords, message in (
        ({"source": 45}, "no node 45"),
        ({"source": [0, -1]}, "no node -1"),
        ({"target": "3"}, "no node '3'"),
        ({"source": np.arange(45) == 2}, "not by a mask"),
        ({"source": 1.5}, "no node 1.5"),
        ({"target": 3, "predecessors": True}, "no target"),
        ({"source": 1, "target": 3, "out": whole}, "not both"),
        ({"method": "quick"}, r"method takes auto\|blocked"),
        ({"undirected": "maybe"}, "True or False"),
        ({"edges": [(0, 1)]}, "not both"),
    ):
        with pytest.raises(ValueError, match=message):
            function(GRAPH, **keywords)
    with pytest.raises(TypeError, match="window"):
        function(GRAPH, window=3)


@pytest.mark.parametrize(
    ("function", "kept"), [(lk.closure, "Closure"), (lk.shortest_paths, "Paths")]
)
def test_a_result_without_room_is_refused_with_the_way_out(function, kept):
    vast = sparse.coo_array(([1], ([0], [1])), shape=(10**7, 10**7))
    with pytest.raises(MemoryError, match=rf"\d .i?B.*source=.*lk.{kept}"):
        function(vast)


def test_a_negative_cycle_has_the_callers_names():
    edges = [("start", "Zürich", 5), ("Zürich", "%s", 1), ("%s", "Zürich", -2)]
    for ask in (lk.shortest_paths, lk.Paths):
        with pytest.raises(ValueError, match=r"negative cycle.*(Zürich.*%s|%s.*Zürich)"):
            ask(edges=edges)
    with pytest.raises(ValueError, match=r"negative cycle.*700"):
        lk.shortest_paths(edges=[(5, 700, 1), (700, 700, -1)])


def test_the_example():
    printed = run(sys.executable, ROOT / "examples" / "routes.py")
    assert "Ashby to Eyre is 20 km: ['Ashby', 'Cole', 'Fenn', 'Eyre']" in printed
    assert "cycles among [[4, 42]]" in printed
    assert "4213 needs [0, 4, 42, 421], and 4 is indirect" in printed
