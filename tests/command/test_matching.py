"""What each matching option does to the disparities, and the scores."""

from pathlib import Path

import cv2
import numpy as np
import oracles
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from support import FAR, STEPS, available_devices, lockstep, noise, save, stereo

PAIR = ("left.png", "right.png")
WALL = np.s_[4:18, 30:150]  # far from the card and the edges


@pytest.mark.parametrize("device", available_devices())
@pytest.mark.parametrize(
    ("shape", "dtype", "levels", "window", "first", "count"),
    [
        ((37, 83), np.uint8, 256, 5, 0, 16),
        ((29, 131), np.uint8, 2, 3, -9, 70),  # two levels: many ties
        ((41, 67), np.uint16, 65536, 31, 3, 21),
        ((9, 13), np.uint8, 256, 11, -20, 512),
        ((1, 1), np.uint8, 256, 3, -1, 1),
    ],
)
def test_raw_is_the_textbook_method(device, shape, dtype, levels, window, first, count):
    left, right = (noise((2, *shape), 5, dtype).astype(int) % levels).astype(dtype)
    range_ = ("--min-disparity", first, "--disparities", count)
    found, _ = stereo(left, right, "--raw", "--window", window, *range_, "--device", device)
    assert found.dtype == np.float32
    assert_array_equal(found, oracles.raw_sad(left, right, window, first, count))


@pytest.mark.parametrize("device", ["reference", "cpu"])
@pytest.mark.parametrize(
    ("dtype", "options"),
    [
        (np.uint8, ""),
        (np.uint16, "--fill"),
        (np.uint8, "--prefilter 15 --window 3 --min-disparity -5 --left-right 2 --speckle 7"),
        (np.uint8, "--prefilter off --texture 900 --uniqueness 40 --speckle-range 3"),
        (np.uint8, "--texture 250 --uniqueness off --subpixel off --speckle off"),
    ],
)
def test_every_step_is_as_the_manual_defines_it(pair, device, dtype, options):
    fade = np.linspace(0, 1, pair[0].shape[0])[:, None] ** 2  # the top has little texture
    left, right = (
        (fade * (0.8 * image + 0.2 * noise(image.shape, seed))).astype(dtype)
        for seed, image in enumerate(pair[:2])
    )
    found, report = stereo(left, right, "--disparities", 21, "--device", device, *options.split())
    assert_array_equal(found, oracles.stereo(left, right, report["options"])[0])
    assert report["density"] > (99 if "--fill" in options else 20)
    assert report["density"] < 99 or "--fill" in options


@pytest.mark.parametrize(
    ("shape", "window"), [((1, 1), 7), ((497, 741), 7), ((720, 1280), 9), ((1200, 3000), 15)]
)
def test_the_default_window_follows_the_size(shape, window):
    report = stereo(*np.zeros((2, *shape), np.uint8), "--disparities", 1)[1]
    assert report["options"]["window"] == window


def test_defaults_find_the_scene(pair):
    found, report = stereo(*PAIR, "--method", "sad", "--truth", save("truth.npy", pair[2]))
    assert np.abs(found[WALL] - FAR).max() < 0.5
    assert report["density"] > 85
    assert report["bad2_valid"] < 2


@pytest.mark.parametrize(("columns", "count"), [(1, 16), (64, 16), (65, 32), (450, 128)])
def test_the_default_range_follows_the_width(columns, count):
    assert stereo(*noise((2, 4, columns), 1))[1]["options"]["disparities"] == count


def test_the_calibration_sets_the_range_unless_it_is_given():
    Path("calib.txt").write_text("width=160\nheight=96\nndisp=23\n")
    assert stereo(*PAIR, "--calib", "calib.txt")[1]["options"]["disparities"] == 23
    _, report = stereo(*PAIR, "--calib", "calib.txt", "--disparities", 19)
    assert report["options"]["disparities"] == 19


def test_every_step_off_is_raw():
    off = [word for step in STEPS for word in (f"--{step}", "off")]
    found, report = stereo(*PAIR, *off)
    assert_array_equal(found, stereo(*PAIR, "--raw")[0])
    assert all(report["options"][step.replace("-", "_")] is False for step in STEPS)


@pytest.mark.parametrize("step", ["prefilter", "texture", "uniqueness", "speckle"])
def test_zero_is_off(step):
    assert stereo(*PAIR, f"--{step}", 0)[1]["options"][step] is False


