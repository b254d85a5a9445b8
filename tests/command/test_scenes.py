"""The Middlebury pairs: the same bits on every device, and the accuracy of the defaults."""

import numpy as np
import oracles
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from support import SCENES, available_devices, scene, stereo


def match(name, *options, own_range=True):
    s = scene(name)
    scored = ("--truth", s.truth, "--truth-scale", s.scale)
    range_ = ("--disparities", s.disparities) if own_range else ()
    return stereo(s.left, s.right, *range_, *scored, *options)


@pytest.mark.parametrize("name", SCENES)
@pytest.mark.parametrize("device", [name for name in available_devices() if name != "reference"])
def test_check(device, name):
    _, report = match(name, "--device", device, "--check")
    assert report["check"]["identical"] is True
    assert report["hints"] == []


def test_raw_on_a_real_pair():
    left, right = scene("tsukuba").grey()
    found, _ = stereo(left, right, "--raw", "--window", 5, "--disparities", 16)
    assert_array_equal(found, oracles.raw_sad(left, right, 5, 0, 16))


@pytest.mark.parametrize("name", SCENES)
def test_scores(name):
    found, report = match(name)
    s = scene(name)
    stored = oracles.read_pfm(s.truth) if s.truth.suffix == ".pfm" else Image.open(s.truth)
    expected = oracles.scores(found, np.array(stored) / s.scale)
    assert {key: report[key] for key in expected} == pytest.approx(expected)


@pytest.mark.parametrize("own_range", [True, False])
def test_accuracy_of_the_defaults(own_range):
    def mean(figure, *options):
        return np.mean([match(name, *options, own_range=own_range)[1][figure] for name in SCENES])

    assert mean("density") >= 73
    assert mean("bad2", "--fill") <= 10


def test_a_real_calibration():
    s = scene("motorcycle")
    _, report = stereo(s.left, s.right, "--calib", s.folder / "calib.txt")
    assert report["options"]["disparities"] == 70
