"""Many files into a folder, for `lockstep sobel` and `lockstep stereo`."""

import shutil
from pathlib import Path

import numpy as np
import oracles
import pytest
from PIL import Image
from support import (
    assert_same_bits,
    available_devices,
    lockstep,
    make_pair,
    noise,
    parse_json,
    stereo,
)


def listing(folder):
    return sorted(path.name for path in Path(folder).iterdir())


@pytest.fixture
def images():
    """Of several sizes, types and formats, in a folder that holds other things too."""
    Path("in/deeper").mkdir(parents=True)
    Path("in/notes.txt").write_text("not an image")
    Path("in/._f0.png").write_text("a Mac's resource fork")
    made = {}
    for i in range(12):
        made[f"f{i}"] = noise((20 + i // 4, 33), i, np.uint16 if i == 5 else np.uint8)
        Image.fromarray(made[f"f{i}"]).save(f"in/f{i}.{('png', 'PNG', 'tif', 'pgm')[i % 4]}")
    return made


@pytest.mark.parametrize(
    "options", [("--threads", 1), ("--threads", 5), *(("--device", d) for d in available_devices())]
)
def test_a_folder_of_mixed_images(images, options):
    result = lockstep("sobel", "in", "-o", "out/new", "--format", "npy", "--check", *options)
    assert "12 frames" in result.stdout
    assert "skipping 1 file that is not named as an image, such as notes.txt" in result.stderr
    assert listing("out/new") == sorted(f"{name}.npy" for name in images)
    for name, image in images.items():
        np.testing.assert_array_equal(np.load(f"out/new/{name}.npy"), oracles.sobel(image)[2])


def test_bad_files_are_reported_and_the_rest_finished(images):
    Path("in/f0.png").write_bytes(b"")
    Path("in/f4.png").write_bytes(Path("in/f4.png").read_bytes()[:99])
    Path("out/f7.png").mkdir(parents=True)
    result = lockstep("sobel", "in", 'absent "1".png', "left.png", "-o", "out", "--json", status=1)
    report = parse_json(result.stdout)
    failed = sorted(each["input"] for each in report["failures"])
    assert failed == ['absent "1".png', "in/f0.png", "in/f4.png", "in/f7.pgm"]
    assert all(each["message"] in result.stderr for each in report["failures"])
    assert "4 of 14 frames failed" in result.stderr
    assert report["frames"] == sum(path.is_file() for path in Path("out").iterdir()) == 10


def test_one_file_may_go_to_a_folder():
    lockstep("sobel", "left.png", "-o", "out/", "--output", "dx,dy")
    assert listing("out") == ["left.dx.png", "left.dy.png"]


def test_a_folder_of_one_is_reported_as_any_other():
    Path("in").mkdir()
    Path("in/x.png").write_text("junk")
    report = parse_json(lockstep("sobel", "in", "-o", "out", "--json", status=1).stdout)
    assert [each["input"] for each in report["failures"]] == ["in/x.png"]


def test_nothing_is_overwritten_by_mistake(images):
    before = {path: path.read_bytes() for path in Path("in").glob("f*")}
    Path("alias").symlink_to("in")
    assert "would overwrite the input" in lockstep("sobel", "in", "-o", "alias", status=2).stderr
    assert {path: path.read_bytes() for path in Path("in").glob("f*")} == before
    shutil.copy("left.png", "in/f2.png")
    assert "outputs of the same name" in lockstep("sobel", "in", "-o", "out", status=2).stderr
    assert not Path("out").exists()


def test_folders_that_cannot_be_used(images):
    assert (
        "has no file that ends in" in lockstep("sobel", "in/deeper", "-o", "out", status=1).stderr
    )
    assert "Not a directory" in lockstep("sobel", "in", "-o", "left.png/out", status=1).stderr


def save_pairs(left_name, right_name):
    pairs = [make_pair(40 + i // 2, 90)[:2] for i in range(5)]
    for side, (folder, name) in enumerate((("l", left_name), ("r", right_name))):
        Path(folder).mkdir()
        for i, pair in enumerate(pairs):
            Image.fromarray(np.roll(pair[side], i, 0)).save(f"{folder}/{name.format(i + 8)}")


@pytest.mark.parametrize(
    "names",
    [
        ("{}.png", "{}.tif"),
        ("cam0_{}.png", "cam1_{}.png"),
        ("{}L.png", "{:03}R.png"),
        ("{}_cam0.png", "{}_cam1.png"),
    ],
)
def test_stereo_pairs_two_folders(names):
    save_pairs(*names)
    Path("r", names[1].format(9)).unlink()
    options = ("--disparities", 16, "--fill")
    result = lockstep(
        "stereo", "l", "r", "-o", "d", "--format", "npy", "--check", *options, status=1
    )
    assert f"l/{names[0].format(9)}: it has no partner in r" in result.stderr
    assert "identical to the reference" in result.stdout
    assert len(listing("d")) == 4
    for number in 8, 10, 11, 12:
        left, right = Path("l", names[0].format(number)), Path("r", names[1].format(number))
        assert_same_bits(np.load(f"d/{left.stem}.npy"), stereo(left, right, *options)[0])


def test_stereo_pictures_share_their_colours():
    save_pairs("{}.png", "{}.png")
    lockstep("stereo", "l", "r", "-o", "d", "--disparities", 32, "--subpixel", "off")
    with Image.open("d/8.png") as image:
        assert np.median(np.asarray(image)) == pytest.approx(1 + 254 * 4.5 / 32, abs=1)


def test_one_calibration_serves_every_pair():
    save_pairs("{}.png", "{}.png")
    arguments = ("stereo", "l", "r", "-o", "d", "--format", "npy", "--calib", "calib.txt")
    assert lockstep(*arguments, status=1).stderr.count("calib.txt") == 1
    Path("calib.txt").write_text("ndisp=7\n")
    lockstep(*arguments)
    for number in range(8, 13):
        expected, _ = stereo(f"l/{number}.png", f"r/{number}.png", "--disparities", 7)
        assert_same_bits(np.load(f"d/{number}.npy"), expected)


def test_stereo_mistakes_with_folders():
    save_pairs("{}.png", "x{}0.png")
    assert "no frame in l has" in lockstep("stereo", "l", "r", "-o", "d", status=1).stderr
    for arguments, words in (
        (("l", "typo", "-o", "d/"), "there is no folder 'typo'"),
        (("l", "l", "-o", "l"), "would overwrite"),
        (("l", "l", "-o", "d.png"), "names one file"),
        (("l", "l", "-o", "d", "--truth", "left.png"), "one pair"),
        (("left.png", "right.png", "-o", "d.png", "--format", "npy"), "two folders"),
        (("left.png", "right.png", "-o", "d.jpg"), "must end in .png, .tif"),
    ):
        assert words in lockstep("stereo", *arguments, status=2).stderr
