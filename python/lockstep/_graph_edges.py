"""Lists and arrays of edges, and NetworkX's graphs, as numbered ends and their weights."""

import sys
from collections.abc import Hashable, Sequence
from itertools import chain
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from lockstep._arrays import Array, to_numpy
from lockstep._graph_names import Names, close_gaps, number_names

_SHAPES = "edges takes rows of two names, or of two names and a weight"


class Edges(NamedTuple):
    names: Names
    ends: Array
    """(m, 2) numbers of nodes."""
    weights: Any
    """An array or list as it was given, or None."""


def refuse_mask(array: object, role: str) -> None:
    """NumPy drops a mask when it converts an array."""
    if isinstance(array, np.ma.MaskedArray) and array.mask.any():
        raise ValueError(f"{role} has masked entries; leave those edges out")


def _is_missing(name: Any) -> bool:
    """None, or what does not equal itself: NaN, and pandas' NA, which gives no bool at all."""
    same = name == name
    return name is None or not (isinstance(same, bool | np.bool_) and same)


def _number_objects(ends: Sequence[Hashable]) -> tuple[Names, Array]:
    """`ends` has each edge's two in turn."""
    types = set(map(type, ends))
    if types <= {int, np.int32, np.int64} and (ids := np.array(ends)).dtype.kind == "i":
        return close_gaps(ids.astype(np.int64, copy=False))
    try:
        names, numbers = number_names(ends)
    except TypeError as error:
        raise ValueError(f"{_SHAPES}: {error}") from None
    if types - {str} and any(map(_is_missing, names.to_list())):
        raise ValueError("an edge has None or NaN for a node")
    return names, numbers


def _from_array(edges: Array) -> Edges:
    if edges.ndim != 2 or edges.shape[1] not in (2, 3):
        raise ValueError(f"edges has shape {edges.shape}, but must have (m, 2) or (m, 3)")
    ends, ids = edges[:, :2], None
    if ends.dtype.kind in "iuf":
        with np.errstate(invalid="ignore"):
            ids = ends.astype(np.int64, order="C", copy=False)
    if ids is not None and (np.can_cast(ends.dtype, ids.dtype) or (ids == ends).all()):
        names, numbers = close_gaps(ids)
    else:
        names, numbers = _number_objects(ends.ravel().tolist())
    return Edges(names, numbers.reshape(-1, 2), edges[:, 2] if edges.shape[1] == 3 else None)


def _ends_of(rows: list[Any]) -> list[Hashable]:
    return list(chain.from_iterable(map(itemgetter(0, 1), rows)))


def _from_rows(edges: Any) -> Edges:
    """NumPy would give each row's names and weight one type."""
    try:
        rows = list(edges)
        lengths = set(map(len, rows))
        ends = _ends_of(rows)
    except (TypeError, LookupError):
        raise ValueError(_SHAPES) from None
    if not (lengths <= {2} or lengths == {3}) or {str, bytes} & set(map(type, rows)):
        raise ValueError(f"{_SHAPES}, all alike")
    names, numbers = _number_objects(ends)
    weights = list(map(itemgetter(2), rows)) if lengths == {3} else None
    return Edges(names, numbers.reshape(-1, 2), weights)


def from_edges(edges: Any, weights: Any) -> Edges:
    """An array of any kind, a data frame, or rows."""
    refuse_mask(edges, "edges")
    if isinstance(edges, dict):  # its keys alone would pass for rows
        raise ValueError(f"{_SHAPES}, not a dict")
    if hasattr(edges, "itertuples"):  # a data frame's columns have types of their own
        found = _from_rows(edges.itertuples(index=False, name=None))
    elif hasattr(edges, "__dlpack__"):
        found = _from_array(to_numpy(edges))
    else:
        found = _from_rows(edges)
    if weights is not None and found.weights is not None:
        raise ValueError("edges has a third column, so it takes no weights=")
    return found if weights is None else found._replace(weights=weights)


def is_networkx(graph: object) -> bool:
    """NetworkX is there only if the caller has imported it."""
    return isinstance(graph, getattr(sys.modules.get("networkx"), "Graph", ()))


def from_networkx(graph: Any, weight: Hashable) -> Edges:
    """An undirected graph gives each edge once."""
    if callable(weight) or not isinstance(weight, Hashable):
        raise ValueError(f"weight takes the name of an attribute or None, not {weight!r}")
    rows = list(iter(graph.edges() if weight is None else graph.edges(data=weight, default=1)))
    weights = None if weight is None else list(map(itemgetter(2), rows))
    names, numbers = number_names(chain(graph, _ends_of(rows)))
    return Edges(names, numbers[names.count :].reshape(-1, 2), weights)
