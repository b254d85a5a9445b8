"""Semi-global matching, masks and confidence, against the NumPy oracle."""

import pickle

import lockstep as lk
import numpy as np
import oracles
import pytest
from numpy.testing import assert_array_equal
from support import assert_same_bits, available_devices, make_pair, noise

SGM = {"method": "sgm", "disparities": 16}
LEFT, RIGHT = (
    (0.8 * image + 0.2 * noise(image.shape, seed)).astype(np.uint8)
    for seed, image in enumerate(make_pair(45, 83)[:2])
)
MASK = noise(LEFT.shape, 2) > 10
MASK[20:30, 10:40] = False


def assert_as_the_oracle(left, right, mask=None, **options):
    plan = lk.StereoPlan(left, mask=mask, confidence=True, **options)
    found = plan(left, right)
    for ours, exact in zip(found, oracles.stereo(left, right, plan.options, mask), strict=True):
        assert_array_equal(ours, exact, strict=True)
    return found


@pytest.mark.parametrize("device", available_devices())
@pytest.mark.parametrize("options", [{}, {"paths": 8, "mask": MASK, "fill": True}])
def test_every_device_gives_the_oracles_values(device, options):
    disparity, confidence = assert_as_the_oracle(LEFT, RIGHT, **SGM, **options, device=device)
    assert 0.7 < np.isfinite(disparity).mean() < 1
    assert len(np.unique(confidence)) > 50


@pytest.mark.parametrize("device", ["reference", "cpu"])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize(
    "options",
    [
        {"method": "sgm", "raw": True, "min_disparity": -7},
        {"method": "sgm", "p1": 40, "p2": 41, "median": False, "uniqueness": 30, "fill": True},
        {"method": "sgm", "paths": 8, "p1": 1, "p2": 200, "speckle": 5, "mask": MASK},
        {"method": "sad", "window": 3, "median": True, "fill": True, "mask": MASK},
    ],
)
def test_options_and_depths(device, dtype, options):
    left, right = (np.iinfo(dtype).max // 255 * image.astype(dtype) for image in (LEFT, RIGHT))
    assert_as_the_oracle(left, right, disparities=21, device=device, **options)


@pytest.mark.parametrize(("shape", "count"), [((1, 1), 1), ((1, 9), 2), ((7, 1), 3), ((140, 5), 9)])
def test_awkward_sizes(shape, count):
    options = {"method": "sgm", "paths": 8, "raw": True, "subpixel": True, "median": True}
    assert_as_the_oracle(*noise((2, *shape), 3), disparities=count, min_disparity=-1, **options)


def test_a_mask_of_any_kind_and_strides(framework):
    expected = lk.stereo(LEFT, RIGHT, mask=MASK, confidence=True, **SGM)
    assert np.isnan(expected[0][~MASK]).all()
    pair = framework.put(LEFT), framework.put(RIGHT)
    transposed = framework.permute(framework.put(MASK.T.copy()), (1, 0))
    for mask in (framework.put(MASK), framework.put(MASK * np.uint8(128)), transposed):
        found = lk.stereo(*pair, mask=mask, confidence=True, check=True, **SGM)
        for ours, right in zip(found, expected, strict=True):
            assert type(ours) is type(pair[0])
            assert_same_bits(framework.get(ours), right)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_batch_takes_one_mask_or_one_for_each_frame(threads):
    lefts, rights = (
        np.array(
            [[np.dstack([np.roll(image, 3 * i + j, 0)] * 3) for j in range(3)] for i in (0, 1)]
        )
        for image in (LEFT, RIGHT)
    )
    masks = noise((2, 3, *MASK.shape), 4) > 20
    for mask in (MASK, masks):
        found = lk.stereo(lefts, rights, mask=mask, confidence=True, threads=threads, **SGM)
        for at in np.ndindex(2, 3):
            own = np.broadcast_to(mask, masks.shape)[at]
            alone = lk.stereo(lefts[at], rights[at], mask=own, confidence=True, **SGM)
            assert_same_bits(np.stack(found)[:, *at], np.stack(alone))


def test_out_takes_both_results():
    out = (np.empty(LEFT.shape, np.float32), np.empty(LEFT.shape, np.float32, order="F"))
    found = lk.stereo(LEFT, RIGHT, mask=MASK, confidence=True, out=out, **SGM)
    assert list(map(id, found)) == list(map(id, out))
    assert_same_bits(out[0], lk.stereo(LEFT, RIGHT, mask=MASK, confidence=False, **SGM))
    assert_array_equal(out[1], lk.stereo(LEFT, RIGHT, mask=MASK, confidence=True, **SGM)[1])
    for wrong, words in ((out[0], "a tuple with an array for each"), ((out[0],) * 2, "overlaps")):
        with pytest.raises(ValueError, match=words):
            lk.stereo(LEFT, RIGHT, confidence=True, out=wrong, **SGM)


def test_a_plan_keeps_its_mask_and_a_call_may_bring_another():
    plan = pickle.loads(pickle.dumps(lk.StereoPlan(LEFT, mask=MASK, **SGM)))
    assert_same_bits(plan(LEFT, RIGHT), lk.stereo(LEFT, RIGHT, mask=MASK, **plan.options))
    everything = np.ones_like(MASK)
    assert_same_bits(plan(LEFT, RIGHT, mask=everything, check=True), lk.stereo(LEFT, RIGHT, **SGM))
    with pytest.raises(ValueError, match="only a plan that was made with a mask"):
        lk.StereoPlan(LEFT, **SGM)(LEFT, RIGHT, mask=MASK)


@pytest.mark.parametrize(
    ("mask", "words"),
    [
        (MASK.astype(np.uint16), "mask must be bool or uint8, not uint16"),
        (MASK[1:], r"mask holds images of shape \(44, 83\), but must hold \(45, 83\)"),
        (np.stack([MASK] * 2), r"mask holds images of shape \(2, 45, 83\)"),
        (MASK[0], "an image has rows and columns"),
        ("mask.png", "mask must be an array"),
    ],
)
def test_bad_masks(mask, words):
    with pytest.raises(ValueError, match=words):
        lk.stereo(LEFT, RIGHT, mask=mask, **SGM)
