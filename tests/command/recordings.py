"""Running the signal commands, and what NumPy and SciPy say that they should give."""

from pathlib import Path

import numpy as np
import scipy.signal
from support import lockstep, parse_json


def stored(dtype, shape, seed=1):
    """Random numbers over the whole range of a type."""
    dtype, random = np.dtype(dtype), np.random.default_rng(seed)
    if dtype.kind == "f":
        return random.normal(size=shape).astype(dtype)
    return np.frombuffer(random.bytes(np.prod(shape) * dtype.itemsize), dtype).reshape(shape)


def values(numbers, iq=False):
    """By the default offset and scale, in float64. I and Q are neighbours."""
    x, kind, half = numbers.astype(float), numbers.dtype.kind, 2.0 ** (8 * numbers.itemsize - 1)
    if kind == "u":
        x -= 127.4 if iq and half == 128 else half
    x /= 1 if kind == "f" else half
    return np.ascontiguousarray(x).reshape(-1).view(complex) if iq else x


def capture(name="in.cu8", samples=20_011):
    """Writes a tone in noise at an eighth of the rate, and returns its values."""
    tone = np.exp(2j * np.pi * np.arange(samples) / 8).view(float)
    numbers = (127.4 + 60 * tone + 10 * stored("f8", 2 * samples)).clip(0, 255).astype(np.uint8)
    numbers.tofile(name)
    return values(numbers, iq=True)


def periodograms(x, size=1024, overlap=0.5, window="hann", detrend=False, rate=1):
    """The density of each frame, lowest frequency first."""
    iq = np.iscomplexobj(x)
    power = scipy.signal.spectrogram(
        x, rate, window, size, int(overlap * size), detrend=detrend, return_onesided=not iq
    )[2].T
    return np.fft.fftshift(power, axes=1) if iq else power


def assert_close(found, expected):
    assert found.shape == expected.shape
    assert found.dtype == (np.complex64 if np.iscomplexobj(expected) else np.float32)
    assert np.linalg.norm(found - expected) <= 1e-6 * np.linalg.norm(expected)


def signal(command, source, *options, piped=False, **keywords):
    """Returns the result and the report."""
    if piped:
        source, keywords["input"] = "-", Path(source).read_bytes()
    result = lockstep(command, source, "-o", "found.npy", "--json", *options, **keywords)
    return np.load("found.npy"), parse_json(result.stdout)


def refusal(source, *options, status=1, command="convert", **keywords):
    """The message of a job that fails and leaves nothing behind."""
    before = set(Path().iterdir())
    result = lockstep(command, source, "-o", "refused.npy", *options, status=status, **keywords)
    assert set(Path().iterdir()) == before
    return result.stderr
