"""The arrays and keywords that the signal functions take, and those that they refuse."""

import array
import ctypes
import mmap

import lockstep as lk
import numpy as np
import pytest
from producers import Exchanged, Exported, Legacy
from signals import IQ, RAW, REAL, assert_close, transforms, welch
from support import assert_same_bits

SHORTS = RAW.view(np.int16)
SINGLE = IQ.astype(np.complex64)


def test_every_kind_of_bytes(tmp_path):
    path, data = tmp_path / "raw", RAW.tobytes()
    path.write_bytes(data)
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as mapped:
        for raw in (
            data + b"!",
            bytearray(data),
            memoryview(b"!" + data)[1:],
            memoryview(data[::-1])[::-1],
            array.array("B", data),
            ctypes.create_string_buffer(data, len(data)),
            mapped,
            np.memmap(path, mode="r"),
            *(kind(np.repeat(RAW, 2)[::2]) for kind in (Exported, Exchanged, Legacy)),
        ):
            found = lk.convert(raw, format="cs16", check=not isinstance(raw, Legacy))
            assert type(found) is np.ndarray
            assert_close(found, (SHORTS / 2**15).view(complex))


@pytest.mark.parametrize("dtype", ["<f4", ">f4", "<f8", ">f8", "<c8", ">c8", "<c16", ">c16"])
def test_floats_need_no_format(dtype):
    samples = (IQ if "c" in dtype else REAL).astype(dtype)
    expected = samples.astype(np.complex64 if "c" in dtype else np.float32)
    misaligned = np.frombuffer(b"!" + samples.tobytes(), dtype, offset=1)
    assert_same_bits(lk.convert(misaligned), expected)
    assert_same_bits(lk.convert(samples[::-3]), expected[::-3].copy())
    assert_same_bits(lk.convert(samples, skip=samples.itemsize), expected[1:])


def test_further_axes_hold_one_sample():
    pairs = SINGLE.view(np.float32).reshape(-1, 2)
    for given, options, expected in (
        (SINGLE[:, None], {}, SINGLE),
        (pairs, {"format": "cf32"}, SINGLE),
        (np.array([SINGLE.real, SINGLE.imag]).T, {"format": "cf32"}, SINGLE),
        (pairs, {"channels": 2, "channel": 1}, SINGLE.imag),
        (SINGLE.reshape(-1, 3), {"channels": 3, "channel": 1}, SINGLE[1::3]),
        (pairs.reshape(-1, 3, 2), {"format": "cf32", "channels": 3, "channel": 2}, SINGLE[2::3]),
        (np.broadcast_to(SINGLE[0], 9), {}, np.full(9, SINGLE[0])),
    ):
        assert_same_bits(lk.convert(given, **options), expected.copy())


def test_each_framework_gets_its_own_kind(framework):
    raw = framework.put(RAW)
    samples = lk.convert(raw, format="cu8", check=True)
    for found, expected in (
        (samples, IQ),
        (lk.convert(samples[::2]), IQ[::2]),
        (lk.convert(framework.xp.conj(samples)), IQ.conj()),
        (lk.convert(framework.xp.imag(framework.xp.conj(samples[:1]))), -IQ[:1].imag),
        (lk.fft(samples, size=64, check=True), transforms(IQ, 64)),
        (lk.spectrum(raw, format="cu8", size=64, skip=2), welch(IQ[1:], size=64)[1]),
    ):
        assert type(found) is type(raw)
        assert found.device == raw.device
        assert_close(framework.get(found), expected)
    if framework.mutable:
        out = framework.put(np.zeros((46, 64), np.complex64))
        assert lk.fft(raw, format="cu8", size=64, out=out) is out
        assert_close(framework.get(out), transforms(IQ, 64))


