"""The names of a graph's nodes, and the numbers that the library knows them by."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from typing import Any, TypeAlias

import numpy as np

from lockstep._arrays import Array, to_numpy

Node: TypeAlias = Any
"""A node's name: a number, a string, or whatever NetworkX takes."""

_INTEGER = re.compile(r"[-+]?[0-9]+")
_TABLE_SHARE = 4  # a table of ids beats sorting them while it is at most this many times as long


def _is_whole(name: object) -> bool:
    if isinstance(name, float | np.floating):
        return float(name).is_integer()
    return isinstance(name, int | np.integer)


def _is_integer(name: object) -> bool:
    return bool(_INTEGER.fullmatch(name)) if isinstance(name, str) else _is_whole(name)


class Names:
    """0 to `count` - 1, or `listed` ones: rising int64, or any objects."""

    def __init__(self, count: int, listed: Array = None) -> None:
        self.count, self._listed = count, listed
        self._numbers: dict[Node, int] | None = None
        if listed is not None and listed.dtype == object:
            self._numbers = dict(zip(listed, range(count), strict=True))

    def of(self, numbers: Array) -> Array:
        """The names of an array of nodes."""
        return numbers if self._listed is None else self._listed[numbers]

    def to_list(self, numbers: Array = None) -> list[Node]:
        """The same, by default of all."""
        return list(self.of(np.arange(self.count) if numbers is None else numbers).tolist())

    def label(self, number: int) -> str:
        """For the library's messages."""
        return str(self.of(number))

    def _search(self, name: Node) -> int | None:
        if self._numbers is not None:
            with suppress(TypeError):  # a list has no hash
                return self._numbers.get(name)
        elif _is_whole(name) and -(2**63) <= (whole := int(name)) < 2**63:
            number = whole if self._listed is None else int(self._listed.searchsorted(whole))
            if 0 <= number < self.count and self.of(number) == whole:
                return number
        return None

    def find(self, name: Node) -> int:
        """A node's number, or ValueError."""
        number = self._search(name)
        if number is None:
            raise ValueError(f"the graph has no node {name!r}")
        return number

    def choose(self, given: Any) -> Array:
        """One name's number, as an array without axes, or those of a sequence of names."""
        if hasattr(given, "__dlpack__") and not isinstance(given, np.ndarray):
            given = to_numpy(given)
        if hasattr(given, "tolist"):
            given = given.tolist()
        several = isinstance(given, list | tuple | range) and self._search(given) is None
        if several and any(isinstance(name, bool | np.bool) for name in given):
            raise ValueError(
                "nodes are chosen by name, not by a mask: take it from lk.nodes() first"
            )
        return np.array(list(map(self.find, given)) if several else self.find(given), np.int32)


def number_names(appearing: Iterable[Node]) -> tuple[Names, Array]:
    """The different names, and each element's number.

    They are ordered by value if all are integers, or strings of them, and else as they appear.
    """
    seen: dict[Node, int] = defaultdict(itertools.count().__next__)
    numbers: Array = np.fromiter(map(seen.__getitem__, appearing), np.int32)
    listed = np.fromiter(seen, object, len(seen))
    if len(listed) and all(map(_is_integer, listed)):
        order = np.array(sorted(range(len(listed)), key=list(map(int, listed)).__getitem__))
        listed, numbers = listed[order], order.argsort()[numbers]
    return Names(len(listed), listed), numbers


def close_gaps(ids: Array) -> tuple[Names, Array]:
    """The same for an array of int64."""
    if not ids.size:
        return Names(0), ids
    low = int(ids.min())
    span = int(ids.max()) - low + 1
    if span > _TABLE_SHARE * ids.size:
        listed, numbers = np.unique(ids, return_inverse=True)
        return Names(len(listed), listed), numbers
    offsets, used = ids - low, np.zeros(span, bool)
    used[offsets] = True
    listed = np.flatnonzero(used) + low
    numbers = (used.cumsum(dtype=np.int32) - 1)[offsets]
    return Names(len(listed), None if len(listed) == span and not low else listed), numbers
