"""lk.stereo's values, against NumPy, SciPy, OpenCV, Pillow and the command."""

import sys

import cv2
import lockstep as lk
import numpy as np
import oracles
import pytest
import support
from PIL import Image
from scipy import ndimage
from support import assert_same_bits, noise

DEVICES = [device.name for device in lk.devices() if device.available]


@pytest.mark.parametrize("device", DEVICES)
def test_every_device_gives_the_numpy_oracles_values(pair, device):
    plan = lk.StereoPlan(pair[0], disparities=16, fill=True, device=device)
    assert plan.device == device
    np.testing.assert_array_equal(plan(*pair), oracles.stereo(*pair, plan.options)[0])
    fortran = [np.asfortranarray(np.dstack([image] * 3)) for image in pair]
    assert_same_bits(lk.stereo(*fortran, **plan.options, device=device, check=True), plan(*pair))


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_raw_matching_is_scipys_box_filter(dtype):
    left, right = noise((31, 45), 1, dtype), noise((31, 45), 2, dtype)
    margin, box = 12, np.ones((5, 5), np.int64)
    wide_left, wide_right = (np.pad(each.astype(np.int64), margin) for each in (left, right))
    costs = [
        ndimage.correlate(np.abs(wide_left - np.roll(wide_right, d, axis=1)), box)
        for d in range(-3, 9)
    ]
    expected = np.argmin(costs, axis=0)[margin:-margin, margin:-margin] - 3
    found = lk.stereo(left, right, raw=True, window=5, disparities=12, min_disparity=-3)
    np.testing.assert_array_equal(found, expected)


def test_opencv_finds_the_same_disparities():
    left, right, _ = support.make_pair()
    theirs = cv2.StereoBM.create(16, 9).compute(left, right) / 16
    ours = lk.stereo(left, right, disparities=16, window=9)
    both = (theirs >= 0) & ~np.isnan(ours)
    assert both.mean() > 0.6
    assert np.mean(np.abs(ours - theirs)[both] <= 1) > 0.98


@pytest.mark.parametrize("channels", [3, 4])
def test_colour_is_pillows_grey(channels):
    colour = noise((40, 67, channels), 3)
    left, right = colour[:, :-5], colour[:, 5:]
    grey = [np.asarray(Image.fromarray(each).convert("L")) for each in (left, right)]
    expected = lk.stereo(*grey, raw=True, subpixel=True)
    assert_same_bits(lk.stereo(left, right, raw=True, subpixel=True), expected)
    swapped = cv2.cvtColor(left, cv2.COLOR_RGB2BGR if channels == 3 else cv2.COLOR_RGBA2BGRA)
    assert_same_bits(lk.stereo(swapped[..., 2::-1], grey[1], raw=True, subpixel=True), expected)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"raw": True, "window": 5, "min_disparity": -2, "disparities": 20},
        {"prefilter": 7, "texture": 300, "uniqueness": 20, "left_right": 2, "fill": True},
        {"subpixel": "off", "prefilter": "off", "speckle": 9, "speckle_range": 2, "method": "sad"},
        {"method": "sgm"},
        {"method": "sgm", "paths": 8, "p1": 7, "p2": 90, "median": "off"},
    ],
)
def test_keywords_and_results_are_the_commands(pair, options, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    words = [
        f"--{name.replace('_', '-')}" + ("" if value is True else f"={value}")
        for name, value in options.items()
    ]
    expected, report = support.stereo(*pair, *words)
    assert_same_bits(lk.stereo(*pair, **options), expected)
    settled = lk.StereoPlan(pair[0], **options).options
    # The report leaves out the other method's options.
    given = {name: value for name, value in report["options"].items() if value}
    assert {name: value for name, value in settled.items() if value} == given


@pytest.mark.parametrize("name", support.SCENES)
def test_real_colour_pairs_match_the_command(name, tmp_path, monkeypatch):
    scene = support.scene(name)
    monkeypatch.chdir(tmp_path)
    expected, _ = support.stereo(scene.left, scene.right)
    left, right = (cv2.imread(str(path))[..., ::-1] for path in (scene.left, scene.right))
    assert_same_bits(lk.stereo(left, right), expected)


def test_devices_are_the_commands():
    assert [device._asdict() for device in lk.devices()] == support.devices()


def test_check_reports_a_difference(pair, monkeypatch):
    call = lk._core.call

    def faulty(operation, options, *arrays):
        result = call(operation, options, *arrays)
        result[7, 40] = 99 if options["device"] == "cpu" else 1
        return result

    monkeypatch.setattr(lk._core, "call", faulty)
    with pytest.raises(RuntimeError, match=r"1 of 3840 .* \(7, 40\), 99.0 should be 1.0"):
        lk.stereo(*pair, device="cpu", check=True)


def test_the_example():
    printed = support.run(sys.executable, support.ROOT / "examples" / "stereo.py")
    assert printed.splitlines() == [
        "wall 3, square 12",
        "wall at 5.0 m, square at 2.0 m",
        "(2, 240, 320) on cpu, with window 7",
    ]
