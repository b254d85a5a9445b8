"""Hints: given when a pair is swapped, unrectified or out of range, and only then."""

import re

import cv2
import numpy as np
import pytest
from support import FAR, NEAR, SCENES, lockstep, make_pair, noise, scene, stereo


def hints(left, right, *options):
    return {hint["kind"]: hint["text"] for hint in stereo(left, right, *options)[1]["hints"]}


def lowered(image, rows):
    return image[np.clip(np.arange(len(image)) - rows, 0, len(image) - 1)]


def advice(text):
    return re.findall(r"--[a-z-]+|(?<= )-?\d+", text[text.index("--") :])


@pytest.fixture(params=["generated", "16-bit", "large", *SCENES])
def good(request):
    """A rectified pair, and the number of disparities that it needs."""
    if request.param in SCENES:
        return *scene(request.param).grey(), scene(request.param).disparities
    left, right, _ = make_pair(240, 320)
    if request.param == "16-bit":  # and lit differently
        return left.astype(np.uint16) * 250, right.astype(np.uint16) * 90 + 20000, 16
    if request.param == "large":
        return *(cv2.resize(image, (1280, 960)) for image in (left, right)), 64
    return left, right, 16


def test_no_hint_for_a_good_pair(good):
    left, right, count = good
    assert hints(left, right, "--disparities", count) == {}
    assert hints(left, right, "--min-disparity", -40, "--disparities", count + 80) == {}


def test_swapped(good):
    left, right, count = good
    found = hints(right, left, "--disparities", count)
    assert list(found) == ["swapped"]
    assert hints(right, left, *advice(found["swapped"])) == {}


@pytest.mark.parametrize("rows", [2, -2, 3, -5, 11, -20, 20])
def test_unrectified(good, rows):
    left, right, count = good
    found = hints(left, lowered(right, rows), "--disparities", count)
    assert list(found) == ["unrectified"]
    amount, way = re.search(r"(\d+) rows (lower|higher)", found["unrectified"]).groups()
    assert int(amount) == pytest.approx(abs(rows), abs=1)
    assert way == ("lower" if rows > 0 else "higher")


def test_half_the_range(good):
    left, right, count = good
    found = hints(left, right, "--disparities", count // 2)
    assert list(found) == ["range_short"]
    assert hints(left, right, *advice(found["range_short"])) == {}


def test_a_range_that_is_far_too_short():
    left, right, _ = make_pair(240, 480)
    left, right = left[:, :-150], right[:, 150:]
    text = hints(left, right)["range_short"]
    assert f"matches lie from {150 + FAR} to" in text
    assert hints(left, right, *advice(text)) == {}


def test_the_advice_leaves_a_useless_start_behind():
    left, right, _ = make_pair(240, 320)
    text = hints(left, right, "--min-disparity", -32768)["range_short"]
    assert advice(text) == ["--min-disparity", "0", "--disparities", "16"]


def test_a_pair_beyond_diagnosis_gets_the_general_hint():
    left, right, _ = make_pair(240, 320)
    assert list(hints(left, lowered(right, 60))) == ["sparse"]


def test_a_mask_is_no_reason_for_a_hint_unless_it_does_nothing():
    left, right, _ = make_pair(240, 320)
    mask = np.zeros((240, 320, 4), np.uint8)
    mask[100:140, 100:200] = 255
    cv2.imwrite("mask.png", mask)
    assert hints(left, right, "--mask", "mask.png") == {}
    mask[..., :3] = 255
    cv2.imwrite("mask.png", mask)
    assert "transparency" in hints(left, right, "--mask", "mask.png")["mask"]


def test_the_summary_shows_depths_that_are_absurd_or_missing():
    rig = ("left.png", "right.png", "-o", "d.npy", "--depth", "z.png", "--focal", 100, "--raw")
    one = ("--disparities", 1, "--min-disparity")
    assert "point is at 4000 m" in lockstep("stereo", *rig, "--baseline", 160, *one, 4).stdout
    assert "no pixel has a depth" in lockstep("stereo", *rig, "--baseline", 1, *one, -4).stdout


def test_a_range_that_starts_too_high():
    left, right, _ = make_pair(240, 320)
    text = hints(left, right, "--min-disparity", 9, "--disparities", 16)["range_short"]
    assert f"matches lie from {FAR} to {NEAR}, but 9 to 24 was searched" in text
    assert hints(left, right, *advice(text)) == {}


def test_swapped_and_unrectified_at_once():
    left, right, _ = make_pair(240, 320)
    assert list(hints(right, lowered(left, 8))) == ["unrectified", "swapped"]


@pytest.mark.parametrize("shape", [(1, 1), (18, 400), (400, 18), (19, 19), (57, 60), (240, 320)])
def test_no_diagnosis_without_evidence(shape):
    a, b = noise((2, *shape), 8)
    flat, stripes = np.full(shape, 7, np.uint8), np.resize(a[0, :7], shape[::-1]).T
    smooth = cv2.blur(a, (9, 9)), cv2.blur(b, (9, 9))
    for left, right in [(a, b), (a, a), (flat, flat), (a, flat), smooth, (stripes, stripes)]:
        assert set(hints(left, right)) <= {"sparse"}


def test_a_hint_goes_to_standard_error_and_is_no_failure():
    result = lockstep("stereo", "right.png", "left.png", "-o", "out.png")
    assert result.stderr.startswith("hint: the images look swapped")
    assert "hint" not in result.stdout
