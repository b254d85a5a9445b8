"""Generated graphs, and what SciPy makes of them."""

import numpy as np
from scipy.sparse import csgraph


def random_weights(nodes=45, degree=1.5, seed=1, whole=True, negative=False):
    """Dense, with infinity for no edge. Potentials make edges negative, but never a cycle."""
    random = np.random.default_rng(seed)
    weights = random.integers(0, 20, (nodes, nodes)) if whole else random.random((nodes, nodes))
    if negative:
        potential = random.integers(0, 30, nodes)
        weights = weights + potential[:, None] - potential
    return np.where(random.random((nodes, nodes)) * nodes < degree, weights, np.inf)


def to_sparse(weights):
    """Its zeros are stored."""
    return csgraph.csgraph_from_dense(weights, null_value=np.inf)


def distances_of(weights, **options):
    return csgraph.shortest_path(to_sparse(weights), method="BF", **options)


def closure_of(linked, diagonal="cycle"):
    """For a bool matrix. A path is an edge, and then any number of them."""
    reached = linked @ np.isfinite(csgraph.shortest_path(linked, unweighted=True))
    if diagonal != "cycle":
        np.fill_diagonal(reached, diagonal == "always")
    return reached


def assert_same(found, expected):
    np.testing.assert_array_equal(found, expected, strict=True)


def assert_paths_sum(weights, distances, predecessors):
    """Each pair's path, followed backwards, ends at its source and weighs its distance."""
    joined = np.isfinite(distances) & ~np.eye(len(weights), dtype=bool)
    assert_same(predecessors >= 0, joined)
    sources, at = np.nonzero(joined)
    sums = np.zeros(len(at))
    for _ in weights:
        going = at != sources
        before = predecessors[sources, at]
        sums[going] += weights[before, at][going]
        at = np.where(going, before, at)
    assert_same(at, sources)
    np.testing.assert_allclose(sums, distances[joined], rtol=1e-12)
