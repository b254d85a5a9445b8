"""The files that stereo reads and writes, and what it says when they are wrong."""

import io
import os
from pathlib import Path

import numpy as np
import oracles
import pytest
from numpy.testing import assert_array_equal
from PIL import Image
from support import FAR, lockstep, save, stereo

PAIR = ("left.png", "right.png")


def write(output, *options, **keywords):
    return lockstep("stereo", *PAIR, "-o", output, *options, **keywords)


def refuse(left, right, *options, status=1):
    """The error of a run that must leave no output."""
    result = lockstep("stereo", left, right, "-o", "out.npy", *options, status=status)
    assert result.stdout == ""
    assert not Path("out.npy").exists()
    return result.stderr


@pytest.mark.parametrize("extension", ["png", "tif", "pgm"])
@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_input_formats(pair, extension, dtype):
    images = [image.astype(dtype) * (np.iinfo(dtype).max // 255) for image in pair[:2]]
    for name, image in zip("ab", images, strict=True):
        Image.fromarray(image).save(f"{name}.{extension}")
    found, report = stereo(f"a.{extension}", f"b.{extension}")
    assert_array_equal(found, stereo(*images)[0])
    assert report["type"] == np.dtype(dtype).name


def test_standard_input_and_output():
    given = Path("right.png").read_bytes()
    result = lockstep("stereo", "left.png", "-", "-o", "-", "--check", input=given, binary=True)
    write("out.npy")
    assert result.stdout == Path("out.npy").read_bytes()
    assert np.load(io.BytesIO(result.stdout)).shape == (96, 160)
    assert "density" in result.stderr
    assert "identical" in result.stderr
    assert write("/dev/stdout", binary=True).stdout == result.stdout


def test_pfm():
    write("out.PFM")
    assert_array_equal(oracles.read_pfm(Path("out.PFM")), stereo(*PAIR)[0])


def test_kitti():
    write("out.png", "--kitti")
    stored = np.array(Image.open("out.png"))
    assert stored.dtype == np.uint16
    assert_array_equal(stored, np.nan_to_num(np.maximum(256 * stereo(*PAIR)[0], 1)))


def test_kitti_refuses_negative_disparities():
    result = write("out.png", "--kitti", "--raw", "--min-disparity=-9", "--disparities=4", status=1)
    assert "KITTI" in result.stderr
    assert not Path("out.png").exists()


@pytest.mark.parametrize("range_", [(0, 16), (0, 512), (-3000, 6000)])
def test_the_picture_spans_the_disparities_found(range_):
    options = (f"--min-disparity={range_[0]}", f"--disparities={range_[1]}")
    write("out.png", *options)
    picture = np.array(Image.open("out.png").convert("RGB")).astype(int)
    assert_array_equal(picture.sum(axis=2) == 0, np.isnan(stereo(*PAIR, *options)[0]))
    assert picture[10, 80].argmax() == 2  # the wall is blue
    assert picture[48, 80].argmax() == 0  # the card is red


def test_pictures_of_one_disparity_and_of_none(pair):
    write("out.png", "--raw", "--min-disparity", FAR, "--disparities", 1)
    assert len(Image.open("out.png").convert("RGB").getcolors()) == 1
    flat = save("flat.npy", 0 * pair[0])
    lockstep("stereo", flat, flat, "-o", "out.png")
    assert Image.open("out.png").convert("RGB").getcolors() == [(96 * 160, (0, 0, 0))]


@pytest.mark.parametrize("threads", [1, 4])
def test_an_unreadable_input_is_named(threads):
    Path("text.png").write_text("not a picture")
    Path("short.png").write_bytes(Path("left.png").read_bytes()[:2000])
    Path("empty.png").touch()
    Path("folder").mkdir()
    assert refuse(*PAIR, "--truth", "folder").startswith("lockstep: folder")
    assert "there is no folder 'left.png'" in refuse("left.png", "folder", status=2)
    for name in ("absent.png", "text.png", "short.png", "empty.png"):
        for inputs in [(name, "right.png"), ("left.png", name), (*PAIR, "--truth", name)]:
            assert refuse(*inputs, "--threads", threads).startswith(f"lockstep: {name}")
    message = refuse("absent.png", "text.png", "--threads", threads)
    assert "absent.png" in message
    assert "No such file" in message


def test_unequal_images(pair):
    left = pair[0]
    message = refuse("left.png", save("small.npy", left[:90, :150]))
    assert "left.png is 160x96 but small.npy is 150x90" in message
    message = refuse("left.png", save("deep.npy", left.astype(np.uint16)))
    assert "left.png is 8-bit but deep.npy is 16-bit" in message
    message = refuse("left.png", save("real.npy", left.astype(np.float32)))
    assert "real.npy holds floating-point values" in message


def test_bad_truth(pair):
    message = refuse(*PAIR, "--truth", save("truth.npy", pair[2][1:]))
    assert "left.png is 160x96 but truth.npy is 160x95" in message
    assert "--truth-scale" in refuse(*PAIR, "--truth", "right.png", status=2)


def test_bad_calibration():
    assert "calib.txt" in refuse(*PAIR, "--calib", "calib.txt")
    Path("calib.txt").write_text("width=640\nheight=384\nndisp=64\n")
    message = refuse(*PAIR, "--calib", "calib.txt", "--disparities", 16)
    assert "left.png is 160x96 but calib.txt is a calibration for 640x384" in message
    Path("calib.txt").write_text("ndisp=20000\n")
    assert "calib.txt: ndisp is 20000" in refuse(*PAIR, "--calib", "calib.txt")


def test_the_output_may_not_be_an_input():
    before = Path("left.png").read_bytes()
    Path("soft.png").symlink_to("left.png")
    Path("hard.png").hardlink_to("left.png")
    for name in ("left.png", "./right.png", "soft.png", "hard.png"):
        assert "would overwrite the input" in write(name, status=2).stderr
    Path("truth.png").write_bytes(before)
    assert "would overwrite" in write("truth.png", "--truth", "truth.png", status=2).stderr
    assert Path("left.png").read_bytes() == before


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("absent/out.png", "No such file or directory"),
        ("left.png/out.png", "Not a directory"),
        ("folder.png", "Is a directory"),
        ("x" * 300 + ".png", "File name too long"),
        pytest.param(
            "folder.png/out.png",
            "Permission denied",
            marks=pytest.mark.skipif(os.geteuid() == 0, reason="root may write anywhere"),
        ),
    ],
    ids=["absent", "file", "folder", "long", "forbidden"],
)
def test_an_unwritable_output_is_found_before_the_missing_inputs(output, cause):
    Path("folder.png").mkdir(0o555)
    result = lockstep("stereo", "absent.png", "absent.png", "-o", output, status=1)
    assert result.stderr == f"lockstep: {output}: cannot write: {cause}\n"


def test_a_failure_keeps_the_old_output():
    Path("out.npy").write_text("old")
    lockstep("stereo", "left.png", "absent.png", "-o", "out.npy", status=1)
    assert Path("out.npy").read_text() == "old"


@pytest.mark.parametrize("arguments", [("-",), ("out.npy", "--json"), ("out.npy",)])
def test_a_full_standard_output_is_a_failure(arguments):
    with Path("/dev/full").open("wb") as full:
        assert "No space left" in write(*arguments, stdout=full, status=1).stderr
