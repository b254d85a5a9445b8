"""What a sparse matrix shares with its views: a copy of its entries, and the plans made so far."""

import os
import threading
import warnings
import weakref
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import product
from typing import Any

import numpy as np

from lockstep import _core
from lockstep._arrays import Array, to_numpy
from lockstep._sparse_entries import FLOATS, HOST, Entries, Source, common_type, promote
from lockstep._sparse_operands import Operation

PLAIN: Operation = (False, False)
_SINGLES = ("float32", "complex64")
_living: "weakref.WeakSet[Plans]" = weakref.WeakSet()


def _keep_indices(indices: Array, borrowed: bool, stored: int) -> Array:
    """They have been checked, so only the starts of very many entries need 64 bits."""
    return indices.astype(np.int32 if stored < 2**31 else indices.dtype, copy=borrowed)


class Plans:
    """Hold `lock` to use or change any of them."""

    def __init__(
        self, source: Source, dtype: Any, runs: int, options: Mapping[str, object]
    ) -> None:
        name = promote(source.given) if dtype is None else str(dtype).removeprefix("torch.")
        name = name if name in FLOATS else np.dtype(dtype).name
        if name not in FLOATS:
            raise ValueError(f"dtype takes {', '.join(FLOATS)}, not {name}")
        entries = source.entries.on_host()
        # Integers go on promoting as such, so that a pattern leaves float32 vectors as they are.
        given = source.given if dtype is None and name == "float64" else name
        self.__setstate__((entries, name, given, runs, options))
        self._refuse_complex(source.given)
        # Planning has freed its working memory by the time that the copy is taken.
        plan = self.find(PLAIN, name, HOST, near=source.place)
        rows, columns, values = source.borrowed
        self.entries: Entries = entries._replace(
            row_indices=_keep_indices(entries.row_indices, rows, entries.stored),
            column_indices=_keep_indices(entries.column_indices, columns, entries.stored),
            values=None,
        )
        self._keep_values(entries.values, values)
        self._warn(plan, stacklevel=5)

    # A copy is planned when it is first used: a scheduler that only passes it on needs no GPU.
    def __getstate__(self) -> tuple[Any, ...]:
        with self.lock:
            self._private = False
            return self.entries, self.dtype, self.given, self._runs, self._options

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.entries, self.dtype, self.given, self._runs, self._options = state
        self.lock = threading.RLock()
        self._private = False
        """Whether the values may be overwritten, since no pickle shares them."""
        self.device: str | None = None
        """Where host vectors are multiplied, once a plan has chosen."""
        self.made: dict[Operation, dict[tuple[str, int], object]] = {
            (transpose, conjugate): {} for transpose, conjugate in product((False, True), repeat=2)
        }
        """For each operation, by the type and place of x, which may be narrower than the plan."""
        _living.add(self)

    def _keep_values(self, values: Array, borrowed: bool) -> None:
        old = self.entries.values if self._private else None
        if borrowed and old is not None and old.dtype == values.dtype and values.flags.c_contiguous:
            # Several times faster than new memory. It keeps the GIL, so no fork comes in between.
            old.view(np.uint8).data[:] = values.view(np.uint8).data
        else:
            self.entries = self.entries._replace(values=values.copy() if borrowed else values)
        self._private = True

    def _refuse_complex(self, given: str) -> None:
        if given.startswith("complex") and not self.dtype.startswith("complex"):
            raise ValueError(f"the values are {given}, but the matrix is {self.dtype}")

    def _warn(self, plan: object, stacklevel: int) -> None:
        if lost := _core.sparse_describe(plan)["underflows"]:
            message = f"{lost} of the matrix's values underflow in {self.dtype}"
            warnings.warn(message, RuntimeWarning, stacklevel=stacklevel)

    def entries_for(self, dtype: str) -> Entries:
        """A plan rounds values to its own type, so one that is wider gets them rounded already."""
        values = self.entries.values
        if self.dtype in _SINGLES and dtype not in _SINGLES and values is not None:
            # Duplicates may be too large although their sum is not.
            with suppress(FloatingPointError), np.errstate(all="ignore", over="raise"):
                values = values.astype(_SINGLES[values.dtype.kind == "c"], copy=False)
        return self.entries._replace(values=values)

    def find(self, operation: Operation, dtype: str, place: int, near: int = HOST) -> object:
        """The plan for such vectors, made if need be. "auto" puts the first on the GPU `near`."""
        made = self.made[operation]
        if (dtype, place) in made:
            return made[dtype, place]
        if place != HOST and self.device == f"cuda:{place}":
            plan = self.find(operation, dtype, HOST)
        else:
            options, host = self._options, place == HOST
            if host and self.device:
                options = {**options, "device": self.device}
            entries, gpu = self.entries_for(dtype), near if host else place
            plan = _core.sparse_create(options, entries, operation, dtype, gpu, host, self._runs)
            if host:
                self.device = _core.sparse_describe(plan)["device"]
        made[dtype, place] = plan
        return plan

    def _drop(self, unwanted: Callable[[object, str, int], bool]) -> None:
        """`unwanted` is asked of each plan, with a type and place that it serves."""
        for made in self.made.values():
            for key in [key for key, plan in made.items() if unwanted(plan, *key)]:
                del made[key]

    def update(self, values: Array, given: str, borrowed: bool) -> None:
        """One plan may refuse the values. Any other that fails is made again when it is needed."""
        self._refuse_complex(given)
        values = to_numpy(values)
        if len(values) != self.entries.stored:
            raise ValueError(f"there are {len(values)} values for {self.entries.stored} entries")
        with self.lock:
            before = self.given
            given = common_type(before, given) if self.dtype == "float64" else before
            stale = {
                plan: promote(before, name)
                for made in self.made.values()
                for (name, _), plan in made.items()
            }
            judges = [plan for plan, dtype in stale.items() if dtype == self.dtype]
            judge = judges[0] if judges else self.find(PLAIN, self.dtype, HOST)
            stale[judge] = self.dtype
            try:
                _core.sparse_update(judge, values)
                self._keep_values(values, borrowed)
                self.given = given
                del stale[judge]
                self._drop(lambda _, name, __: promote(before, name) != promote(given, name))
                for plan, dtype in list(stale.items()):
                    with suppress(MemoryError, RuntimeError, ValueError):
                        _core.sparse_update(plan, self.entries_for(dtype).values)
                        del stale[plan]
            except ValueError:  # the judge has kept its values
                stale.clear()
                raise
            finally:
                self._drop(lambda plan, *_: plan in stale)
            self._warn(judge, stacklevel=4)

    def after_fork(self) -> None:
        """A child keeps the plans on the CPU, unless another thread was in the middle of a call."""
        idle = self.lock.acquire(blocking=False)
        self.lock = threading.RLock()
        on_cpu = self.device in ("cpu", "reference")
        self._drop(lambda _, __, place: not (idle and on_cpu and place == HOST))
        if not on_cpu:
            self.device = None


def _after_fork() -> None:
    for plans in list(_living):
        plans.after_fork()


os.register_at_fork(after_in_child=_after_fork)
