"""`lk.sobel` and `lk.SobelPlan`: outputs, layouts, batches and mistakes."""

import pickle

import lockstep as lk
import numpy as np
import oracles
import pytest
from support import assert_same_bits, noise

IMAGE = noise((23, 40), 1)
DX, DY, MAGNITUDE = (each.astype(np.int16) for each in oracles.sobel(IMAGE))
MASK = (MAGNITUDE > 300) * np.uint8(255)
DEVICES = ["cpu", *(each.name for each in lk.devices() if each.available and "opencl" in each.name)]


def test_results_come_in_the_order_asked_for():
    assert_same_bits(lk.sobel(IMAGE), MAGNITUDE)
    assert_same_bits(lk.sobel(IMAGE, threshold=300), MASK)
    for output, threshold, expected in (
        (("dy",), None, [DY]),
        (["dy", "magnitude", "dx"], None, [DY, MAGNITUDE, DX]),
        (("magnitude", "dx"), 300.9, [MASK, DX]),
        (("mask", "magnitude"), np.float32(300), [MASK, MAGNITUDE]),
    ):
        found = lk.sobel(IMAGE, output=output, threshold=threshold, check=True)
        assert isinstance(found, tuple)
        for ours, right in zip(found, expected, strict=True):
            assert_same_bits(ours, right)


def test_a_threshold_of_zero_counts():
    assert_same_bits(lk.sobel(IMAGE, threshold=0), (MAGNITUDE > 0) * np.uint8(255))


def test_each_framework_gets_its_own_kind(framework):
    batch = noise((2, 3, 9, 14, 3), 2)
    given = framework.put(batch)
    found = lk.sobel(given, output=("angle", "dx"), size=7, check=True)
    for ours, right in zip(found, lk.sobel(batch, output=("angle", "dx"), size=7), strict=True):
        assert type(ours) is type(given)
        assert_same_bits(framework.get(ours), right)
    planes = framework.permute(given, (1, 0, 4, 2, 3))
    assert_same_bits(
        framework.get(lk.sobel(planes, channel_axis=-3)), lk.sobel(batch).swapaxes(0, 1)
    )


def test_out_may_have_any_strides(framework):
    if not framework.mutable:
        pytest.skip("its arrays cannot be written")
    batch = framework.put(np.stack([IMAGE] * 2))
    dy = framework.put(np.zeros((2, 23, 40), np.int16))
    dx = framework.permute(framework.put(np.zeros((40, 23, 2), np.int16)), (2, 1, 0))
    found = lk.sobel(batch, output=("dy", "dx"), out=(dy, dx))
    assert found[0] is dy
    assert found[1] is dx
    assert_same_bits(framework.get(dx), np.stack([DX] * 2))
    assert_same_bits(framework.get(dy), np.stack([DY] * 2))


@pytest.mark.parametrize("device", DEVICES)
def test_any_view_of_a_batch_equals_its_frames(device):
    block = noise((3, 4, 10, 21, 4), 3)
    grey = block[..., 0].copy()
    for view in (
        grey,
        grey[:, 1:3, ::-1],
        grey[::-1, ::2, :, ::-2],
        grey.transpose(1, 0, 3, 2),
        np.broadcast_to(grey[0, 0, 0], (2, 5, 7, 21)),
        block,
        block[:, ::-1, :, :, 2::-1],
    ):
        frames = [[lk.sobel(one.copy(), device="reference") for one in row] for row in view]
        assert_same_bits(lk.sobel(view, device=device), np.array(frames))


def test_colour_is_grey_first():
    rgb = noise((20, 30, 3), 4)
    grey = (rgb.astype(np.int64) @ [19595, 38470, 7471] + 32768 >> 16).astype(np.uint8)
    assert_same_bits(lk.sobel(rgb), lk.sobel(grey))


def test_an_empty_batch_and_nan():
    assert lk.sobel(np.zeros((0, 8, 9), np.uint8), border="valid").shape == (0, 6, 7)
    image = np.zeros((7, 7), np.float32)
    image[3, 3] = np.nan
    assert np.isnan(lk.sobel(image, check=True)).sum() == 8


def test_a_plan_takes_batches_and_colour_and_can_be_pickled():
    plan = pickle.loads(pickle.dumps(lk.SobelPlan(IMAGE, output=("dy", "dx"), device="cpu")))
    assert_same_bits(plan(IMAGE, check=True)[0], DY)
    assert_same_bits(plan(np.stack([np.dstack([IMAGE] * 3)] * 2))[1], np.stack([DX] * 2))
    assert_same_bits(lk.sobel(IMAGE, **plan.options)[1], DX)
    assert (plan.options["size"], plan.options["border"], plan.device) == (3, "mirror", "cpu")
    with pytest.raises(ValueError, match=r"must hold \(23, 40\)"):
        plan(IMAGE[1:])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"output": "edges"}, "output takes magnitude"),
        ({"output": ()}, "output takes"),
        ({"output": ("dx", "dx")}, "different ones"),
        ({"output": "mask"}, "needs a threshold"),
        ({"output": "dx", "threshold": 1}, "applies to the magnitude"),
        ({"threshold": "high"}, "threshold takes a number"),
        ({"threshold": -1}, "not negative"),
        ({"size": 4}, "3, 5 or 7"),
        ({"border": "wrap"}, "border takes"),
        ({"out": MASK.copy()}, "out must be int16, not uint8"),
        ({"output": ("dx", "dy"), "out": DX.copy()}, "each of the 2 outputs"),
        ({"output": ("dx", "dy"), "out": (DX.copy(),) * 2}, "another out"),
    ],
)
def test_mistakes_are_named(options, words):
    with pytest.raises(ValueError, match=words):
        lk.sobel(IMAGE, **options)


@pytest.mark.parametrize("dtype", ["float64", "complex64"])
def test_other_types_are_refused(dtype):
    with pytest.raises(ValueError, match=f"uint8, uint16 or float32, not {dtype}"):
        lk.sobel(IMAGE.astype(dtype))
