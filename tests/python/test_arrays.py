"""Every kind and layout of array gives what its dense NumPy copy does."""

import ctypes
import sys
import types

import lockstep as lk
import numpy as np
import pytest
from producers import Exchanged, Exported, Legacy
from support import assert_same_bits, noise

# Nothing is dropped or clipped, so that every pixel of the input shows in the result.
EXACT = {"raw": True, "subpixel": True, "window": 3, "disparities": 8}


def expected_for(left, right):
    """For grey images, one at a time."""
    if left.ndim > 2:
        return np.array([expected_for(*each) for each in zip(left, right, strict=True)])
    return lk.stereo(left.copy(), right.copy(), device="reference", **EXACT)


def grey(colour):
    weighed = colour[..., :3].astype(np.int64) @ [19595, 38470, 7471]
    return ((weighed + 32768) >> 16).astype(colour.dtype)


def images(shape, dtype=np.uint8):
    return noise(shape, 1, dtype), noise(shape, 2, dtype)


def test_the_result_is_of_the_inputs_kind_and_device(framework):
    host = images((20, 33))
    left, right = map(framework.put, host)
    result = lk.stereo(left, right, check=True, **EXACT)
    assert type(result) is type(left)
    assert result.__dlpack_device__() == left.__dlpack_device__()
    assert_same_bits(framework.get(result), expected_for(*host))


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize(
    "key",
    [
        np.s_[3:-2, 5:-1],
        np.s_[::2, ::3],
        np.s_[::-1, :],
        np.s_[:, ::-1],
        np.s_[::-2, ::-2],
        np.s_[4:5, ::2],
        np.s_[::2, 4:5],
    ],
    ids=str,
)
def test_slices(framework, key, dtype):
    if not framework.reverses and any((each.step or 1) < 0 for each in key):
        pytest.skip("it has no negative steps")
    host = images((41, 70), dtype)
    result = lk.stereo(*(framework.put(each)[key] for each in host), **EXACT)
    assert_same_bits(framework.get(result), expected_for(*(each[key] for each in host)))


@pytest.mark.parametrize("axes", [(0, 1, 2, 3), (1, 0, 2, 3), (0, 1, 3, 2), (3, 2, 1, 0)])
def test_batches_in_any_order(framework, axes):
    host = images((5, 6, 7, 9))
    left = framework.permute(framework.put(host[0]), axes)
    right = framework.put(np.ascontiguousarray(host[1].transpose(axes)))
    expected = expected_for(*(each.transpose(axes) for each in host))
    assert_same_bits(framework.get(lk.stereo(left, right, **EXACT)), expected)


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("shape", [(20, 33, 3), (20, 33, 4), (3, 20, 33, 3), (2, 1, 20, 33, 4)])
def test_colour(framework, shape, dtype):
    host = images(shape, dtype)
    expected = expected_for(*map(grey, host))
    assert_same_bits(framework.get(lk.stereo(*map(framework.put, host), **EXACT)), expected)
    planar = [framework.put(np.moveaxis(each, -1, -3).copy()) for each in host]
    assert_same_bits(framework.get(lk.stereo(*planar, channel_axis=-3, **EXACT)), expected)


def test_what_the_last_axis_means():
    host = images((6, 9, 1))
    assert_same_bits(lk.stereo(*host, **EXACT), expected_for(*(each[..., 0] for each in host)))
    for width, options in ((5, {}), (3, {"channel_axis": None}), (2, {"channel_axis": None})):
        host = images((6, 9, width))
        assert_same_bits(lk.stereo(*host, **options, **EXACT), expected_for(*host))
    host = images((9, 3))
    assert_same_bits(lk.stereo(*host, **EXACT), expected_for(*host))


@pytest.mark.parametrize("small", [(), (1, 1, 3), (12, 1, 1), (1, 17, 1), (12, 17, 1), (12, 1, 3)])
def test_broadcast_inputs(framework, small):
    shape, values = (12, 17, 3), np.asarray(noise(small, 3))
    left = framework.xp.broadcast_to(framework.put(values), shape)
    right = noise(shape[:2], 4)
    result = lk.stereo(left, framework.put(right), **EXACT)
    expected = expected_for(grey(np.broadcast_to(values, shape)), right)
    assert_same_bits(framework.get(result), expected)


@pytest.mark.parametrize("threads", [1, 3, 16])
def test_a_batch_shared_among_threads(threads):
    left, right = noise((50, 9, 14, 3), 1), np.asfortranarray(noise((50, 9, 14), 2))
    out = np.zeros((14, 9, 50), np.float32).T
    lk.stereo(left, right, out=out, threads=threads, device="cpu", **EXACT)
    assert_same_bits(out, expected_for(grey(left), right))


