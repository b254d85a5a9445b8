"""Explicit plans of the signal family."""

from typing import Any, Unpack

from lockstep import _core
from lockstep._arrays import Array
from lockstep._plans import Plan
from lockstep._signal import ConvertOptions, FFTOptions, SpectrumOptions, check_signal


class _SignalPlan(Plan):
    def __call__(self, raw: Array, *, out: Array = None, check: bool = False) -> Array:
        """Does what the function does, on samples of any length."""
        result = _core.plan_run(self._plan, out, raw)
        if check:
            check_signal(self._operation, self._keywords, result, raw)
        return result

    def _subject(self) -> str:
        return "samples"

    @property
    def options(self) -> dict[str, Any]:
        """Keywords that would give the same results, with each default filled in."""
        return {**super().options, "skip": self._keywords.get("skip") or 0}


class ConvertPlan(_SignalPlan):
    """`convert`, prepared as a `SpectrumPlan` is."""

    _operation = "convert"

    def __init__(self, like: Array, *, runs: int = 1000, **options: Unpack[ConvertOptions]) -> None:
        super().__init__(like, runs, options)


class FFTPlan(_SignalPlan):
    """`fft`, prepared as a `SpectrumPlan` is."""

    _operation = "fft"

    def __init__(self, like: Array, *, runs: int = 1000, **options: Unpack[FFTOptions]) -> None:
        super().__init__(like, runs, options)


class SpectrumPlan(_SignalPlan):
    """`spectrum` for samples of one format, prepared once on a device that it keeps.

    It can be pickled, and called from several threads at once.

    Args:
        like: Samples of a typical length, in the memory that runs will use. Runs take any length.
        runs: How many calls to expect, for "auto" to weigh against starting a GPU.
        **options: As for `spectrum`, but for `out` and `check`, which each call takes.
    """

    _operation = "spectrum"

    def __init__(
        self, like: Array, *, runs: int = 1000, **options: Unpack[SpectrumOptions]
    ) -> None:
        super().__init__(like, runs, options)
