"""Metric depth and clouds of a generated slanted plane, and the ways to give its cameras."""

import io
from pathlib import Path

import cv2
import numpy as np
import pytest
import tifffile
from PIL import Image
from plyfile import PlyData
from support import assert_same_bits, lockstep, noise, stereo

ROWS, COLUMNS = 120, 200
FOCAL, BASELINE, DOFFS, CX, CY = 300, 0.25, 12.5, 91.5, 66
NORMAL, DISTANCE = np.array([0.3, -0.4, 1]), 2.5  # the plane: NORMAL . point = DISTANCE
Y, X = np.mgrid[:ROWS, :COLUMNS]
PLANE = ("plane-left.png", "plane-right.png", "--method", "sgm", "--disparities", 32)
RIG = ("--focal", FOCAL, "--baseline", BASELINE, "--doffs", DOFFS, "--principal", f"{CX},{CY}")
MIDDLEBURY = f"""cam0=[{FOCAL} 0 {CX}; 0 {FOCAL} {CY}; 0 0 1]
cam1=[{FOCAL} 0 {CX + DOFFS}; 0 {FOCAL} {CY}; 0 0 1]
baseline={1000 * BASELINE}
"""


def projection(key, place, centre):
    matrix = [FOCAL, 0, centre, -FOCAL * place, 0, FOCAL, CY, 0, 0, 0, 1, 0]
    return f"{key}: {' '.join(f'{value:e}' for value in matrix)}\n"


def kitti(left, right):
    return projection(left, -0.0625, CX) + projection(right, BASELINE - 0.0625, CX + DOFFS)


def trace(place, centre):
    """Where each pixel's ray meets the plane, for a camera at this place along X."""
    rays = np.dstack([(X - centre) / FOCAL, (Y - CY) / FOCAL, np.ones_like(X)])
    origin = np.array([place, 0, 0])
    return origin + rays * ((DISTANCE - origin @ NORMAL) / (rays @ NORMAL))[..., None]


@pytest.fixture(autouse=True)
def colours(pair):
    """Photographs the plane, and returns the left image."""
    paint = cv2.blur(noise((256, 384, 3), 1), (2, 2))
    views = []
    for name, place, centre in (PLANE[0], 0, CX), (PLANE[1], BASELINE, CX + DOFFS):
        where = (100 * trace(place, centre)[..., :2] + [160, 128]).astype(np.float32)
        views.append(cv2.remap(paint, where, None, cv2.INTER_LINEAR))
        Image.fromarray(views[-1]).save(name)
    return views[0]


def read_cloud(file):
    """The points and their colours."""
    ply = PlyData.read(file)
    assert (ply.text, ply.byte_order) == (False, "<")
    vertices = ply["vertex"]
    names = ("x", "y", "z"), ("red", "green", "blue")
    return [np.column_stack([vertices[name] for name in three]) for three in names]


def test_a_slanted_plane_comes_out_in_metres(colours):
    disparity, report = stereo(*PLANE, *RIG, "--depth", "z.npy", "--cloud", "z.ply")
    assert_same_bits(disparity, stereo(*PLANE)[0])
    depth, valid = np.load("z.npy"), np.isfinite(disparity)
    np.testing.assert_array_equal(depth, FOCAL * BASELINE / (disparity + DOFFS), strict=True)
    assert valid[:, 32:].mean() > 0.95

    points, found_colours = read_cloud("z.ply")
    assert_same_bits(points[:, 2], depth[valid])
    np.testing.assert_array_equal(found_colours, colours[valid], strict=True)
    errors = np.linalg.norm(points - trace(0, CX)[valid], axis=1)
    assert np.percentile(errors, 90) < 0.04  # half a pixel of disparity
    fitted = np.linalg.lstsq(points[errors < 0.2], np.ones((errors < 0.2).sum()))[0]
    np.testing.assert_allclose(fitted * DISTANCE, NORMAL, atol=0.01)

    assert (report["depth"], report["cloud"]) == ("z.npy", "z.ply")
    lengths = {"focal": FOCAL, "focal_y": FOCAL, "baseline": BASELINE, "doffs": DOFFS}
    assert report["camera"] == {**lengths, "principal": [CX, CY]}


