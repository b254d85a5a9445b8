"""Raw samples, and what NumPy and SciPy make of them in float64."""

import lockstep as lk
import numpy as np
import scipy.signal
from support import noise

GPUS = [each.name for each in lk.devices() if each.available and ":" in each.name]
RAW = noise(6000, 1)  # as cu8
IQ = ((RAW - 127.4) / 128).view(complex)
REAL = (RAW - 128.0) / 128  # as u8


def assert_close(found, expected):
    assert found.shape == expected.shape
    assert found.dtype == (np.complex64 if np.iscomplexobj(expected) else np.float32)
    assert np.linalg.norm(found - expected) <= 1e-6 * np.linalg.norm(expected)


def transforms(samples, size, window="boxcar", remove_mean=False):
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    frames = frames - remove_mean * frames.mean(axis=1, keepdims=True)
    transform = np.fft.fft if np.iscomplexobj(samples) else np.fft.rfft
    return transform(frames * scipy.signal.get_window(window, size))


def _in_order(method, samples, size=1024, window="hann", overlap=0.5, rate=1, remove_mean=False):
    hertz, *_, power = method(
        samples,
        rate,
        window,
        size,
        int(overlap * size),
        detrend=remove_mean and "constant",
        return_onesided=not np.iscomplexobj(samples),
    )
    return np.sort(hertz), power[np.argsort(hertz)].T


def welch(samples, **options):
    """The frequencies, lowest first, and the density."""
    return _in_order(scipy.signal.welch, samples, **options)


def spectrogram(samples, starts, reduce=np.mean, **options):
    """Row r reduces the frames from starts[r] up to starts[r + 1]."""
    _, frames = _in_order(scipy.signal.spectrogram, samples, **options)
    assert starts[-1] == len(frames)
    return np.array([reduce(row, axis=0) for row in np.split(frames, starts[1:-1])])