def test_each_value_reaches_its_step():
    values = {"prefilter": 9, "texture": 21, "uniqueness": 17, "left_right": 3, "speckle": 33}
    values |= {"speckle_range": 2, "window": 13, "min_disparity": -6, "disparities": 37}
    words = [f"--{name.replace('_', '-')}={value}" for name, value in values.items()]
    _, report = stereo(*PAIR, *words, "--raw", "--subpixel", "on", "--fill")
    flags = {"method": "sad", "raw": True, "subpixel": True, "median": False, "fill": True}
    assert report["options"] == values | flags


def test_the_prefilter_survives_lighting(pair):
    left, right = pair[0], pair[1] // 4 + 150
    assert (stereo(left, right, "--raw", "--prefilter", 3)[0][WALL] == FAR).all()
    assert (stereo(left, right, "--raw")[0][WALL] == FAR).mean() < 0.9


def test_subpixel_finds_half_a_pixel():
    fine = cv2.blur(noise((40, 409), 3), (6, 1))
    left, right = fine[:, :400:2], fine[:, 9::2]
    found, _ = stereo(left, right, "--raw", "--subpixel", "on", "--window", 15)
    assert np.abs(found[:, 20:-10] - 4.5).mean() < 0.1


def test_texture_drops_a_flat_patch(pair):
    left, right, _ = pair
    left[70:95, 110:150] = right[70:95, 110 - FAR : 150 - FAR] = 90
    found, _ = stereo(left, right, "--raw", "--texture", 10)
    assert np.isnan(found[78:88, 120:140]).all()
    assert (found[WALL] == FAR).all()


def test_uniqueness_drops_a_repeating_pattern():
    image = np.tile(noise((30, 8), 4), 12)
    found, _ = stereo(image, image, "--raw", "--uniqueness", 10, "--disparities", 16)
    assert np.isnan(found[:, 24:-8]).all()
    found, _ = stereo(image, image, "--raw", "--uniqueness", 10, "--disparities", 7)
    assert (found == 0).all()


def test_left_right_drops_what_the_card_hides():
    found, _ = stereo(*PAIR, "--raw", "--left-right", 1)
    assert np.isnan(found[30:66, 47:52]).mean() > 0.7
    assert (found[WALL] == FAR).all()


def test_speckle_drops_the_card_unless_the_range_joins_it_to_the_wall():
    card = np.s_[32:64, 62:98]
    found, _ = stereo(*PAIR, "--raw", "--speckle", 4000)
    assert np.isnan(found[card]).all()
    assert (found[WALL] == FAR).all()
    found, _ = stereo(*PAIR, "--raw", "--speckle", 4000, "--speckle-range", 7)
    assert not np.isnan(found[card]).any()


def test_fill(pair):
    holed, _ = stereo(*PAIR)
    assert np.isnan(holed).any()
    assert_array_equal(stereo(*PAIR, "--fill")[0], oracles.fill(holed, pair[0]))


def assert_scores(report, found, truth):
    for name, value in oracles.scores(found, truth).items():
        assert report[name] == pytest.approx(value, abs=1e-6)


def test_scores_with_float_truth(pair):
    offsets = [0, 2, -2, 2.0625, -2.0625, 9, np.inf, -np.inf, np.nan, -FAR]
    truth = pair[2] + np.random.default_rng(6).choice(offsets, pair[2].shape).astype(np.float32)
    found, report = stereo(*PAIR, "--truth", save("truth.npy", truth))
    assert_scores(report, found, truth)
    _, report = stereo(*PAIR, "--truth", save("truth.npy", 2 * truth), "--truth-scale", 2)
    assert_scores(report, found, truth)


@pytest.mark.parametrize(("dtype", "scale"), [(np.uint8, 4), (np.uint16, 256), (np.uint8, 0.5)])
def test_scores_with_integer_truth(pair, dtype, scale):
    stored = (pair[2] * scale * (noise(pair[2].shape, 7) % 3)).astype(dtype)
    Image.fromarray(stored).save("truth.png")
    options = ("--truth", "truth.png", "--truth-scale", scale)
    found, report = stereo(*PAIR, *options)
    assert_scores(report, found, stored / scale)
    text = lockstep("stereo", *PAIR, "-o", "out.npy", *options).stdout
    assert f"bad2 {report['bad2']:.2f}%, {report['bad2_valid']:.2f}% among valid" in text


def test_scores_with_nothing_to_count(pair):
    _, report = stereo(*PAIR, "--truth", save("truth.npy", 0 * pair[2]))
    assert (report["bad2"], report["bad2_valid"]) == (None, None)
    _, report = stereo(0 * pair[0], 0 * pair[0], "--truth", save("truth.npy", pair[2]))
    assert (report["density"], report["bad2"], report["bad2_valid"]) == (0, 100, None)
