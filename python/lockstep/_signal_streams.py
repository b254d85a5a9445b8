"""Samples that arrive in chunks."""

import os
import threading
from typing import Any, ClassVar, Unpack

import numpy as np

from lockstep import _core
from lockstep._arrays import Array, keepsake
from lockstep._plans import check_count
from lockstep._signal import ConvertOptions, FFTOptions, SpectrumOptions


class _Stream:
    _operation: ClassVar[str]

    def __init__(self, runs: int, total_bytes: int | None, options: ConvertOptions) -> None:
        check_count("runs", runs)
        if total_bytes is not None:
            check_count("total_bytes", total_bytes)
        _core.signal_axis(self._operation, options)  # so that a wrong keyword fails here
        self._keywords, self._expected = options, (runs, total_bytes or 0)
        self._lock, self._process = threading.RLock(), os.getpid()
        self._stream: object = None
        self._like: Array = None

    def _turn(self) -> threading.RLock:
        """A child could inherit the lock, and the stream, in the middle of a push."""
        if os.getpid() != self._process:
            raise RuntimeError("a stream belongs to the process that made it")
        return self._lock

    def _push(self, chunk: Array, out: Array) -> Array:
        with self._turn():
            if self._stream:
                return _core.stream_push(self._stream, chunk, out)
            keywords = dict(self._keywords)
            samples = _core.format_of(self._operation, keywords, chunk)
            like = keepsake(chunk)
            stream = _core.stream_create(self._operation, keywords, samples, *self._expected)
            result = _core.stream_push(stream, chunk, out)
            self._stream, self._like = stream, like
            return result

    def _describe(self) -> tuple[str | None, int]:
        with self._turn():
            return _core.stream_describe(self._stream) if self._stream else (None, 0)

    @property
    def device(self) -> str | None:
        """The name of the device that it runs on, or None before the first chunk."""
        return self._describe()[0]

    @property
    def frames(self) -> int:
        """The whole frames so far, or for a conversion the samples."""
        return self._describe()[1]


class ConvertStream(_Stream):
    """`convert` in chunks, which are taken as a `SpectrumStream` takes them."""

    _operation = "convert"

    def __init__(self, *, runs: int = 1000, **options: Unpack[ConvertOptions]) -> None:
        super().__init__(runs, None, options)

    def push(self, chunk: Array, *, out: Array = None) -> Array:
        """The samples that the chunk completes, of which there may be none."""
        return self._push(chunk, out)


class FFTStream(_Stream):
    """`fft` in chunks, which are taken as a `SpectrumStream` takes them."""

    _operation = "fft"

    def __init__(self, *, runs: int = 1000, **options: Unpack[FFTOptions]) -> None:
        super().__init__(runs, None, options)

    def push(self, chunk: Array, *, out: Array = None) -> Array:
        """The transforms of the frames that the chunk completes, of which there may be none."""
        return self._push(chunk, out)


class SpectrumStream(_Stream):
    """`spectrum` in chunks of any length, in bounded memory, with the bits of one call.

    The first chunk decides the device, the kind of the result and, without `format`, the type of
    all chunks. Threads may share a stream, as when one pushes and another draws.

    Args:
        total_bytes: The length of all chunks together, if it is known; more is then refused.
            Without it, a spectrogram's neighbouring rows merge as it grows, which leaves between
            rows / 2 and `rows`.
        runs: Without that, how many chunks to expect, for "auto" to weigh against starting a GPU.
        **options: As for `spectrum`, but for `out` and `check`. `skip` applies once, at the start.
    """

    _operation = "spectrum"

    def __init__(
        self,
        *,
        total_bytes: int | None = None,
        runs: int = 1000,
        **options: Unpack[SpectrumOptions],
    ) -> None:
        super().__init__(runs, total_bytes, options)

    def push(self, chunk: Array) -> None:
        """Adds a chunk, which may end anywhere. One that is refused changes nothing."""
        self._push(chunk, None)

    def spectrum(self, *, out: Array = None) -> Array:
        """The spectrum of the whole frames so far, or ValueError if none. More may follow."""
        with self._turn():
            if not self._stream:
                raise ValueError("the stream has had no whole frame yet")
            return _core.stream_spectrum(self._stream, self._like, out)

    @property
    def row_starts(self) -> np.ndarray[Any, np.dtype[np.int64]]:
        """The first frame of each row of the spectrogram so far, and then `frames`."""
        with self._turn():
            starts = _core.stream_row_starts(self._stream) if self._stream else [0]
        return np.array(starts, np.int64)