def test_an_empty_batch(framework):
    left = framework.put(np.zeros((2, 0, 10, 12), np.uint8))
    assert tuple(lk.stereo(left, left).shape) == (2, 0, 10, 12)


@pytest.mark.parametrize("key", [np.s_[:2, :20, :33], np.s_[::2, 1::2, 1::2]], ids=str)
@pytest.mark.parametrize("axes", [(0, 1, 2), (0, 2, 1), (2, 1, 0)])
def test_out_is_filled_and_nothing_else(framework, key, axes):
    if not framework.mutable:
        pytest.skip("its arrays are immutable")
    host = images((2, 20, 33))
    expected = np.full((4, 40, 66), -7, np.float32)
    canvas = framework.permute(framework.put(expected.transpose(axes).copy()), axes)
    out = canvas[key]
    assert lk.stereo(*map(framework.put, host), out=out, **EXACT) is out
    expected[key] = expected_for(*host)
    assert_same_bits(framework.get(canvas), expected)


def test_an_immutable_array_is_refused_as_out(framework):
    if framework.mutable:
        pytest.skip("its arrays are mutable")
    out = framework.put(np.zeros((20, 33), np.float32))
    with pytest.raises(ValueError, match="out is read-only"):
        lk.stereo(*map(framework.put, images((20, 33))), out=out)


def misaligned(array):
    data = b"x" + array.tobytes()
    return np.frombuffer(data, array.dtype, offset=1).reshape(array.shape)


def read_only(array):
    array = array.copy()
    array.flags.writeable = False
    return array


def field(array):
    records = np.zeros(array.shape, [("flag", np.uint8), ("level", array.dtype)])
    records["level"] = array
    return records["level"]


@pytest.mark.parametrize(
    "disguise",
    [
        np.asfortranarray,
        read_only,
        misaligned,
        field,
        memoryview,
        np.ctypeslib.as_ctypes,
        lambda array: array.astype(">u2"),
        lambda array: array.view(np.recarray),
        Exported,
        lambda array: Exported(read_only(array)),
        Legacy,
        lambda array: Exchanged(array.T.copy().T),
    ],
)
def test_other_host_arrays_give_numpy(disguise):
    left, right = images((20, 33), np.uint16)
    for pair in ((disguise(left), right), (left, disguise(right))):
        result = lk.stereo(*pair, check=True, **EXACT)
        assert type(result) is np.ndarray
        assert_same_bits(result, expected_for(left, right))


@pytest.mark.parametrize("disguise", [memoryview, Exported, Exchanged])
def test_out_through_each_protocol(disguise):
    host, out = images((20, 33)), np.zeros((20, 33), np.float32)
    lk.stereo(*host, out=disguise(out), **EXACT)
    assert_same_bits(out, expected_for(*host))


@pytest.mark.parametrize("disguise", [np.asarray, Exported, Legacy, Exchanged])
def test_arrays_are_let_go(disguise):
    image, wrong = noise((9, 9), 1), noise((9, 8), 1)
    given = disguise(image), disguise(wrong)
    before = [sys.getrefcount(each) for each in (image, wrong, *given)]
    assert sys.getrefcount(lk.stereo(given[0], given[0])) == sys.getrefcount(np.empty(1))
    with pytest.raises(ValueError, match="shape"):
        lk.stereo(*given)
    assert [sys.getrefcount(each) for each in (image, wrong, *given)] == before


IMAGE = np.zeros((10, 12), np.uint8)
RESULT = np.zeros((10, 12), np.float32)


