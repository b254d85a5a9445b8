"""What closures and shortest paths share: a plan for one call, or one that is kept."""

import os
import threading
from collections.abc import Mapping
from typing import Any

import numpy as np

from lockstep import _core
from lockstep._arrays import Array, to_numpy
from lockstep._graph_inputs import Graph
from lockstep._graph_names import Names, Node
from lockstep._graph_questions import Question, Results


def _check(plan: object, graph: Graph, results: Results) -> None:
    main, predecessors = (a if a is None else to_numpy(a) for a in results[1:3])
    results = Results(results.sources, main, predecessors, packed=results.packed)
    wrong, paths, *pair = _core.graph_compare(plan, graph.on_host(), results)
    if wrong or paths:
        ends = graph.names.to_list(np.array(pair[::-1] if graph.reversed else pair))
        raise RuntimeError(
            f"{wrong} values and {paths} paths differ from the reference, "
            f"first from {ends[0]!r} to {ends[1]!r}"
        )


def _run(plan: object, graph: Graph, results: Results, check: bool) -> None:
    _core.graph_run(plan, results)
    if check:
        _check(plan, graph, results)


def ask_once(
    operation: str, graph: Graph, options: Mapping[str, object], question: Question, check: bool
) -> Any:
    """A dense graph's plan on a GPU is kept for the next of its size."""
    results = question.allocate(operation, graph)
    graph = graph._replace(reversed=question.reversed)
    side = graph.names.count if graph.is_dense else 0
    plan = _core.graph_create(operation, options, graph, graph.place, question.count, side)
    _run(plan, graph, results, check)
    return question.answer(results)


class GraphPlan:
    """A copy of a graph, and its plan. Use `_plan` only within `_turn()`."""

    _operation: str

    def __init__(self, graph: Graph, options: Mapping[str, object], sources: int = 0) -> None:
        self.__setstate__((graph.copy(), options, sources))
        self._describe()  # plans now, so that failures and the wait come here

    # A copy is planned when it is first used: a scheduler that only passes it on needs no GPU.
    def __getstate__(self) -> tuple[Any, ...]:
        return self._graph, self._options, self._sources

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._graph: Graph = state[0]
        self._options, self._sources = state[1:]
        self._names: Names = self._graph.names
        self._made: object = None
        self._totals: tuple[Any, ...] | None = None
        self._lock = threading.RLock()
        self._process = os.getpid()

    def _turn(self) -> threading.RLock:
        """A child may have inherited the lock and the plan in the middle of a call."""
        if os.getpid() != self._process:
            self.__setstate__(self.__getstate__())
        return self._lock

    @property
    def _plan(self) -> object:
        graph = self._graph
        self._made = self._made or _core.graph_create(
            self._operation, self._options, graph, graph.place, self._sources, 0
        )
        return self._made

    def _describe(self) -> tuple[str, ...]:
        with self._turn():
            return _core.graph_describe(self._plan)

    def _run(self, results: Results) -> tuple[Any, ...]:
        with self._turn():
            return _core.graph_run(self._plan, results)

    def _total(self, counted: bool = False) -> tuple[Any, ...]:
        """The totals, and then each row's count if they are `counted`, found only once."""
        with self._turn():
            if not self._totals:
                count = self._names.count
                counts = np.empty(count, np.int32) if counted else None
                results = Results((count, 0, None), counts=counts, totals=True)
                self._totals = *self._run(results), counts
            return self._totals

    def _ask(self, source: Node, predecessors: bool, packed: bool, out: Array, check: bool) -> Any:
        question = Question(self._graph, source, None, predecessors, packed, out)
        results = question.allocate(self._operation, self._graph)
        with self._turn():
            _run(self._plan, self._graph, results, check)
        return question.answer(results)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self._names.count} nodes>"

    @property
    def nodes(self) -> list[Node]:
        """A new list of the names, in the order of rows and columns."""
        return self._names.to_list()

    @property
    def device(self) -> str:
        """The name of the device that it runs on, never "auto"."""
        return self._describe()[0]

    @property
    def method(self) -> str:
        """The method that it uses, never "auto"."""
        return self._describe()[1]
