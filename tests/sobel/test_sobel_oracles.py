"""Sobel against OpenCV, SciPy and exact arithmetic in NumPy."""

import os
import sys

import cv2
import lockstep as lk
import numpy as np
import oracles
import pytest
from scipy import ndimage
from support import BUILD, ROOT, SCENES, assert_same_bits, available_devices, noise, run, scene

BORDERS = {
    "mirror": (cv2.BORDER_REFLECT_101, "mirror"),
    "reflect": (cv2.BORDER_REFLECT, "reflect"),
    "replicate": (cv2.BORDER_REPLICATE, "nearest"),
    "zero": (cv2.BORDER_CONSTANT, "constant"),
}
KERNELS = [{"size": 3}, {"size": 5}, {"size": 7}, {"scharr": True}]
SHAPES = [(1, 1), (1, 9), (2, 2), (3, 1), (37, 131)]
GRADIENT = ("dx", "dy")


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("border", BORDERS)
def test_dx_and_dy_are_opencvs(dtype, kernel, border):
    for shape in SHAPES:
        image = noise(shape, 1, dtype)
        found = lk.sobel(image, output=GRADIENT, border=border, device="cpu", **kernel)
        size = kernel.get("size", cv2.FILTER_SCHARR)
        for ours, order in zip(found, [(1, 0), (0, 1)], strict=True):
            theirs = cv2.Sobel(
                image.astype(float), -1, *order, ksize=size, borderType=BORDERS[border][0]
            )
            np.testing.assert_array_equal(ours, theirs)


@pytest.mark.parametrize("border", BORDERS)
@pytest.mark.parametrize("shape", SHAPES)
def test_dx_and_dy_are_scipys(border, shape):
    image = noise(shape, 2)
    for ours, axis in zip(lk.sobel(image, output=GRADIENT, border=border), (1, 0), strict=True):
        assert_same_bits(ours, ndimage.sobel(image, axis, np.int16, BORDERS[border][1]))


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("border", [*BORDERS, "valid"])
def test_every_output_is_exact(dtype, kernel, border):
    image = noise((40, 90), 3, dtype)
    image[:, :30] = np.kron(image[:8, :6] % 2, np.ones((5, 5), dtype)) * np.iinfo(dtype).max
    image[:, 60:] //= np.iinfo(dtype).max // 3
    dx, dy, l2 = oracles.sobel(image, border=border, **kernel)
    for norm, magnitude in ("l2", l2), ("l1", abs(dx) + abs(dy)):
        limit = int(np.median(magnitude))
        options = {"border": border, "norm": norm, "threshold": limit, "device": "cpu", **kernel}
        output = ("mask", "angle", "dx", "dy", "magnitude")
        mask, angle, *values = lk.sobel(image, output=output, **options)
        saturated = lk.sobel(image, output=output, saturate=True, **options)
        narrow = dtype is np.uint8 and kernel.get("size") != 7
        for ours, clipped, exact in zip(values, saturated[2:], (dx, dy, magnitude), strict=True):
            assert ours.dtype == (np.int16 if narrow else np.int32)
            np.testing.assert_array_equal(ours, exact)
            assert_same_bits(clipped, abs(exact).clip(0, 255).astype(np.uint8))
        for each in mask, saturated[0]:
            assert_same_bits(each, (magnitude > limit) * np.uint8(255))
        np.testing.assert_allclose(angle, np.arctan2(dy, dx), 0, 1e-6)


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("scale", [1, 1e-30, 1e30])
def test_floats_are_close(kernel, scale):
    image = (np.random.default_rng(4).normal(size=(30, 70)) * scale).astype(np.float32)
    found = lk.sobel(image, output=("dx", "dy", "magnitude"), **kernel)
    for ours, exact in zip(found, oracles.sobel(image, **kernel), strict=True):
        assert ours.dtype == np.float32
        np.testing.assert_allclose(ours, exact, 0, 1e-6 * abs(exact).max())


@pytest.mark.parametrize("device", available_devices())
def test_a_step_and_its_reverse(device):
    bar = np.uint8([[0, 0, 255, 255, 255, 0, 0]] * 3)
    assert lk.sobel(bar, output="dx", device=device)[1].tolist() == [
        0,
        1020,
        1020,
        0,
        -1020,
        -1020,
        0,
    ]


@pytest.mark.parametrize("device", [name for name in available_devices() if name != "reference"])
def test_every_gradient_of_bytes_has_the_nearest_root(device):
    """Each window has its own dx and dy, from weights 2, 2 and 1 on one side and the other."""
    top, right, corner = np.meshgrid(
        *[np.arange(256, dtype=np.uint8)] * 2, np.uint8([0, 1, 254, 255])
    )
    windows = np.zeros((2, top.size, 3, 3), np.uint8)
    windows[..., 0, 1], windows[..., 1, 2], windows[..., 0, 2] = top.flat, right.flat, corner.flat
    windows[1, :, 2, 2] = 255
    image = windows.reshape(512, -1, 3, 3).transpose(0, 2, 1, 3).reshape(3 * 512, -1)
    np.testing.assert_array_equal(lk.sobel(image, device=device), oracles.sobel(image)[2])


@pytest.mark.parametrize("device", ["cpu", *(each.name for each in lk.devices() if each.is_gpu)])
def test_more_than_two_billion_pixels(device):
    if os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") < 6 << 30:
        pytest.skip("it needs 6 GB of memory")
    side = 46400
    diagonals = noise(2 * side, 5)
    image = np.lib.stride_tricks.as_strided(diagonals, (side, side), (1, 1))
    found = lk.sobel(image, threshold=300, device=device)
    assert found.size > 2**31
    for rows, kept in (np.s_[:5], np.s_[:4]), (np.s_[-5:], np.s_[1:]):
        expected = oracles.sobel(image[rows])[2] > 300
        np.testing.assert_array_equal(found[rows][kept] == 255, expected[kept])


@pytest.mark.parametrize("name", SCENES)
def test_photographs(name):
    grey = scene(name).grey()[0]
    for ours, theirs in zip(
        lk.sobel(grey, output=GRADIENT), cv2.spatialGradient(grey), strict=True
    ):
        assert_same_bits(ours, theirs)


def test_the_benchmark_gives_its_peers_the_same_work():
    script = (
        "import edges, library, pathlib, sys; build = pathlib.Path(sys.argv[1]);"
        "jobs = [row._replace(job=edges.Job(**{**vars(row.job), 'width': 99, 'height': 40}))"
        "        for row in edges.ROWS];"
        "sys.exit(edges.measure(library.Library(build), build, ['cpu'], 0.001, tuple(jobs)))"
    )
    printed = run(sys.executable, "-c", script, BUILD, cwd=ROOT / "bench")
    assert "of a copy's" in printed
    assert "the file's size" in printed
