"""Each kind of graph that the package takes, and the names of its nodes."""

import sys

import lockstep as lk
import networkx as nx
import numpy as np
import pytest
from graph_oracles import assert_same, closure_of, distances_of, random_weights, to_sparse
from producers import Exported
from scipy import sparse
from support import run

INF = np.inf
WEIGHTS = random_weights() + 1
LINKED, DISTANCES = np.isfinite(WEIGHTS), distances_of(WEIGHTS)
ZEROED = np.where(LINKED, WEIGHTS, 0)


@pytest.mark.parametrize("dtype", [*"bBhHiIlLefdg", ">i4", ">f4"])
def test_every_real_type(dtype):
    dense = ZEROED.astype(dtype)
    expected = DISTANCES.astype("f" if dtype in ("e", "f", ">f4") else "d")
    assert_same(lk.closure(dense), closure_of(LINKED))
    assert_same(lk.shortest_paths(dense, zeros="absent"), expected)
    ends = np.argwhere(LINKED | np.eye(45, dtype=bool))
    assert_same(lk.shortest_paths(edges=ends, weights=dense[tuple(ends.T)]), expected)


@pytest.mark.filterwarnings("ignore::PendingDeprecationWarning")
def test_dense_layouts():
    spaced = np.repeat(WEIGHTS, 2, axis=1)[:, ::2]
    backwards = WEIGHTS[::-1, ::-1].copy()[::-1, ::-1]
    masked = [np.ma.array(np.where(LINKED, WEIGHTS, 1).astype(t), mask=~LINKED) for t in "id"]
    others = np.asfortranarray(WEIGHTS), np.matrix(WEIGHTS), WEIGHTS.tolist(), memoryview(WEIGHTS)
    for graph in (spaced, backwards, *masked, *others):
        assert_same(lk.shortest_paths(graph), DISTANCES)
        assert_same(lk.closure(graph), closure_of(LINKED))
        assert lk.nodes(graph) == list(range(45))
    assert_same(lk.shortest_paths(np.broadcast_to(2.0, (99, 99))), 2 - 2 * np.eye(99))


def test_results_are_of_the_graphs_framework(framework):
    graph = framework.put(WEIGHTS.astype(np.float32))
    ends = framework.put(np.argwhere(LINKED | np.eye(45, dtype=bool)).astype(np.int32))
    reached, distances = closure_of(LINKED), DISTANCES.astype(np.float32)
    for found, expected in (
        (lk.shortest_paths(graph, check=True), distances),
        (lk.shortest_paths(framework.permute(graph, (1, 0))), distances.T),
        (lk.shortest_paths(graph, target=[4, 2]), distances[:, [4, 2]]),
        (lk.shortest_paths(graph, source=[1], target=[4, 2]), distances[1:2, [4, 2]]),
        (lk.closure(framework.put(LINKED)), reached),
        (lk.closure(edges=ends, diagonal="never"), closure_of(LINKED, "never")),
        (lk.Closure(graph).matrix(3), reached[3]),
        (next(lk.Paths(graph).rows())[1], distances),
    ):
        assert (type(found), found.device) == (type(graph), graph.device)
        assert_same(framework.get(found), expected)
    assert lk.shortest_paths(graph, source=1, target=2) == distances[1, 2]


def test_a_framework_that_would_round_the_result_is_refused():
    class Narrow(Exported):
        float64 = np.float32

        def __array_namespace__(self):
            return self

        def empty(self, shape, dtype, device):
            return np.empty(shape, dtype)

    with pytest.raises(ValueError, match="the result is float64"):
        lk.shortest_paths(Narrow(np.full((2, 2), 2**24 + 1)))


@pytest.mark.parametrize("layout", ["csr", "csc", "coo", "lil", "dok", "bsr", "dia"])
@pytest.mark.parametrize("kind", [sparse.coo_array, sparse.coo_matrix])
def test_sparse_formats(layout, kind):
    graph = kind(ZEROED.astype(np.int32)).asformat(layout)
    assert_same(lk.shortest_paths(graph), DISTANCES)
    assert_same(lk.closure(graph.astype(complex)), closure_of(LINKED))


def test_stored_zeros_are_edges_and_duplicates_are_parallel():
    coo = sparse.coo_array(([5, 3, 0], ([0, 0, 1], [1, 1, 2])), shape=(3, 3))
    csr = sparse.csr_array(([5.0, 3, 0], [1, 1, 2], [0, 2, 3, 3]), shape=(3, 3))
    for graph in (coo, csr):
        assert lk.shortest_paths(graph, source=0).tolist() == [0, 3, 3]
        assert lk.closure(graph, source=0).tolist() == [False, True, True]
        assert graph.nnz == 3
    assert lk.shortest_paths(to_sparse(WEIGHTS).astype(np.float32)).dtype == np.float32


def test_integers_are_exact_or_refused():
    edges = np.array([(0, 1, 2**52), (1, 2, 1), (2, 3, 2**52)])
    assert lk.shortest_paths(edges=edges[:2], source=0, target=2) == 2**52 + 1
    matrix = sparse.coo_array((edges[:, 2], edges[:, :2].T), shape=(4, 4))
    for given in (
        {"edges": edges},
        {"edges": edges.tolist()},
        {"edges": edges.astype(str)},
        {"graph": matrix},
        {"edges": [(0, 1, 2**63 + 1), (1, 2, -1)]},
        {"edges": [(0, 1)], "weights": np.array([2**63], np.uint64)},
        {"graph": np.ma.masked_equal(matrix.toarray(), 0)},
    ):
        with pytest.raises(ValueError, match=r"2\^53|2\^63|exactly|64 bits"):
            lk.shortest_paths(**given)


