"""convert, fft and spectrum against NumPy and SciPy, in each form of output."""

import io
import os
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from recordings import assert_close, capture, periodograms, signal, stored, values
from support import DATA, assert_same_bits, available_devices, lockstep


def test_all_256_codes_and_the_plain_cast():
    codes = np.arange(256, dtype=np.uint8)
    codes.tofile("in.cu8")
    found, report = signal("convert", "in.cu8")
    np.testing.assert_allclose(found, values(codes, iq=True), atol=1e-7, rtol=0)
    assert (report["samples"], report["rate_hz"], report["options"]["offset"]) == (128, None, 127.4)
    found, _ = signal("convert", "in.cu8", "--format", "u8", "--offset", 0, "--scale", 1)
    assert_same_bits(found, codes.astype(np.float32))
    found, _ = signal("convert", "in.cu8", "--offset", -1, "--scale", -2, "--swap-iq")
    np.testing.assert_array_equal(found, -2 * ((codes[1::2] + 1.0) + 1j * (codes[::2] + 1.0)))


@pytest.mark.parametrize("size", [1024, 15])
def test_fft_is_numpys(size):
    x = capture()
    frames = x[: len(x) // size * size].reshape(-1, size)
    assert_close(signal("fft", "in.cu8", "--size", size)[0], np.fft.fft(frames))
    real = values(np.fromfile("in.cu8", "i1"))
    frames = real[: len(real) // size * size].reshape(-1, size)
    found, _ = signal("fft", "in.cu8", "--size", size, "--format", "s8", "--window", "hann")
    assert_close(found, np.fft.rfft(frames * np.hanning(size + 1)[:-1]))


@pytest.mark.parametrize(
    ("options", "keywords"),
    [
        ("", {}),
        ("--overlap 0", {"overlap": 0}),
        ("--size 1000 --overlap 0.75 --rate 2.4M", {"size": 1000, "overlap": 0.75, "rate": 2.4e6}),
        ("--window kaiser:5.5", {"window": ("kaiser", 5.5)}),
        ("--window tukey:0.25", {"window": ("tukey", 0.25)}),
        ("--window tukey:0", {"window": ("tukey", 0)}),
        ("--window flattop --remove-mean", {"window": "flattop", "detrend": "constant"}),
    ],
)
def test_spectrum_is_welchs(options, keywords):
    expected = periodograms(capture(), **keywords)
    assert_close(signal("spectrum", "in.cu8", *options.split())[0], expected.mean(0))


def test_max_hold_and_rows():
    frames = periodograms(capture())
    assert_close(signal("spectrum", "in.cu8", "--max-hold")[0], frames.max(0))
    starts = np.arange(1, 7) * len(frames) // 7
    found, report = signal("spectrum", "in.cu8", "--rows", 7)
    assert_close(found, np.array([part.mean(0) for part in np.split(frames, starts)]))
    assert (report["rows"], report["frames"]) == (7, len(frames))
    assert report["peak_db"] == pytest.approx(10 * np.log10(found.max()))


def test_the_peak_and_what_is_shown():
    capture("g001_868.3M_250k.cu8")
    found, report = signal("spectrum", "g001_868.3M_250k.cu8")
    assert (report["center_hz"], report["rate_hz"]) == (868_300_000, 250_000)
    assert (report["peak_hz"], report["peak_offset_hz"]) == (868_331_250, 31_250)
    assert report["peak_db"] == pytest.approx(10 * np.log10(found.max()))
    text = lockstep("spectrum", "g001_868.3M_250k.cu8", "-o", "out.npy", "--rate", "2.4M").stdout
    assert "cu8 (name), 2.4 MS/s (option), centre 868.3 MHz (name)" in text
    assert "868600000.0 Hz" in text
    _, report = signal("spectrum", "g001_868.3M_250k.cu8", "--format", "u8")
    assert (report["center_hz"], report["bins"]) == (0, 513)


def test_a_spectrum_of_nan_has_no_peak():
    np.full(4096, np.nan, np.float32).tofile("in.f32")
    _, report = signal("spectrum", "in.f32")
    assert (report["peak_hz"], report["peak_db"]) == (None, None)
    assert "NaN" in report["warnings"][0]


def table(*arguments):
    lockstep(*arguments, "-o", "out.csv")
    return np.genfromtxt("out.csv", delimiter=",", names=True)


def test_csv_gives_back_every_float():
    edges = [0, -0.0, 1, 10, 1e9, 1e-4, 1e-5, 0.1, 999999999, np.inf, -np.inf, 1e-45, 3.4028235e38]
    floats = np.append(stored("u4", 20_000).view("f4"), np.float32(edges))
    floats.tofile("in.f32")
    found = table("convert", "in.f32")["value"].astype(np.float32)
    np.testing.assert_array_equal(found, floats)
    lines = Path("out.csv").read_text().split()[-len(edges) :]
    assert lines == [f"{edge:.9g}" for edge in np.float32(edges).tolist()]


@pytest.mark.parametrize("threads", [1, 3])
def test_a_long_csv_keeps_its_order_and_its_digits(threads):
    numbers = stored("<i2", 150_001)
    numbers.tofile("in.s16")
    lockstep("convert", "in.s16", "--scale", 0.25, "--threads", threads, "-o", "out.csv")
    assert Path("out.csv").read_text().split()[1:] == [f"{x / 4:.9g}" for x in numbers.tolist()]


def test_csv_layouts():
    capture()
    options = ("in.cu8", "--size", 15, "--rate", "3k", "--center", "1.42G")
    axis = 1.42e9 + np.fft.fftfreq(15, 1 / 3e3)
    found = table("convert", "in.cu8")
    assert_same_bits(np.complex64(found["i"] + 1j * found["q"]), signal("convert", "in.cu8")[0])
    found, expected = table("fft", *options).reshape(-1, 15), signal("fft", *options)[0]
    np.testing.assert_array_equal(np.complex64(found["real"] + 1j * found["imag"]), expected)
    np.testing.assert_array_equal(found["frequency_hz"][-1], axis)
    np.testing.assert_array_equal(found["frame"][:, 3], np.arange(len(expected)))
    expected, report = signal("spectrum", *options, "--rows", 3)
    found = table("spectrum", *options, "--rows", 3).reshape(3, 15)
    assert_same_bits(np.float32(found["power"]), expected)
    np.testing.assert_allclose(found["power_db"], 10 * np.log10(expected), atol=1e-4)
    np.testing.assert_array_equal(found["frequency_hz"][2], np.sort(axis))
    np.testing.assert_allclose(
        found["time_s"][:, 0], np.arange(3) * report["frames"] // 3 * 8 / 3e3
    )
    found = table("spectrum", "in.cu8", "--format", "u8")
    np.testing.assert_array_equal(found["frequency"], np.fft.rfftfreq(1024))


@pytest.mark.parametrize("command", ["convert", "fft"])
def test_raw_and_standard_output(command):
    capture()
    expected, _ = signal(command, "in.cu8")
    lockstep(command, "in.cu8", "-o", "out.cf32")
    assert Path("out.cf32").read_bytes() == expected.tobytes()
    result = lockstep(command, "in.cu8", "-o", "-", binary=True)
    assert_same_bits(np.load(io.BytesIO(result.stdout)), expected)


def test_pictures():
    capture()
    pictures = []
    for rows in ((), ("--rows", 8)):
        lockstep("spectrum", "in.cu8", "-o", "out.png", "--rate", "1M", *rows)
        pictures.append(Image.open("out.png").convert("RGB"))
    plot, waterfall = (len(picture.getcolors(1 << 24)) for picture in pictures)
    assert waterfall > plot > 1


@pytest.mark.parametrize("command", ["convert", "fft", "spectrum"])
def test_every_device_passes_the_check(command):
    capture()
    for device in available_devices():
        _, report = signal(command, "in.cu8", "--check", "--device", device)
        assert (report["device"], report["check"]["passed"]) == (device, True)


@pytest.mark.parametrize("command", ["convert", "fft", "spectrum"])
def test_the_check_finds_a_fault(command):
    capture()
    status = 0 if command == "fft" else 3  # one bit is within a transform's tolerance
    _, report = signal(command, "in.cu8", "--check", program="tests/lockstep_faulty", status=status)
    assert (report["check"]["passed"], report["check"]["identical"]) == (status == 0, False)


@pytest.mark.skipif(not os.environ.get("LOCKSTEP_TEST_DATA"), reason="it needs the captures")
def test_real_captures():
    folder = DATA / "signals"
    _, report = signal("spectrum", folder / "g001_868.3M_250k.cu8")
    assert report["peak_offset_hz"] == pytest.approx(-60_302.7, abs=0.05)
    assert report["peak_db"] == pytest.approx(-33.378, abs=0.0005)
    for name, options, dtype, pick in [
        ("esaver.complex16s", "", "i1", None),
        ("sample_meerkat.dada", "--format s8 --skip 4096 --channels 2 --channel 1", "i1", 4097),
        ("sigmf_logo.sigmf-data", "--channel 1 --rate 1", "<i2", 1),
    ]:
        numbers = np.fromfile(folder / name, dtype)
        x = values(numbers[pick::2]) if pick else values(numbers, iq=True)
        found, _ = signal("spectrum", folder / name, *options.split())
        assert_close(found, periodograms(x).mean(0))
