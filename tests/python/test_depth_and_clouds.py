"""lk.depth, lk.cloud and lk.write_cloud, on a generated slanted plane."""

from pathlib import Path

import cv2
import lockstep as lk
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from plyfile import PlyData
from support import assert_same_bits, noise, save, stereo

SHAPE = (60, 100)
RIG = {"focal": (150, 160), "baseline": 0.2, "doffs": 7.5, "principal": (41.5, 33)}
MIDDLEBURY = "cam0=[150 0 41.5; 0 160 33; 0 0 1]\ndoffs=7.5\nbaseline=200\nwidth=100\nheight=60\n"
KITTI = "P0: 150 0 41.5 0 0 160 33 0 0 0 1 0\nP1: 150 0 49 -30 0 160 33 0 0 0 1 0\n"
NORMAL, DISTANCE = np.array([0.3, -0.4, 1]), 2  # the plane: NORMAL . point = DISTANCE

Y, X = np.indices(SHAPE)
RAYS = np.dstack([(X - 41.5) / 150, (Y - 33) / 160, np.ones(SHAPE)])
POINTS = RAYS * (DISTANCE / (RAYS @ NORMAL))[..., None]
# Where the right camera, 0.2 along X and with its principal point at 49, sees each point.
SEEN_AT = 150 * (POINTS[..., 0] - 0.2) / POINTS[..., 2] + 49
DISPARITY = (X - SEEN_AT).astype(np.float32)


@pytest.fixture(autouse=True)
def _calibrations(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("calib.txt").write_text(MIDDLEBURY)
    Path("kitti.txt").write_text(KITTI)


@pytest.mark.parametrize(
    "rig", [RIG, {"calib": Path("calib.txt")}, {"calib": "kitti.txt", "cameras": (0, 1)}]
)
def test_exact_disparities_give_the_plane(framework, rig):
    given = framework.put(DISPARITY)
    depth, cloud = lk.depth(given, **rig), lk.cloud(given, **rig)
    assert type(depth) is type(cloud) is type(given)
    assert_allclose(framework.get(cloud), POINTS, rtol=1e-6)
    assert_same_bits(framework.get(depth), framework.get(cloud)[..., 2])


def test_a_matched_plane_is_the_commands_and_its_file_opens_in_plyfile():
    right = cv2.blur(noise((*SHAPE, 3), 1), (2, 2))
    left = cv2.remap(right, SEEN_AT.astype(np.float32), Y.astype(np.float32), cv2.INTER_LINEAR)
    disparity = lk.stereo(left, right, method="sgm", disparities=16)
    cloud = lk.cloud(disparity, calib="calib.txt")
    valid = ~np.isnan(disparity)
    assert 0.8 < valid.mean() < 1
    assert np.median(np.abs(cloud[valid] @ NORMAL - DISTANCE)) < 0.02

    lk.write_cloud("ours.ply", cloud, np.asfortranarray(left))
    vertices = PlyData.read("ours.ply")["vertex"]
    assert_array_equal(np.transpose([vertices[name] for name in "xyz"]), cloud[valid])
    assert_array_equal(np.transpose([vertices[c] for c in ("red", "green", "blue")]), left[valid])
    files = ("--calib", "calib.txt", "--depth", "depth.npy", "--cloud", "command.ply")
    stereo(save("l.npy", left), save("r.npy", right), "--method=sgm", "--disparities=16", *files)
    assert_same_bits(lk.depth(disparity, calib="calib.txt"), np.load("depth.npy"))
    assert Path("ours.ply").read_bytes() == Path("command.ply").read_bytes()


def test_defaults_holes_and_overrides():
    disparity = np.array([[np.nan, np.inf, -1], [0, 2, 4]], np.float32)
    expected = [[np.nan] * 3] * 4 + [[0, 0.25, 4], [0.25, 0.125, 2]]
    assert_array_equal(lk.cloud(disparity, focal=8, baseline=1).reshape(6, 3), expected)
    changed = {"focal": 100, "doffs": 0}
    found = lk.cloud(DISPARITY, calib="calib.txt", baseline=None, **changed)
    assert_same_bits(found, lk.cloud(DISPARITY, **RIG | changed))


@pytest.mark.parametrize("convert", [lk.depth, lk.cloud])
def test_batches_strides_types_and_out(convert, monkeypatch):
    monkeypatch.setenv("LOCKSTEP_DEVICE", "opencl:99")  # the array alone says where
    batch = DISPARITY + np.arange(6, dtype=np.float32).reshape(2, 3, 1, 1)
    expected = np.array([[convert(frame, **RIG) for frame in row] for row in batch])
    for given in (batch, np.asfortranarray(batch), batch.astype(">f8")):
        out = np.zeros_like(expected)
        assert convert(given, out=out, threads=1, **RIG) is out
        assert_same_bits(out, expected)
    assert convert(batch[:0], **RIG).shape == expected[:0].shape


@pytest.mark.parametrize(
    ("disparity", "options", "words"),
    [
        (DISPARITY, {"baseline": 1}, "focal is needed"),
        (DISPARITY, {"focal": 1}, "baseline is needed"),
        (DISPARITY, RIG | {"baseline": -1}, "baseline"),
        (DISPARITY, RIG | {"focal": (150, 0)}, "focal"),
        (DISPARITY, RIG | {"focal": "150"}, "focal takes one or two lengths in pixels, not '150'"),
        (DISPARITY, RIG | {"doffs": np.nan}, "doffs"),
        (DISPARITY, RIG | {"principal": 3}, "principal takes x and y"),
        (DISPARITY, RIG | {"cameras": (0, 1)}, "cameras needs calib"),
        (DISPARITY, {"calib": "kitti.txt", "cameras": (1, 1)}, "must be two of 0 to 9"),
        (DISPARITY[:, :50], {"calib": "calib.txt"}, "calib.txt is for images 100 pixels wide, not"),
        (DISPARITY.astype(np.int16), RIG, "disparity must be floats, in pixels, not int16"),
        (DISPARITY[0], RIG, "an image has rows and columns"),
        (DISPARITY, RIG | {"out": DISPARITY}, "out overlaps"),
        (DISPARITY, RIG | {"out": DISPARITY[1:].copy()}, r"out has shape \(59, 100\)"),
        (DISPARITY, RIG | {"out": np.asfortranarray(DISPARITY)}, "out must be contiguous"),
    ],
)
def test_bad_values(disparity, options, words):
    with pytest.raises(ValueError, match=words):
        lk.depth(disparity, **options)


def test_other_mistakes():
    with pytest.raises(TypeError, match="unexpected keyword argument 'device'"):
        lk.depth(DISPARITY, device="cpu", **RIG)
    with pytest.raises(OSError, match=r"absent\.txt: cannot read: No such file"):
        lk.depth(DISPARITY, calib="absent.txt")
    with pytest.raises(OSError, match="no projection matrix for camera 2"):
        lk.depth(DISPARITY, calib="kitti.txt")
    cloud, grey = lk.cloud(DISPARITY, **RIG), noise(SHAPE, 1)
    with pytest.raises(OSError, match=r"absent/cloud\.ply"):
        lk.write_cloud("absent/cloud.ply", cloud, grey)
    for points, colours in ((cloud, grey[1:]), (cloud, grey > 0), (cloud[None], grey)):
        with pytest.raises(ValueError, match=r"colours must be|a file holds one image"):
            lk.write_cloud("cloud.ply", points, colours)
    assert not Path("cloud.ply").exists()