@pytest.mark.parametrize(
    ("chain", "order"),
    [
        ([2, 0, 1], [0, 1, 2]),
        ([7, -2, 4], [-2, 4, 7]),
        ([10**15, 5, -(10**12)], [-(10**12), 5, 10**15]),
        ([2**70, 5, 2**64], [5, 2**64, 2**70]),
        ([7.0, 2.0, 4.0], [2, 4, 7]),
        ([7.5, 2.0, 4.0], [7.5, 2, 4]),
        (["10", "9", "-1"], ["-1", "9", "10"]),
        (["NAN", "7", "007"], ["NAN", "7", "007"]),
    ],
)
def test_edges_by_name(chain, order):
    a, b, c = chain
    rows = [(a, b, 4), (b, c, 1), (a, b, 2)]
    pairs = [row[:2] for row in rows]
    where = np.ix_(*[[chain.index(name) for name in order]] * 2)
    expected = np.array([[0, 2, 3], [INF, 0, 1], [INF, INF, 0]])[where]
    for edges in (rows, np.array(rows), np.array(rows, object)):
        assert lk.nodes(edges=edges) == order
        assert_same(lk.shortest_paths(edges=edges), expected)
        assert lk.shortest_paths(edges=edges, source=a, target=c) == 3
    assert_same(lk.shortest_paths(edges=iter(pairs), weights=[4, 1, 2]), expected)
    assert lk.shortest_paths(edges=np.array(pairs), source=a, target=c) == 2


def test_weights_that_are_not_used_may_be_anything():
    edges = [("app", "lib", ">=1.2"), ("lib", "libc", None)]
    assert lk.closure(edges=edges, source="app", target="libc")
    assert lk.shortest_paths(edges=edges, source="app", target="libc", unweighted=True) == 2


def test_graphs_without_nodes():
    for given in ({"edges": []}, {"graph": np.empty((0, 0))}, {"graph": nx.Graph()}):
        assert lk.closure(**given).shape == lk.shortest_paths(**given).shape == (0, 0)
        assert lk.nodes(**given) == lk.Closure(**given).cycles() == list(lk.Paths(**given).rows())


@pytest.mark.parametrize("kind", [nx.Graph, nx.DiGraph, nx.MultiGraph, nx.MultiDiGraph])
def test_networkx(kind):
    random, graph = np.random.default_rng(3), kind()
    graph.add_node("alone")
    for u, v, cost in random.integers(0, 12, (40, 3)).tolist():
        graph.add_edge((u, "x"), (v, "x"), **({"cost": cost} if cost else {"weight": 0.5}))
    assert lk.nodes(graph) == list(graph)
    for weight in ("weight", "cost", None):
        expected = nx.floyd_warshall_numpy(graph, weight=weight)
        assert_same(lk.shortest_paths(graph, weight=weight), expected)
    assert_same(
        lk.closure(graph, source=(3, "x"), diagonal="always"),
        np.isfinite(expected)[list(graph).index((3, "x"))],
    )
    assert lk.nodes(kind([(5, 1), (3, 1)])) == [1, 3, 5]


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({}, "give a graph or edges="),
        ({"graph": [(0, 1), (1, 2), (2, 3)]}, "must be square; give a list of edges as edges="),
        ({"graph": [[1, 2], [3]]}, "must be square"),
        ({"graph": sparse.eye_array(2, 3)}, "must be square"),
        ({"graph": "roads.csv"}, "not str"),
        ({"graph": np.ones((2, 2), complex)}, "not complex128"),
        ({"graph": [[0, np.nan], [1, 0]]}, "from 0 to 1 is not a number"),
        ({"graph": [[0, 0], [1, 0]]}, "zeros"),
        ({"graph": WEIGHTS, "weights": [1]}, "belongs to edges="),
        ({"graph": nx.path_graph(2), "weight": len}, "name of an attribute"),
        ({"edges": [(0, 1)], "weight": [2]}, "for a NetworkX graph"),
        ({"edges": [(0, 1, 0)], "zeros": "absent"}, "for a dense array"),
        ({"edges": np.ones((2, 5))}, r"must have \(m, 2\)"),
        ({"edges": [(0, 1), (1, 2, 3)]}, "all alike"),
        ({"edges": ["ab", "bc"]}, "rows of two names"),
        ({"edges": {(0, 1): 5}}, "not a dict"),
        ({"edges": [1, 2]}, "rows of two names"),
        ({"edges": [([], 1)]}, "unhashable"),
        ({"edges": np.array([(0, np.nan)])}, "NaN for a node"),
        ({"edges": [("a", None)]}, "None or NaN"),
        ({"edges": [(0, 1, "far")]}, "unweighted=True"),
        ({"edges": [(0, 1, None)]}, "unweighted=True"),
        ({"edges": [(0, 1, 2)], "weights": [1]}, "third column"),
        ({"edges": [(0, 1)], "weights": [1, 2]}, "there are 1 edges"),
        ({"edges": np.ma.masked_equal([(0, 1)], 1)}, "masked"),
        ({"edges": [(0, 1)], "weights": np.ma.masked_equal([1], 1)}, "masked"),
    ],
)
def test_what_is_no_graph(given, message):
    with pytest.raises(ValueError, match=message):
        lk.shortest_paths(**given)


def test_neither_scipy_nor_networkx_is_imported():
    code = "import sys, lockstep as lk; lk.Closure([[1]]).csr(); print(*sys.modules)"
    assert not {"scipy", "networkx"} & set(run(sys.executable, "-c", code).split())
