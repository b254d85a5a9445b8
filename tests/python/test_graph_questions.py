"""lk.Closure and lk.Paths, by name, against NetworkX."""

import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor
from itertools import product

import lockstep as lk
import networkx as nx
import numpy as np
import pytest
from graph_oracles import assert_same, closure_of, distances_of, random_weights, to_sparse
from scipy import sparse

WEIGHTS = random_weights(30, seed=5)
LINKED, DISTANCES = np.isfinite(WEIGHTS), distances_of(WEIGHTS)
NAMES = [f"node {number}" for number in range(30)]
GRAPH = nx.DiGraph()
GRAPH.add_nodes_from(NAMES)
GRAPH.add_weighted_edges_from((NAMES[u], NAMES[v], WEIGHTS[u, v]) for u, v in np.argwhere(LINKED))


@pytest.mark.parametrize("method", ["blocked", "condense"])
def test_a_closures_answers(method):
    closure, full = lk.Closure(GRAPH, method=method, device="cpu"), nx.transitive_closure(GRAPH)
    assert (closure.nodes, closure.method, closure.device) == (NAMES, method, "cpu")
    looped = set(nx.nodes_with_selfloops(full))
    assert closure.reachable_pairs == full.number_of_edges() - len(looped)
    assert closure.nodes_on_cycle == len(looped) > 0
    assert closure.counts().tolist() == [full.out_degree(name) for name in NAMES]
    groups = [sorted(c, key=NAMES.index) for c in nx.strongly_connected_components(GRAPH)]
    cycles = sorted((g for g in groups if g[0] in looped), key=lambda g: NAMES.index(g[0]))
    assert closure.cycles() == cycles
    for u in NAMES:
        assert closure.descendants(u) == [v for v in NAMES if full.has_edge(u, v)]
        assert closure.ancestors(u) == [v for v in NAMES if full.has_edge(v, u)]
    for u, v in product(NAMES, repeat=2):
        link = ("unconnected", "indirect", "direct")[full.has_edge(u, v) + GRAPH.has_edge(u, v)]
        path = closure.path(u, v)
        assert (closure.link(u, v), path is None) == (link, link == "unconnected")
        if path:
            assert (path[0], path[-1], nx.is_path(GRAPH, path)) == (u, v, True)
            assert u == v or len(path) - 1 == nx.shortest_path_length(GRAPH, u, v)
    with pytest.raises(ValueError, match="no node 'nowhere'"):
        closure.path(NAMES[0], "nowhere")


@pytest.mark.parametrize("diagonal", ["cycle", "always", "never"])
def test_a_closures_pairs(diagonal):
    closure, expected = lk.Closure(GRAPH, diagonal=diagonal), closure_of(LINKED, diagonal)
    assert_same(closure.matrix(check=True), expected)
    assert_same(closure.matrix(NAMES[4]), expected[4])
    assert_same(sparse.csr_array(closure.csr(), shape=(30, 30)).toarray(), expected)
    for size in (1, 40, 10**6):
        bands = list(closure.pairs(size))
        assert all(0 < len(u) <= size or len(set(u)) == 1 for u, _ in bands)
        pairs = [pair for band in bands for pair in zip(*band, strict=True)]
        assert pairs == [(NAMES[u], NAMES[v]) for u, v in np.argwhere(expected)]


def test_a_million_nodes_need_no_matrix():
    ids = 3 * np.arange(10**6).reshape(-1, 2)
    closure = lk.Closure(edges=ids, undirected=True, diagonal="never")
    assert closure.reachable_pairs == 10**6
    sources, targets = np.hstack(list(closure.pairs(300_000)))
    assert_same(sources, ids.ravel())
    assert_same(targets, ids[:, ::-1].ravel())
    assert lk.Paths(edges=ids).path(2999994, 2999997) == [2999994, 2999997]


@pytest.mark.parametrize("method", ["blocked", "search"])
def test_paths_answers(method):
    paths = lk.Paths(GRAPH, method=method, type="i32", sources=30)
    assert (paths.nodes, paths.method, paths.type) == (NAMES, method, "i32")
    lengths = dict(nx.all_pairs_dijkstra_path_length(GRAPH))
    for u, v in product(NAMES, repeat=2):
        assert paths.distance(u, v) == lengths[u].get(v, np.inf)
        path = paths.path(u, v)
        assert (path is not None) == (v in lengths[u])
        if path:
            assert (path[0], path[-1]) == (u, v)
            assert nx.path_weight(GRAPH, path, "weight") == lengths[u][v]
    apart = [length for u in NAMES for v, length in lengths[u].items() if u != v]
    totals = paths.reachable_pairs, paths.distance_sum, paths.longest
    assert totals == (len(apart), sum(apart), max(apart))
    names, bands = zip(*paths.rows(13), strict=True)
    assert names == (NAMES[:13], NAMES[13:26], NAMES[26:])
    assert_same(np.vstack(bands), DISTANCES)
    assert_same(paths.matrix(NAMES[2:4], check=True), DISTANCES[2:4])


def test_later_changes_to_the_callers_arrays_have_no_effect():
    dense, matrix = WEIGHTS + 1, to_sparse(WEIGHTS + 1)
    ends = np.argwhere(LINKED | np.eye(30, dtype=bool))
    weights = dense[tuple(ends.T)]
    made = lk.Paths(dense), lk.Paths(matrix), lk.Paths(edges=ends, weights=weights)
    closures = lk.Closure(dense), lk.Closure(matrix)
    for array in (dense, matrix.data, matrix.indices, matrix.indptr, ends, weights):
        array[:] = 10**9
    for paths in made:
        assert_same(paths.matrix(), distances_of(WEIGHTS + 1))
    for closure in closures:
        closure.counts()[:] = 0
        assert_same(closure.matrix(), closure_of(LINKED))
        assert closure.counts().sum() == closure_of(LINKED).sum()


def answers(closure, paths, u):
    return closure.descendants(u), [(paths.distance(u, v), paths.path(u, v)) for v in NAMES]


def test_threads_pickles_and_forks_get_the_same_answers():
    shared = lk.Closure(GRAPH, device="cpu"), lk.Paths(GRAPH, device="cpu")
    copies = pickle.loads(pickle.dumps(shared))
    expected = [answers(*copies, u) for u in NAMES]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda u: answers(*shared, u), NAMES * 4)) == expected * 4
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()
    child = context.Process(target=lambda: theirs.send(answers(*shared, NAMES[0])), daemon=True)
    with shared[0]._turn():  # as if another thread were in a call
        child.start()
    assert ours.poll(60)
    assert ours.recv() == expected[0]
    child.join()