@pytest.mark.parametrize(
    ("text", "options"),
    [
        (MIDDLEBURY, ()),
        (MIDDLEBURY + "doffs=3\n", ("--doffs", DOFFS)),
        ("cam0=[9 0 1; 0 8 1; 0 0 1]\nbaseline=7\n", RIG),
        (kitti("P2", "P3"), ()),
        (kitti("P_rect_00", "P_rect_01") + "S_rect_00: 2e+02 1.2e+02\n", ("--cameras", "0,1")),
    ],
)
def test_every_way_to_give_the_cameras(text, options):
    Path("calib.txt").write_text(text)
    stereo(*PLANE, *RIG, "--cloud", "wanted.ply")
    stereo(*PLANE, "--calib", "calib.txt", *options, "--cloud", "found.ply")
    assert Path("found.ply").read_bytes() == Path("wanted.ply").read_bytes()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("baseline=250\n", "calib.txt: there is no cam0 for the focal length; add --focal"),
        (MIDDLEBURY.splitlines()[0], "calib.txt: there is no baseline; add --baseline"),
        (MIDDLEBURY + "doffs=1e30\n", "calib.txt: doffs must be from"),
        (kitti("P3", "P2"), "calib.txt:1: the baseline is -0.25 m"),
        (kitti("P2", "P3") + "S_rect_02: 400 240\n", "calib.txt is a calibration for 400x240"),
    ],
)
def test_a_calibration_that_cannot_serve(text, message):
    Path("calib.txt").write_text(text)
    options = ("-o", "d.npy", "--depth", "z.npy", "--calib", "calib.txt")
    assert message in lockstep("stereo", *PLANE, *options, status=1).stderr
    assert not list(Path().glob("*.npy"))


def test_the_formats_of_depth():
    far = ("--focal", FOCAL, "--baseline", 1, "--doffs", -14)  # some lie too far, some behind
    for name in "z.npy", "z.tif", "z.pfm", "z.png":
        disparity, _ = stereo(*PLANE, *far, "--depth", name)
    depth = np.load("z.npy")
    np.testing.assert_array_equal(np.isfinite(depth), disparity > 14)
    assert_same_bits(tifffile.imread("z.tif"), depth)
    assert_same_bits(cv2.imread("z.pfm", cv2.IMREAD_UNCHANGED), depth)
    millimetres = np.floor(depth.astype(float) * 1000 + 0.5)
    assert np.nanmin(millimetres) < 65535 < np.nanmax(millimetres)
    wanted = np.where(millimetres <= 65535, millimetres, 0).astype(np.uint16)
    assert_same_bits(cv2.imread("z.png", cv2.IMREAD_UNCHANGED), wanted)


def test_a_grey_cloud_about_the_centre_through_a_pipe(pair):
    options = ("-o", "d.npy", "--focal", "100,200", "--baseline", 1, "--cloud", "-", "--check")
    result = lockstep("stereo", "left.png", "right.png", *options, binary=True)
    assert "-: focal length 100, baseline 1 m, doffs 0" in result.stderr
    points, greys = read_cloud(io.BytesIO(result.stdout))
    y, x = np.nonzero(np.load("d.npy") > 0)
    np.testing.assert_array_equal(greys, np.column_stack([pair[0][y, x]] * 3))
    slopes = np.column_stack([(x - 79.5) / 100, (y - 47.5) / 200])
    np.testing.assert_allclose(points[:, :2] / points[:, 2:], slopes, 1e-6)


def test_16_bit_colour_from_standard_input(colours):
    for name in PLANE[:2]:
        cv2.imwrite(name, cv2.imread(name).astype(np.uint16) * 256 + 99)
    left = Path(PLANE[0]).read_bytes()
    disparity, _ = stereo("-", *PLANE[1:], *RIG, "--cloud", "z.ply", input=left)
    np.testing.assert_array_equal(read_cloud("z.ply")[1], colours[np.isfinite(disparity)])


def test_folders_get_every_output():
    for folder, name in zip("lr", PLANE, strict=False):
        Path(folder).mkdir()
        for frame in range(5):
            cv2.imwrite(f"{folder}/{frame}.png", np.roll(cv2.imread(name), 9 * frame, 0))
    np.save("mask.npy", X % 50 > 3)
    options = (*PLANE[2:], *RIG, "--mask", "mask.npy")
    folders = ("stereo", "l", "r", "-o", "d", "--format", "npy", *options)
    lockstep(*folders, "--confidence", "c", "--depth", "z", "--cloud", "d", "--threads", 2)
    for frame in range(5):
        outputs = ("--confidence", "c.npy", "--depth", "z.npy", "--cloud", "d.ply")
        stereo(f"l/{frame}.png", f"r/{frame}.png", *options, *outputs)
        for name in "c.npy", "z.npy", "d.ply":
            assert Path(name[0], f"{frame}{name[1:]}").read_bytes() == Path(name).read_bytes()
    for mistake, words in (
        (("--depth", "d/"), "the disparity and the depth cannot both"),
        (("--depth", "new/z", "--confidence", "new/./z/"), "the confidence and the depth cannot"),
        (("--cloud", "z.ply"), "names one file"),
        (("--confidence", "l", "--format", "png"), "would overwrite the input"),
        (("--confidence", "c", "--mask", "c/3.npy"), "would overwrite the input"),
    ):
        assert words in lockstep(*folders, *mistake, status=2).stderr