@pytest.mark.parametrize(
    ("raw", "options", "words"),
    [
        (RAW, {}, "raw is bytes, so format must say"),
        (SHORTS, {}, "format='s16' if they are real samples, or format='cs16'"),
        (SHORTS, {"format": "cu8"}, "type of raw is s16, but format is cu8; view it as uint8"),
        (SHORTS, {"format": "cu16"}, "but format is cu16"),
        (SHORTS, {"format": "s16be"}, "but format is s16be"),
        (SHORTS.astype(">i2"), {"format": "s16"}, "type of raw is s16be"),
        (SINGLE, {"format": "f32"}, "type of raw is cf32"),
        (IQ, {"format": "cf32"}, "type of raw is cf64"),
        (RAW.astype(np.int64), {"format": "s32"}, "not int64"),
        (RAW.astype(np.float16), {}, "not float16"),
        (RAW > 0, {"format": "u8"}, "not bool"),
        ("capture.cu8", {"format": "cu8"}, "must be an array .* not str"),
        (np.float32(1), {}, r"raw has shape \(\)"),
        (REAL.reshape(-1, 2), {}, r"shape \(3000, 2\), but samples are"),
        (REAL.reshape(2, -1), {"format": "cf64"}, "flatten it"),
        (REAL.reshape(-1, 2, 3), {"format": "cf64", "channels": 3, "channel": 0}, "samples are"),
        (SHORTS, {"format": "s16", "skip": 3}, "3 is no multiple of the 2"),
        (RAW, {"format": "u8", "skip": 6001}, "more than the 6000 bytes"),
        (b"", {"format": "cu8"}, "no whole sample"),
        (IQ[:1023], {}, "no whole frame"),
        (IQ, {"size": 2**24 - 1}, "size is 16777215, but raw has 3000 samples"),
        (IQ, {"rows": 5}, "5 rows need as many frames"),
        (REAL, {"swap_iq": True}, "swap"),
        (IQ, {"out": np.zeros(1024)}, "out must be float32, not float64"),
        (IQ, {"out": np.zeros(1025, np.float32)}, r"\(1025,\), but must have \(1024,\)"),
        (IQ, {"out": np.zeros(2048, np.float32)[::2]}, "out must be contiguous"),
        (IQ, {"out": np.frombuffer(bytes(4096), np.float32)}, "read-only"),
        (SINGLE, {"out": SINGLE.view(np.float32)[:1024]}, "out overlaps"),
    ],
)
def test_bad_arrays(raw, options, words):
    with pytest.raises(ValueError, match=words):
        lk.spectrum(raw, **options)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"format": "cu7"}, "cu7"),
        ({"format": np.int16}, "format takes a name"),
        ({"format": "cf64\0"}, "format takes a name"),
        ({"scale": 0}, "scale cannot be 0"),
        ({"rate": 0.0}, "rate cannot be 0"),
        ({"rate": -1}, "rate must be"),
        ({"rate": "2.4M"}, "rate takes a number"),
        ({"offset": np.nan}, "offset"),
        ({"rows": 0}, "rows takes a whole number from 1"),
        ({"size": 0}, "size takes a whole number from 2 to 16777216, not 0"),
        ({"channels": 0}, "channels takes"),
        ({"channels": 2}, "channel must say which"),
        ({"channels": 2, "channel": 2}, "channel"),
        ({"skip": -1}, "skip takes"),
        ({"skip": 1.5}, "skip takes"),
        *(({"overlap": share}, "from 0 to below 1") for share in (-1, 1, 512, np.nan)),
        ({"window": "gauss"}, "gauss"),
        ({"window": ("hann", 0)}, "has no parameter"),
        ({"window": "tukey:2"}, "2"),
        *(({"window": w}, "window takes") for w in ("kaiser:", "kaiser:8x", ("kaiser", "8"), REAL)),
    ],
)
def test_bad_values(options, words):
    for call in (lk.spectrum, lk.SpectrumPlan):
        with pytest.raises(ValueError, match=words):
            call(IQ, **options)
    for call in (lk.SpectrumStream, lk.frequencies):
        with pytest.raises(ValueError, match=words):
            call(**options)


def test_frequencies_refuses_contradictions():
    with pytest.raises(ValueError, match="contradicts"):
        lk.frequencies(real=True, format="cu8")
    with pytest.raises(ValueError, match="center takes"):
        lk.frequencies(center=np.inf)
    for options in ({}, {"rate": 8000, "format": "s16"}):
        with pytest.raises(ValueError, match="only to complex samples whose rate is given"):
            lk.frequencies(center=1e6, **options)


@pytest.mark.parametrize(
    ("function", "typed"),
    [(lk.convert, lk.ConvertOptions), (lk.fft, lk.FFTOptions), (lk.spectrum, lk.SpectrumOptions)],
)
def test_just_the_typed_keywords_are_taken_and_documented(function, typed):
    names = typed.__annotations__
    assert_same_bits(function(IQ, **dict.fromkeys(names)), function(IQ))
    assert all(f"{n}: " in lk.convert.__doc__ + lk.fft.__doc__ + function.__doc__ for n in names)
    for name in {*lk.SpectrumOptions.__annotations__, "channel_axis"} - set(names):
        with pytest.raises(TypeError, match=f"unexpected keyword argument '{name}'"):
            function(IQ, **{name: None})


@pytest.mark.parametrize("function", [lk.convert, lk.fft, lk.spectrum])
def test_the_commands_options_for_describing_samples(function):
    pairs = np.resize(SHORTS, (5000, 2))
    expected = function(pairs, format="cs16", rate=1)
    for more in ({"format": "s16"}, {"format": "s16", "channels": 2}, {"format": "cs16"}):
        assert_same_bits(function(pairs, iq=True, rate=1, center=1e8, **more), expected)
    found = function(pairs.reshape(-1, 4), format="s16", iq=True, channels=4, channel=1)
    assert_same_bits(found, function(pairs[1::2], format="cs16"))
    for name, bad in {"iq": "no", "center": np.nan, "rate": -1}.items():
        with pytest.raises(ValueError, match=name):
            function(pairs, format="cs16", **{name: bad})
    with pytest.raises(ValueError, match="in pairs"):
        function(SHORTS, format="s16", iq=True, channels=3, channel=0)
    with pytest.raises(ValueError, match="iq needs format"):
        function(REAL, iq=True)
