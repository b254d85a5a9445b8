"""Running the graph commands, and the graphs that their tests give them."""

import csv
from pathlib import Path

import numpy as np
from scipy.sparse import csgraph
from support import lockstep, parse_json


def place(contents, name="graph"):
    """The name of a file with this text, these bytes or this array."""
    Path(name).unlink(missing_ok=True)
    with Path(name).open("wb") as file:
        if isinstance(contents, np.ndarray):
            np.save(file, contents)
        else:
            file.write(contents.encode() if isinstance(contents, str) else contents)
    return name


def report(*arguments, **options):
    return parse_json(lockstep(*arguments, "--json", **options).stdout)


def read_table(name):
    with Path(name).open(newline="", encoding="utf-8") as file:
        return list(csv.reader(file, delimiter="," if name.endswith("csv") else "\t"))


def random_graph(nodes, edges, seed=0):
    """Writes a DIMACS file with parallel edges and zeros. Returns weights, infinite for no edge."""
    rng = np.random.default_rng(seed)
    arcs = np.c_[rng.integers(0, nodes, (edges, 2)), rng.integers(0, 9, edges)]
    place(f"p sp {nodes} {edges}\n" + "".join(f"a {u + 1} {v + 1} {w}\n" for u, v, w in arcs))
    weights = np.full((nodes, nodes), np.inf)
    np.minimum.at(weights, (arcs[:, 0], arcs[:, 1]), arcs[:, 2])
    return weights


def distances(weights, **options):
    return csgraph.shortest_path(csgraph.csgraph_from_dense(weights, null_value=np.inf), **options)


def closure(weights):
    """By paths of an edge or more, so that the diagonal marks cycles."""
    return np.isfinite(weights).astype(float) @ np.isfinite(distances(weights)) > 0
