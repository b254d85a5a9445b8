"""Raw files and their names, npy and WAV, from files and from pipes."""

import itertools
from pathlib import Path

import numpy as np
import pytest
import scipy.io.wavfile
from recordings import assert_close, refusal, signal, stored, values
from support import run


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("g001_433.92M_250k.cu8", ("cu8", 250e3, 433.92e6)),
        ("cap-1.42GHz-2.048Msps.CS16", ("cs16", 2.048e6, 1.42e9)),
        ("gqrx_20190630_203446_98901000_1800000_fc.raw", ("cf32", 1.8e6, 98.901e6)),
        ("40m_band_x5k_1e3k_8kb_2024.cfile", ("cf32", None, 0)),
        ("433.92M_2.4M.complex16s", ("cs8", None, 0)),
        ("HackRF-20250411_183354-433_92MHz-2_5MSps-2MHz.complex16s", ("cs8", 2.5e6, 433.92e6)),
        ("fs2.5Msps_433,92M.cu8", ("cu8", None, 0)),
        ("a.complex16u", ("cu8", None, 0)),
        ("a.complex32s", ("cs16", None, 0)),
        ("a.complex32u", ("cu16", None, 0)),
        ("a.complex", ("cf32", None, 0)),
        ("a_100M_48k.s16", ("s16", 48e3, 0)),
    ],
)
def test_names(name, expected):
    Path("900M_1k").mkdir()
    Path("900M_1k", name).write_bytes(bytes(64))
    _, report = signal("convert", f"900M_1k/{name}")
    assert (report["format"], report["rate_hz"], report["center_hz"]) == expected
    assert bool(report["warnings"]) == ("2.4M" in name)


@pytest.mark.parametrize(
    "name", ["a.bin", "a.raw", "a.iq", "a.cu8.bak", "a.sigmf-data", "cu8", "-"]
)
def test_an_unknown_format_is_asked_for(name):
    Path(name).write_bytes(bytes(64))
    assert "name it with --format" in refusal(name, status=2, input=bytes(64))


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize("skip", [3, 5_000_001])
def test_skip_channels_and_a_partial_sample(piped, skip):
    numbers = stored(">i2", (1001, 3, 2))
    Path("in.dat").write_bytes(bytes(skip) + numbers.tobytes() + b"12345")
    options = ("--format", "cs16be", "--skip", skip, "--channels", 3, "--channel", 2)
    found, report = signal("convert", "in.dat", *options, piped=piped)
    assert_close(found, values(numbers[:, 2], iq=True))
    assert "only 5 of its 12 bytes" in report["warnings"][0]


def test_standard_input_may_be_a_file_that_has_been_begun():
    numbers = stored("i1", 100)
    numbers.tofile("in.dat")
    with Path("in.dat").open("rb", buffering=0) as file:
        file.read(7)
        assert_close(signal("convert", "-", "--format", "s8", stdin=file)[0], values(numbers[7:]))


@pytest.mark.parametrize("dtype", ["u1", "i1", ">u2", "<i2", "<u4", ">i4", ">f4", "<f8"])
def test_npy_types(dtype):
    numbers = stored(dtype, 999)
    np.save("in.npy", numbers)
    assert_close(signal("convert", "in.npy")[0], values(numbers))


@pytest.mark.parametrize("dtype", ["<c8", ">c16"])
@pytest.mark.parametrize("piped", [False, True])
def test_npy_channels_in_every_layout(dtype, piped):
    x = stored("f8", (5001, 6)).view(complex).astype(dtype)
    for array in (x, x.T, x.T.copy(), np.asfortranarray(x)):
        np.save("in.npy", array)
        assert_close(signal("convert", "in.npy", "--channel", 1, piped=piped)[0], x[:, 1])
    assert "has 3 channels" in refusal("in.npy", status=2)


def test_bad_npy():
    for array, message in [
        (np.arange(9), "npy type '<i8'"),
        (np.zeros((2, 3, 4)), "not (2, 3, 4)"),
        (np.zeros(0), "not (0,)"),
        (np.float32(1), "not ()"),
    ]:
        np.save("in.npy", array)
        assert message in refusal("in.npy")
    np.save("in.npy", np.zeros((2, 9999), "i2"))
    assert "side by side" in refusal("in.npy", "--iq", status=2)
    assert "header of its own" in refusal("in.npy", "--skip", 4, status=2)
    Path("in.npy").write_bytes(Path("in.npy").read_bytes()[:-1])
    assert "in.npy: the file is cut short" in refusal("in.npy", "--channel", 1)
    assert "cut short" in refusal("-", "--channel", 1, input=Path("in.npy").read_bytes())


