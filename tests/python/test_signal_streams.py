"""The signal family's streams and plans."""

import multiprocessing
import pickle
from concurrent.futures import ThreadPoolExecutor

import lockstep as lk
import numpy as np
import pytest
from signals import GPUS, IQ, RAW, assert_close, spectrogram, welch
from support import assert_same_bits, noise


def cut(raw, seed, pieces=40):
    """Some chunks are empty, and some are a single element."""
    ends = np.random.default_rng(seed).integers(0, len(raw), pieces)
    return np.split(raw, np.sort([0, 1, 2, *ends]))


@pytest.mark.parametrize(
    "options",
    [
        {"format": "cu8", "size": 64},
        {"format": "s16be", "size": 97, "skip": 301, "channels": 3, "channel": 1},
        *({"format": "cu8", "size": 64, "device": gpu} for gpu in GPUS),
    ],
)
def test_chunks_give_the_bits_of_one_call(options):
    options = {"device": "cpu", **options}
    plain = {name: value for name, value in options.items() if name != "size"}
    for stream, whole in (
        (lk.ConvertStream(**plain), lk.convert(RAW, **plain)),
        (lk.FFTStream(**options), lk.fft(RAW, **options)),
    ):
        assert_same_bits(np.concatenate([stream.push(c.tobytes()) for c in cut(RAW, 1)]), whole)
        assert (stream.frames, stream.device) == (len(whole), options["device"])
    stream, pushed = lk.SpectrumStream(**options), 0
    for chunk in cut(RAW, 2):
        stream.push(chunk)
        pushed += len(chunk)
        if stream.frames:
            assert_same_bits(stream.spectrum(), lk.spectrum(RAW[:pushed], **options))
    assert stream.frames > 1


@pytest.mark.parametrize("options", [{}, {"rows": 7, "skip": 5}, {"max_hold": True, "overlap": 0}])
def test_a_long_stream_of_known_length(options):
    raw, options = noise(3_000_001, 3), {"format": "cu8", "device": "cpu", **options}
    stream = lk.SpectrumStream(total_bytes=len(raw), **options)
    for chunk in cut(raw, 4, pieces=3):
        stream.push(chunk)
    with pytest.raises(ValueError, match="goes past"):
        stream.push(b"!")
    assert_same_bits(stream.spectrum(), lk.spectrum(raw, threads=1, **options))


def test_rows_merge_without_a_length():
    stream = lk.SpectrumStream(size=64, rows=8)
    for chunk in cut(IQ, 5):
        stream.push(chunk)
    assert stream.row_starts.tolist() == [0, 16, 32, 48, 64, 80, 92]
    assert_close(stream.spectrum(), spectrogram(IQ, stream.row_starts, size=64))


def test_a_stream_gives_each_framework_its_own_kind(framework):
    stream, floats = lk.SpectrumStream(format="cu8", size=64), lk.ConvertStream(format="cu8")
    chunks = [framework.put(chunk) for chunk in cut(RAW, 6, pieces=2)]
    for chunk in chunks:
        stream.push(chunk)
    assert type(stream.spectrum()) is type(chunks[0])
    assert_close(framework.get(stream.spectrum()), welch(IQ, size=64)[1])
    assert_close(np.concatenate([framework.get(floats.push(chunk)) for chunk in chunks]), IQ)


def test_a_refused_chunk_changes_nothing():
    stream, out = lk.FFTStream(size=64, skip=16, device="cpu"), np.empty((2, 64), np.complex64)
    for given in (IQ[:99], IQ[99:200]):
        with pytest.raises(ValueError, match="out has shape"):
            stream.push(given, out=out[:0])
        with pytest.raises(ValueError, match=r"is bytes|first array was cf64"):
            stream.push(RAW)
        last = stream.push(given, out=out[: len(given) // 50])
    assert_same_bits(last, lk.fft(IQ[65:193], size=64, device="cpu"))


def test_no_spectrum_before_a_frame_and_no_hold_on_a_chunk():
    stream, chunk = lk.SpectrumStream(format="cu8"), bytearray(100)
    assert (stream.frames, stream.device, stream.row_starts.tolist()) == (0, None, [0])
    for _ in range(2):
        with pytest.raises(ValueError, match="no whole frame"):
            stream.spectrum()
        stream.push(memoryview(chunk))
        chunk += b"grown"
    with pytest.raises(ValueError, match="total_bytes takes"):
        lk.SpectrumStream(total_bytes=0)


def test_threads_share_functions_plans_and_streams():
    raw, options = noise(1 << 18, 7), {"format": "cu8", "overlap": 0, "device": "cpu"}
    plan, stream = lk.SpectrumPlan(raw, **options), lk.SpectrumStream(**options)

    def work(_):
        stream.push(raw)
        return lk.spectrum(raw, **options), plan(raw), stream.spectrum()

    with ThreadPoolExecutor(4) as pool:
        for by_function, by_plan, so_far in pool.map(work, range(12)):
            assert_same_bits(by_plan, by_function)
            assert_close(so_far, plan(raw))
    assert stream.frames == 12 * 128


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_has_plans_but_not_streams():
    plan, stream = lk.SpectrumPlan(IQ, device="cpu"), lk.SpectrumStream(device="cpu")
    stream.push(IQ)
    expected = plan(IQ)

    def work():
        assert_same_bits(plan(IQ), expected)
        with pytest.raises(RuntimeError, match="process that made it"):
            stream.push(IQ)

    child = multiprocessing.get_context("fork").Process(target=work, daemon=True)
    child.start()
    child.join(60)
    assert child.exitcode == 0


@pytest.mark.parametrize(
    ("kind", "function", "options"),
    [
        (lk.ConvertPlan, lk.convert, {"skip": 4, "offset": 0}),
        (lk.FFTPlan, lk.fft, {"size": 60, "window": "kaiser"}),
        (lk.SpectrumPlan, lk.spectrum, {"size": 64, "overlap": 0}),
    ],
)
def test_a_plan_takes_any_length_and_can_be_pickled(kind, function, options):
    plan = pickle.loads(pickle.dumps(kind(RAW[:10], format="cu8", device="cpu", **options)))
    for raw in (RAW[:500], noise(300_000, 8)):
        expected = function(raw, format="cu8", device="cpu", **options)
        assert_same_bits(plan(raw, check=True), expected)
        assert_same_bits(function(raw, device=plan.device, **plan.options), expected)


def test_a_plan_keeps_the_format_of_its_first_array():
    plan = pickle.loads(pickle.dumps(lk.SpectrumPlan(IQ, window="kaiser")))
    assert repr(plan) == "<SpectrumPlan for samples, window='kaiser', format='cf64'>"
    found = [plan.options[name] for name in ("format", "window", "overlap", "rows")]
    assert found == ["cf64", ("kaiser", 8.6), 0.5, None]
    assert_close(plan(IQ, check=True), welch(IQ, window=("kaiser", 8.6))[1])
    for other in (RAW, IQ.real, IQ.astype(np.complex64)):
        with pytest.raises(ValueError, match="first array was cf64"):
            plan(other)
