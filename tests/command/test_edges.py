"""`lockstep sobel` on one image: exact files, pictures, reports and mistakes."""

from pathlib import Path

import numpy as np
import oracles
import pytest
import tifffile
from PIL import Image
from support import available_devices, lockstep, noise, parse_json, save


def picture(path):
    with Image.open(path) as image:
        assert image.mode == "L"
        return np.asarray(image)


def shade(values, black, white):
    return np.floor((values - black) * 255 / (white - black) + 0.5).clip(0, 255)


@pytest.mark.parametrize("device", available_devices())
def test_exact_values_on_every_device(pair, device):
    result = lockstep("sobel", "left.png", "-o", "e.npy", "--device", device, "--check")
    assert "e.npy: from 160x96 uint8" in result.stdout
    assert "identical to the reference" in result.stdout
    np.testing.assert_array_equal(np.load("e.npy"), oracles.sobel(pair[0])[2])


def test_several_outputs_and_the_report():
    image = noise((30, 41), 1, np.uint16)
    options = ("--output", "dy,magnitude", "--output", "dx", "--size", 7, "--border", "valid")
    result = lockstep("sobel", save("a.npy", image), "-o", "e.TIF", "--json", *options)
    report = parse_json(result.stdout)
    assert report["files"] == ["e.magnitude.TIF", "e.dx.TIF", "e.dy.TIF"]
    assert (report["width"], report["type"], report["white"]) == (41, "uint16", None)
    assert (report["options"]["size"], report["frames"], report["failures"]) == (7, 1, [])
    for name, exact in zip(
        ("dx", "dy", "magnitude"), oracles.sobel(image, 7, "valid"), strict=True
    ):
        found = tifffile.imread(f"e.{name}.TIF")
        assert found.dtype == np.int32
        np.testing.assert_array_equal(found, exact)


@pytest.mark.parametrize("suffix", ["png", "pgm"])
def test_pictures_follow_the_rule(pair, suffix):
    dx, dy, magnitude = oracles.sobel(pair[0])
    outputs = ("--output", "magnitude,dx,angle,mask", "--threshold", 200)
    lockstep("sobel", "left.png", "-o", f"e.{suffix}", *outputs)
    np.testing.assert_array_equal(picture(f"e.magnitude.{suffix}"), shade(magnitude, 0, 1020))
    np.testing.assert_array_equal(picture(f"e.dx.{suffix}"), shade(dx, -1020, 1020))
    np.testing.assert_array_equal(picture(f"e.mask.{suffix}"), (magnitude > 200) * 255)
    angle = shade(np.arctan2(dy, dx), -np.pi, np.pi)
    np.testing.assert_allclose(picture(f"e.angle.{suffix}"), angle, atol=1)


@pytest.mark.parametrize(
    ("dtype", "low", "high"), [("u1", 0, 255), ("u2", 900, 4000), ("f4", -1e-9, 3e-9), ("f4", 0, 1)]
)
@pytest.mark.parametrize("kernel", [("--size", 3), ("--size", 5), ("--size", 7), ("--scharr",)])
def test_a_full_step_is_white(dtype, low, high, kernel):
    image = np.array([[low] * 10 + [high] * 10] * 20, dtype)
    if dtype == "f4":
        image[-1, :2] = np.nan, np.inf
    lockstep("sobel", save("a.npy", image), "-o", "e.png", "--output", "magnitude,dx", *kernel)
    assert picture("e.magnitude.png")[0, [0, 9, 10]].tolist() == [0, 255, 255]
    assert picture("e.dx.png")[0, [0, 9]].tolist() == [128, 255]


def test_a_large_picture_is_whole():
    image = noise((701, 903), 2)
    lockstep("sobel", save("a.npy", image), "-o", "e.png", "--threads", 3)
    np.testing.assert_array_equal(picture("e.png"), shade(oracles.sobel(image)[2], 0, 1020))


def test_white_saturation_and_jpeg(pair):
    magnitude = oracles.sobel(pair[0])[2]
    for option in ("--white", 255), ("--saturate",):
        lockstep("sobel", "left.png", "-o", "e.png", *option)
        np.testing.assert_array_equal(picture("e.png"), magnitude.clip(0, 255))
    lockstep("sobel", "left.png", "-o", "e.jpg")
    np.testing.assert_allclose(picture("e.jpg"), magnitude / 4, atol=8)


def test_a_pipe_gives_npy(pair):
    result = lockstep("sobel", "-", "-o", "-", input=Path("left.png").read_bytes(), binary=True)
    Path("e.npy").write_bytes(result.stdout)
    np.testing.assert_array_equal(np.load("e.npy"), oracles.sobel(pair[0])[2])


def test_a_difference_is_exit_status_3():
    arguments = ("sobel", "left.png", "-o", "e.npy", "--output", "dx,dy", "--check", "--json")
    result = lockstep(*arguments, program="tests/lockstep_faulty", status=3)
    assert "1 of 30720 pixels, first in the dx of left.png at x 5, y 2" in result.stderr
    assert parse_json(result.stdout)["check"]["first"]["output"] == "dx"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((), "name the output with -o"),
        (("-o", "left.png"), "would overwrite the input"),
        (("-o", "e.bmp"), "must end in"),
        (("-o", "e.mp4"), "yuv4mpegpipe"),
        (("-o", "-", "--format", "png"), "--format is for a folder"),
        (("-o", "e.y4m"), "would be a video"),
        (("-o", "-", "--output", "dx,dy"), "takes one output"),
        (("-o", "e.png", "--output", "dx,"), "--output takes"),
        (("-o", "e.png", "--output", "mask"), "needs a threshold"),
        (("-o", "e.png", "--threshold", "-1"), "from 0 up"),
        (("-o", "e.png", "--size", "4"), "--size takes 3|5|7"),
        (("-o", "e.png", "--size", "5", "--scharr"), "--scharr has size 3"),
        (("-o", "e.npy", "--white", "9"), "--white scales pictures"),
        (("right.png", "-o", "e.png"), "names one file"),
    ],
)
def test_bad_usage(arguments, words):
    assert words in lockstep("sobel", "left.png", *arguments, status=2).stderr
    assert sorted(path.name for path in Path().iterdir()) == ["left.png", "right.png"]


def test_bad_input_leaves_the_output_alone():
    Path("cut.png").write_bytes(Path("left.png").read_bytes()[:999])
    Path("clip.mp4").write_bytes(b"\0\0\0\x20ftypisom")
    before = Path("right.png").read_bytes()
    for name, words in (
        ("cut.png", "cut.png: the file is cut short"),
        ("absent.png", "absent.png: cannot read"),
        ("clip.mp4", "ffmpeg"),
        (save("tiny.npy", noise((2, 9), 1)), "tiny.npy: the image is 9x2"),
    ):
        assert (
            words
            in lockstep("sobel", name, "-o", "right.png", "--border", "valid", status=1).stderr
        )
    assert Path("right.png").read_bytes() == before


def test_lockstep_bench_times_the_family():
    arguments = ("sobel", "--case", "vga", "--device", "cpu", "--seconds", 0.001, "--json")
    rows = parse_json(lockstep("bench", *arguments).stdout)["results"]
    assert {(row["work"], row["matched"]) for row in rows if row["timed"]} == {(640 * 480, True)}