@pytest.mark.parametrize("piped", [False, True])
@pytest.mark.parametrize(
    ("dtype", "name"), [("u1", "u8"), ("i2", "s16"), ("i4", "s32"), ("f4", "f32"), ("f8", "f64")]
)
def test_wav(dtype, name, piped):
    numbers = stored(dtype, (1001, 2))
    scipy.io.wavfile.write("in.wav", 96_000, numbers)
    with Path("in.wav").open("ab") as file:
        file.write(b"note\4\0\0\0text")
    found, report = signal("convert", "in.wav", "--iq", piped=piped)
    assert_close(found, values(numbers, iq=True))
    assert (report["format"], report["rate_hz"], report["warnings"]) == ("c" + name, 96_000, [])
    assert_close(signal("convert", "in.wav", "--channel", 1, piped=piped)[0], values(numbers[:, 1]))


@pytest.mark.parametrize("form", ["-f wav", "-f wav -rf64 always", "-f w64"])
def test_24_bits_in_each_container(form):
    numbers = stored("<i4", (600_004, 2)) & ~0xFF  # more than one chunk
    numbers.tofile("in.raw")
    encode = f"ffmpeg -v error -f s32le -ar 48000 -ac 2 -i in.raw -c:a pcm_s24le {form}"
    run(*encode.split(), "in.wav")
    Path("streamed.wav").write_bytes(run(*encode.split(), "-", binary=True))  # of unknown length
    for name in ("in.wav",) if "w64" in form else ("in.wav", "streamed.wav"):
        for piped in (False, True):
            found, _ = signal("convert", name, "--iq", piped=piped)
            np.testing.assert_array_equal(found, values(numbers, iq=True))


def test_big_endian_wav():
    numbers = stored(">i4", 333) & ~0xFF
    data = numbers.astype(">i4").view("u1").reshape(-1, 4)[:, :3].tobytes()
    header = bytes.fromhex("00000010 0001 0001 00001f40 00005dc0 0003 0018")
    size = len(data).to_bytes(4, "big")
    Path("in.wav").write_bytes(b"RIFX" + size + b"WAVEfmt " + header + b"data" + size + data)
    found, _ = signal("convert", "in.wav", "--scale", 1)
    np.testing.assert_array_equal(found, numbers >> 8)


def test_wav_that_needs_a_word():
    numbers = stored("i2", (1000, 2))
    name = "SDRSharp_20200101_120000Z_7100000Hz_IQ.wav"
    scipy.io.wavfile.write(name, 8000, numbers)
    assert "--channel, from 0 to 1, or take them as I and Q" in refusal(name, status=2)
    assert "no channel 2" in refusal(name, "--channel", 2, status=2)
    assert signal("convert", name, "--format", "cs16")[1]["center_hz"] == 7.1e6
    whole = Path(name).read_bytes()
    unfinished = whole[:40] + bytes(4) + whole[44:]
    stale = whole[:40] + (400).to_bytes(4, "little") + whole[44:444] + b"\x80" * 3600
    cases = [(whole[:-400], 900), (whole + bytes(2**21), 1000), (stale, 100), (unfinished, 1000)]
    for (damaged, count), piped in itertools.product(cases, (False, True)):
        Path("in.wav").write_bytes(damaged)
        found, report = signal("convert", "in.wav", "--iq", piped=piped)
        assert_close(found, values(numbers[:count], iq=True))
        if not piped or damaged is not unfinished:
            (warning,) = report["warnings"]
            assert "the header claims" in warning
    Path("1M_2M.wav").write_bytes(stale)
    assert len(signal("convert", "1M_2M.wav", "--iq")[1]["warnings"]) == 2
    for damaged, message in [
        (whole[:30], "in.wav: bad WAV"),
        (whole[44:], "no WAV or npy header"),
        (whole[:20] + b"\7" + whole[21:], "U-Law"),
    ]:
        Path("in.wav").write_bytes(damaged)
        assert message in refusal("in.wav")
    scipy.io.wavfile.write("in.wav", 8000, numbers[:, 0])
    assert "--iq takes channels in pairs" in refusal("in.wav", "--iq", status=2)


@pytest.mark.parametrize("name", ["in.cu8.gz", "in.sigmf.xz", "in.ZIP", "in.flac"])
def test_coded_files_are_not_taken_for_samples(name):
    Path(name).write_bytes(bytes(64))
    assert "pipe" in refusal(name, "--format", "cu8")
