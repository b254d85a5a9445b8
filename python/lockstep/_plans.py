"""What the families' functions and explicit plans share."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from lockstep import _core
from lockstep._arrays import Array, to_numpy


def clear_cache() -> None:
    """Frees the idle plans that functions such as `stereo` keep, and their memory on any device."""
    _core.clear_cache()


def _compare(found: Array, expected: Array) -> None:
    bits = f"u{expected.itemsize}"
    differ = found.view(bits) != expected.view(bits)
    if differ.any():
        first = tuple(np.argwhere(differ)[0].tolist())
        raise RuntimeError(
            f"{differ.sum()} of {expected.size} values differ from the reference: "
            f"at {first}, {found[first]} should be {expected[first]}"
        )


def check_result(
    operation: str,
    options: Mapping[str, object],
    result: Array,
    *inputs: Array,
    compare: Callable[[Array, Array], None] = _compare,
) -> None:
    """Raises RuntimeError unless the serial reference gives the same result, or tuple of them."""
    reference = {**options, "device": "reference"}
    expected = _core.call(operation, reference, None, *map(to_numpy, inputs))
    several = isinstance(result, tuple)
    for found, right in zip(result, expected, strict=True) if several else [(result, expected)]:
        compare(to_numpy(found), right)


def check_count(name: str, count: object) -> None:
    """Raises ValueError unless a keyword's value is a whole number that C can hold, above 0."""
    if not isinstance(count, int | np.integer) or not 1 <= int(count) < 2**63:
        raise ValueError(f"{name} takes a whole number above 0, not {count!r}")


class Plan:
    """Holds a device, and the memory and kernels for arrays of one size, until it is deleted."""

    _operation: str

    def __init__(self, like: Array, runs: int, options: Mapping[str, object]) -> None:
        check_count("runs", runs)
        Plan.__setstate__(self, (options, _core.format_of(self._operation, options, like), runs))
        _core.plan_describe(self._plan)  # plans now, so that failures and the wait come here

    # A copy is planned when it is first used: a scheduler that only passes it on needs no GPU.
    def __getstate__(self) -> tuple[Any, ...]:
        return self._keywords, self._images, self._runs

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self._keywords, self._images, self._runs = state
        self._plan = _core.plan_create(self._operation, *state)

    def __repr__(self) -> str:
        keywords = "".join(f", {name}={value!r}" for name, value in self._keywords.items())
        return f"<{type(self).__name__} for {self._subject()}{keywords}>"

    def _subject(self) -> str:
        return f"images of shape {self._images[2:4]}"

    @property
    def device(self) -> str:
        """The name of the device that it runs on, never "auto"."""
        return _core.plan_describe(self._plan)[0]

    @property
    def options(self) -> dict[str, Any]:
        """The family's keywords, with each default filled in and False for a step that is off."""
        return _core.plan_describe(self._plan)[1]
