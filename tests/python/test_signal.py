"""The values of `lk.convert`, `lk.fft`, `lk.spectrum` and `lk.frequencies`."""

import sys

import lockstep as lk
import numpy as np
import pytest
from signals import GPUS, IQ, RAW, REAL, assert_close, spectrogram, transforms, welch
from support import ROOT, assert_same_bits, noise, run

BOTH = pytest.mark.parametrize(("name", "samples"), [("cu8", IQ), ("u8", REAL)], ids=["iq", "real"])
WINDOWS = "boxcar hann hamming blackman blackmanharris nuttall flattop bartlett"


@pytest.mark.parametrize("kind", ["u8", "s8", "u16", "s16", "u32", "s32", "f32", "f64"])
@pytest.mark.parametrize("order", ["le", "be"])
def test_every_format(kind, order):
    bits = int(kind[1:])
    dtype = np.dtype(f"{'<' if order == 'le' else '>'}{kind[0].replace('s', 'i')}{bits // 8}")
    if dtype.kind == "f":
        stored, offset, scale = IQ.real[:202].astype(dtype), 0, 1
    else:
        stored = noise(202 * dtype.itemsize, 2).view(dtype)
        stored[:2] = np.iinfo(dtype).min, np.iinfo(dtype).max
        offset, scale = (dtype.kind == "u") * 2.0 ** (bits - 1), 2.0 ** (1 - bits)
    real = (stored.astype(float) - offset) * scale
    iq = ((stored - 127.4) / 128 if kind == "u8" else real).view(complex)
    for given in (stored, stored.tobytes()):
        assert_close(lk.convert(given, format=kind + order, check=True), real)
        assert_close(lk.convert(given, format=f"c{kind}_{order}"), iq)
        assert_close(lk.spectrum(given, format=f"c{kind}{order}", size=32), welch(iq, size=32)[1])


@pytest.mark.parametrize("device", ["cpu", "reference", *GPUS])
def test_all_256_codes(device):
    codes = np.arange(256, dtype=np.uint8)
    floats = codes.astype(np.float32)
    found = lk.convert(codes, format="cu8", device=device)
    assert_same_bits(found.view(np.float32), ((codes - 127.4) / 128).astype(np.float32))
    assert_same_bits(lk.convert(codes, format="u8", offset=0, scale=1, device=device), floats)


def test_offset_scale_swapping_channels_and_skip():
    assert_close(lk.convert(RAW, format="u8", offset=100, scale=-3), (RAW - 100.0) * -3)
    assert_close(lk.convert(RAW, format="cu8", swap_iq=True), IQ.imag + 1j * IQ.real)
    assert_close(lk.convert(RAW, format="cu8", channels=3, channel=0), IQ[::3])
    found = lk.fft(b"abc" + RAW.tobytes(), format="cu8", skip=3, channels=3, channel=2, size=50)
    assert_close(found, transforms(IQ[2::3], 50))


@BOTH
@pytest.mark.parametrize("size", [2, 3, 16, 45, 97, 100, 1009, 1024])
def test_any_size(name, samples, size):
    assert_close(lk.fft(RAW, format=name, size=size, check=True), transforms(samples, size))
    options = {"size": size, "rate": 48e3}
    hertz, power = welch(samples, **options)
    assert_close(lk.spectrum(RAW, format=name, check=True, **options), power)
    np.testing.assert_allclose(lk.frequencies(format=name, **options), hertz)
    np.testing.assert_allclose(lk.frequencies(size, rate=48e3, real=name == "u8"), hertz)


@pytest.mark.parametrize("size", [16384, 20011])
def test_large_sizes(size):
    samples = noise(6 * size, 3, np.int16)
    iq = (samples / 2**15).view(complex)
    assert_close(lk.fft(samples, format="cs16", size=size), transforms(iq, size))
    assert_close(lk.spectrum(samples, format="cs16", size=size), welch(iq, size=size)[1])


def test_the_defaults():
    assert_close(lk.fft(IQ), transforms(IQ, 1024))
    assert_close(lk.spectrum(REAL), welch(REAL)[1])
    np.testing.assert_allclose(lk.frequencies(rate=1, center=7), welch(IQ)[0] + 7)


@pytest.mark.parametrize(
    "window",
    [*WINDOWS.split(), ("kaiser", 14), ("kaiser", 0), ("tukey", 0.25), ("tukey", 0), ("tukey", 1)],
)
def test_every_window(window):
    text = window if isinstance(window, str) else f"{window[0]}:{window[1]}"
    assert_close(lk.fft(IQ, size=63, window=text), transforms(IQ, 63, window))
    assert_close(lk.spectrum(IQ, size=64, window=window), welch(IQ, size=64, window=window)[1])


@BOTH
@pytest.mark.parametrize("overlap", [0, 0.3, 0.75, 0.999])
def test_overlap_and_mean_removal(name, samples, overlap):
    options = {"size": 64, "overlap": overlap, "remove_mean": overlap > 0.5}
    assert_close(lk.spectrum(RAW, format=name, **options), welch(samples, **options)[1])
    found = lk.fft(RAW, format=name, size=64, window="hann", remove_mean=True)
    assert_close(found, transforms(samples, 64, "hann", remove_mean=True))


@BOTH
@pytest.mark.parametrize("rows", [None, 1, 7, 92])
@pytest.mark.parametrize("reduce", [np.mean, np.max])
def test_rows_and_max_hold(name, samples, rows, reduce):
    starts = np.arange((rows or 1) + 1) * (len(samples) // 32 - 1) // (rows or 1)
    expected = spectrogram(samples, starts, reduce, size=64)
    found = lk.spectrum(RAW, format=name, size=64, rows=rows, max_hold=reduce is np.max)
    assert_close(found, expected if rows else expected[0])


@pytest.mark.parametrize("device", GPUS)
def test_on_a_gpu(device):
    options = {"format": "cu8", "size": 64, "device": device, "check": True}
    assert_close(lk.fft(RAW, **options), transforms(IQ, 64))
    assert_close(lk.spectrum(RAW, **options), welch(IQ, size=64)[1])


@pytest.mark.parametrize(
    ("function", "factor"), [(lk.convert, 1 + 2**-23), (lk.fft, 1.00001), (lk.spectrum, np.nan)]
)
def test_check_reports_a_difference(function, factor, monkeypatch):
    call = lk._core.call

    def faulty(operation, options, *arrays):
        return call(operation, options, *arrays) * (factor if options["device"] == "cpu" else 1)

    monkeypatch.setattr(lk._core, "call", faulty)
    with pytest.raises(RuntimeError, match="differs from the reference by a relative"):
        function(IQ, device="cpu", check=True)


def test_the_example():
    printed = run(sys.executable, ROOT / "examples" / "spectrum.py")
    assert printed == "peak at 434.22 MHz\n47 frames, the same bits: True\n"