@pytest.mark.parametrize(
    ("left", "right", "words"),
    [
        (None, IMAGE, "left must be an array with a buffer or DLPack, not NoneType$"),
        (IMAGE, [[1, 2]], r"right must be an array .* not list; try numpy.asarray\(\)"),
        (b"bytes", IMAGE, r"left has shape \(5,\), but an image has rows and columns"),
        (np.uint8(1), IMAGE, r"left has shape \(\)"),
        (IMAGE / 2, IMAGE, "left must be uint8 or uint16, not float64"),
        (IMAGE, IMAGE.astype(np.int16), "right must be uint8 or uint16, not int16"),
        (IMAGE > 0, IMAGE, "not bool"),
        (IMAGE * 1j, IMAGE, "not complex128"),
        (IMAGE.astype(np.complex64), IMAGE, "must be uint8 or uint16, not complex64"),
        (IMAGE.astype(object), IMAGE, "not of another type"),
        (IMAGE.astype("M8[s]"), IMAGE, "left cannot be shared"),
        (Exported(IMAGE.astype(np.int8)), IMAGE, "not int8"),
        ((ctypes.c_char * 3 * 3)(), IMAGE, "not of another type"),
        (RESULT, IMAGE, "left must be uint8 or uint16, not float32"),
        (IMAGE, IMAGE.astype(np.uint16), "right must be uint8, not uint16"),
        (IMAGE, IMAGE.T, r"right holds images of shape \(12, 10\), but must hold \(10, 12\)"),
        (IMAGE[None], IMAGE, r"shape \(10, 12\), but must hold \(1, 10, 12\)"),
        (IMAGE[:0], IMAGE[:0], "empty"),
        (np.dstack([IMAGE] * 2), IMAGE, "channels, on axis 2, must number 1, 3 or 4"),
        (IMAGE[(None,) * 31], IMAGE, "33 axes"),
        (*[np.broadcast_to(np.uint8(0), (1 << 16, 1 << 16))] * 2, "at most"),
        (Exchanged(IMAGE, device=(10, 0)), IMAGE, "neither host nor CUDA memory"),
        (IMAGE, Exchanged(IMAGE, device=(2, 1)), "right is on cuda:1, but left is on the host"),
        (Exchanged(IMAGE, major=2), IMAGE, "comes as DLPack 2"),
    ],
)
def test_bad_inputs(left, right, words):
    with pytest.raises(ValueError, match=words):
        lk.stereo(left, right)


@pytest.mark.parametrize(
    ("out", "words"),
    [
        (RESULT.astype(np.float64), "out must be float32, not float64"),
        (RESULT.T, r"shape \(12, 10\), but must hold \(10, 12\)"),
        (RESULT[None], "must hold"),
        (read_only(RESULT), "out is read-only"),
        (Exported(read_only(RESULT)), "out is read-only"),
        (Legacy(RESULT), "out is read-only"),
        (RESULT.astype(">f4"), "byte order"),
        (np.lib.stride_tricks.as_strided(RESULT, strides=(48, 0)), "share memory"),
        (np.lib.stride_tricks.as_strided(RESULT, strides=(4, 8)), "share memory"),
    ],
)
def test_bad_out(out, words):
    with pytest.raises(ValueError, match=words):
        lk.stereo(IMAGE, IMAGE, out=out)


def test_out_may_not_overlap_any_frame_of_an_input():
    memory = np.zeros((4, 10, 12), np.float32)
    frames = memory.view(np.uint8)[::-1, :, :12]
    with pytest.raises(ValueError, match="out overlaps the memory that right spans"):
        lk.stereo(frames.copy(), frames, out=memory)
    assert np.isnan(lk.stereo(frames[:2], frames[:2], out=memory[:2], texture=999)).all()


def test_a_framework_that_is_still_being_imported(monkeypatch):
    class Unseen(Exported):
        pass

    for name in ("torch", "cupy"):
        monkeypatch.setitem(sys.modules, name, types.ModuleType(name))
    assert lk.stereo(Unseen(IMAGE), IMAGE).shape == IMAGE.shape


def test_what_pytorch_would_refuse():
    torch = pytest.importorskip("torch", "2.11")  # older ones word it themselves
    image, weights = torch.tensor(IMAGE), torch.ones(IMAGE.shape, requires_grad=True)
    for out in (weights, torch.zeros(IMAGE.shape, dtype=torch.complex64).conj().imag):
        with pytest.raises(ValueError, match="plain tensor"):
            lk.stereo(image, image, out=out)
    for left in (image.to_sparse(), image.to("meta")):
        with pytest.raises(ValueError, match="left cannot be shared"):
            lk.stereo(left, image)
    with pytest.raises(MemoryError):
        lk.stereo(*[image.expand(2**45, 10, 12)] * 2)
    saved = torch.ones(IMAGE.shape)
    loss = (weights * saved).sum()
    lk.stereo(image, image, out=saved)
    with pytest.raises(RuntimeError, match="modified by an inplace operation"):
        loss.backward()
    with torch.inference_mode():
        assert lk.stereo(image, image, out=torch.ones(IMAGE.shape), raw=True).sum() == 0


@pytest.mark.filterwarnings("ignore")
def test_a_pytorch_trace_would_record_nothing():
    torch = pytest.importorskip("torch")
    if not hasattr(torch.jit, "trace"):
        pytest.skip("this PyTorch cannot trace")
    with pytest.raises(RuntimeError, match="cannot record"):
        torch.jit.trace(lambda left: lk.stereo(left, left), torch.tensor(IMAGE))
