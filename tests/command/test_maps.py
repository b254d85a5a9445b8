"""Semi-global matching's options, the mask and the confidence, as the command passes them on."""

import numpy as np
import pytest
from PIL import Image
from support import assert_same_bits, lockstep, parse_json, save, stereo

PAIR = ("left.png", "right.png")
METHODS = ("sad", "sgm")


def test_each_option_of_sgm_is_used_and_reported():
    usual, report = stereo(*PAIR, "--method", "sgm")
    assert (report["options"]["method"], report["options"]["median"]) == ("sgm", True)
    assert not {"window", "prefilter", "texture"} & set(report["options"])
    for name, value in ("paths", 8), ("p1", 1), ("p2", 200), ("median", False):
        found, report = stereo(*PAIR, "--method", "sgm", f"--{name}", value or "off")
        assert report["options"][name] == value
        assert not np.array_equal(found, usual, equal_nan=True)


@pytest.mark.parametrize("method", METHODS)
def test_a_mask_of_any_type(pair, method):
    kept = np.ones(pair[0].shape, bool)
    kept[30:50, 100:140] = False
    options = (*PAIR, "--method", method, "--fill", "--mask")
    wanted, report = stereo(*options, save("mask.npy", kept), "--check")
    np.testing.assert_array_equal(np.isfinite(wanted), kept)
    assert report["mask"] == "mask.npy"
    dark_blue = (kept[..., None] * [0, 0, 1]).astype(np.uint8)
    for mask in kept, kept.astype(np.uint16) * 256, dark_blue:
        Image.fromarray(mask).save("mask.png")
        assert_same_bits(stereo(*options, "mask.png")[0], wanted)
    assert_same_bits(stereo(*options, save("mask.npy", np.where(kept, 0.25, np.nan)))[0], wanted)


def test_a_mask_of_another_size():
    mask = save("mask.npy", np.ones((96, 159), bool))
    result = lockstep("stereo", *PAIR, "-o", "d.npy", "--mask", mask, status=1)
    assert "left.png is 160x96 but mask.npy is 159x96" in result.stderr


@pytest.mark.parametrize("method", METHODS)
def test_the_confidence_as_values_and_as_greys(method):
    disparity, report = stereo(*PAIR, "--method", method, "--confidence", "c.npy", "--check")
    assert (report["confidence"], report["check"]["identical"]) == ("c.npy", True)
    confidence = np.load("c.npy")
    assert (confidence.dtype, confidence.shape) == (np.float32, disparity.shape)
    assert not confidence[np.isnan(disparity)].any()
    assert 0 < np.median(confidence) <= confidence.max() <= 1
    stereo(*PAIR, "--method", method, "--confidence", "c.png")
    with Image.open("c.png") as image:
        assert image.mode == "L"
        np.testing.assert_allclose(np.asarray(image), 255 * confidence, atol=0.501)


def test_check_compares_the_confidence():
    arguments = ("stereo", *PAIR, "-o", "d.npy", "--confidence", "c.npy", "--check", "--json")
    result = lockstep(*arguments, program="tests/lockstep_faulty", status=3)
    assert "first in the confidence of left.png at x 40, y 7" in result.stderr
    check = parse_json(result.stdout)["check"]
    assert (check["differences"], check["first"]["output"]) == (2, "confidence")
