"""Raw samples to floats, to complex spectra, or to a power spectrum."""

from collections.abc import Mapping
from typing import Any, SupportsFloat, SupportsIndex, Unpack

import numpy as np

from lockstep import _core
from lockstep._arrays import Array
from lockstep._devices import DeviceOptions
from lockstep._plans import check_result


class ConvertOptions(DeviceOptions, total=False):
    """The keywords of `convert`, and of its plan and stream."""

    format: str | None
    offset: SupportsFloat | None
    scale: SupportsFloat | None
    swap_iq: bool | None
    channels: SupportsIndex | None
    channel: SupportsIndex | None
    skip: SupportsIndex | None
    iq: bool | None
    rate: SupportsFloat | None
    center: SupportsFloat | None


class FFTOptions(ConvertOptions, total=False):
    """The keywords of `fft`, and of its plan and stream."""

    size: SupportsIndex | None
    window: str | tuple[str, SupportsFloat] | None
    remove_mean: bool | None


class SpectrumOptions(FFTOptions, total=False):
    """The keywords of `spectrum`, and of its plan and stream."""

    overlap: SupportsFloat | None
    max_hold: bool | None
    rows: SupportsIndex | None


def check_signal(operation: str, options: Mapping[str, object], result: Array, raw: Array) -> None:
    """Raises RuntimeError if the result is further from the serial reference's than it may be."""

    def compare(found: Array, expected: Array) -> None:
        error, tolerance = _core.signal_compare(found, expected)
        allowed = 0 if operation == "convert" else tolerance
        if not error <= allowed:
            raise RuntimeError(
                f"the result differs from the reference by a relative {error:.3g}, "
                f"where {allowed:g} is allowed"
            )

    check_result(operation, options, result, raw, compare=compare)


def convert(
    raw: Array, *, out: Array = None, check: bool = False, **options: Unpack[ConvertOptions]
) -> Array:
    """Raw samples as floats: (x - offset) * scale.

    Args:
        raw: Bytes, or an array of the format's type. Time runs along the first axis: (N,), or
            (N, 2) for I and Q, or (N, C) or (N, C, 2) with channels=C.
        format: "u8", "s8", "u16", "s16", "u32", "s32", "f32" or "f64", with "c" in front for I and
            Q, and "be" behind for big-endian; or a SigMF datatype. Only an array of floats or
            complex numbers can do without.
        offset: The default is 2**(b - 1) for unsigned b-bit integers, 127.4 for "cu8", and else 0.
        scale: The default is 2**(1 - b) for integers, so that full scale is 1, and else 1.
        swap_iq: Q comes before I.
        channels: How many are interleaved, sample by sample.
        channel: The one to read, from 0. It is required if there are several.
        skip: How many bytes of header to pass over.
        iq: Take pairs of real channels as I and Q, as in a two-channel WAV. It needs `format`.
        rate: Samples a second. Only the values of `spectrum` depend on it.
        center: The frequency that the samples were tuned to. Only `frequencies` depends on it.
        out: A contiguous array for the result.
        check: Compare with the slow, serial reference, and raise RuntimeError if it differs.
        device: "auto", "cpu", "reference", "cuda[:N]" or "opencl[:N]". The default is
            $LOCKSTEP_DEVICE, else "auto". A named device is used, or the call fails.
        variant: "tuned", or "basic" for the plain kernels.
        threads: How many host threads to use. The default is all.

    Returns:
        float32 or complex64 (N,), bit-identical on every device. Bytes after the last whole sample
        are not used. It is `out`, or the same kind of array as `raw`, on its device. On a GPU the
        work is queued on the current stream.

    Raises:
        ValueError: An array or option is not valid, or there is no whole sample.
        MemoryError: Host or device memory ran out.
        RuntimeError: The device is not available, or failed.
    """
    result = _core.call("convert", options, out, raw)
    if check:
        check_signal("convert", options, result, raw)
    return result


def fft(
    raw: Array, *, out: Array = None, check: bool = False, **options: Unpack[FFTOptions]
) -> Array:
    """The Fourier transform of each whole frame of raw samples. Frames do not overlap.

    Args:
        size: Samples in a frame, from 2 to 2**24. The default is 1024.
        window: "boxcar" (the default), "hann", "hamming", "blackman", "blackmanharris", "nuttall",
            "flattop", "bartlett", "kaiser" or "tukey": SciPy's periodic windows. The last two take
            a parameter, as in "kaiser:8.6" or ("tukey", 0.5), which are their defaults.
        remove_mean: Subtract each frame's mean, before the window.
        raw, out, check, **options: Otherwise as for `convert`.

    Returns:
        complex64 (frames, bins), as numpy.fft.fft gives them, or rfft for real samples, within a
        relative L2 error of 1e-6. No whole frame is a ValueError.
    """
    result = _core.call("fft", options, out, raw)
    if check:
        check_signal("fft", options, result, raw)
    return result


def spectrum(
    raw: Array, *, out: Array = None, check: bool = False, **options: Unpack[SpectrumOptions]
) -> Array:
    """Welch's power density of raw samples: scipy.signal.welch's, with detrend=False.

    Args:
        window: As for `fft`, but the default is "hann".
        overlap: The share of a frame that the next repeats, from 0 to below 1. The default is 0.5.
        max_hold: Give each bin's largest power in any frame, in place of the mean.
        rate: Samples a second, which makes it a density per hertz. The default is 1.
        rows: Give a spectrogram of so many rows, which share all the frames between them.
        raw, out, check, **options: Otherwise as for `fft`.

    Returns:
        float32 (bins,) or (rows, bins), linear, at `frequencies`: the lowest is first. Real samples
        have size // 2 + 1 bins, which hold the power of negative frequencies too.
    """
    result = _core.call("spectrum", options, out, raw)
    if check:
        check_signal("spectrum", options, result, raw)
    return result


def frequencies(
    size: SupportsIndex | None = None,
    *,
    center: SupportsFloat | None = None,
    real: bool | None = None,
    **options: Any,
) -> np.ndarray[Any, np.dtype[np.float64]]:
    """The frequency of each bin of `spectrum`: in hertz, or without `rate` in cycles a sample.

    Args:
        center: The frequency that complex samples were tuned to, added to each. It needs `rate`.
        real: Whether the samples are real. The default is what `format` says, else False.
        size, **options: As for `spectrum`, so that the two can share their keywords.
    """
    if real and options.get("format") is None:
        options["format"] = "f32"
    first, bins, width = _core.signal_axis("spectrum", {**options, "size": size, "center": center})
    if real is not None and real != (first == 0):
        raise ValueError(f"real={real!r} contradicts format={options['format']!r}")
    if center and (first == 0 or options.get("rate") is None):
        raise ValueError("center applies only to complex samples whose rate is given")
    return np.arange(first, first + bins, dtype=np.float64) * width + float(center or 0)
