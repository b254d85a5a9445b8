"""Running the command, and the pairs that the tests give it."""

import functools
import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[1]
BUILD = Path(os.environ.get("LOCKSTEP_BUILD", ROOT / "build")).resolve()
DATA = Path(os.environ.get("LOCKSTEP_TEST_DATA", "")).resolve()
SCENES = ("tsukuba", "cones", "reindeer", "motorcycle", "artl")
FAR, NEAR = 4, 11  # the disparities of a generated pair
STEPS = ("prefilter", "subpixel", "texture", "uniqueness", "left-right", "speckle")


def command_line(*arguments, program="lockstep"):
    return [BUILD / program, *(a if isinstance(a, bytes) else str(a) for a in arguments)]


def execute(command, status=0, env=None, binary=False, **options):
    """Runs a program and asserts its exit status."""
    result = subprocess.run(
        command,
        env={**os.environ, "LOCKSTEP_DEVICE": "", **(env or {})},
        stderr=subprocess.PIPE,
        **{"stdout": subprocess.PIPE, "timeout": 300, **options},
    )
    result.stderr = result.stderr.decode(errors="replace")
    if not binary and result.stdout is not None:
        result.stdout = result.stdout.decode()
    assert result.returncode == status, f"{'' if binary else result.stdout}{result.stderr}"
    return result


def lockstep(*arguments, program="lockstep", **options):
    return execute(command_line(*arguments, program=program), **options)


def run(*command, timeout=600, **options):
    """What any other program prints."""
    return execute(list(map(str, command)), timeout=timeout, **options).stdout


def readme_example(language):
    return (ROOT / "README.md").read_text().split(f"```{language}\n")[1].split("```")[0]


def assert_same_bits(found, expected):
    assert (found.shape, found.dtype) == (expected.shape, expected.dtype)
    bits = f"u{found.itemsize}"
    np.testing.assert_array_equal(found.view(bits), expected.view(bits))


def parse_json(text):
    """One object, without the NaN and Infinity that Python's parser would let through."""
    return json.loads(text, parse_constant=pytest.fail)


@functools.cache
def devices():
    return parse_json(lockstep("devices", "--json").stdout)["devices"]


def available_devices():
    return [device["name"] for device in devices() if device["available"]]


def save(name, array):
    np.save(name, array)
    return name


def stereo(left, right, *options, **keywords):
    """Matches two arrays or files, and returns the disparities and the report."""
    if isinstance(left, np.ndarray):
        left, right = save("given-left.npy", left), save("given-right.npy", right)
    result = lockstep("stereo", left, right, "-o", "found.npy", "--json", *options, **keywords)
    return np.load("found.npy"), parse_json(result.stdout)


def noise(shape, seed, dtype=np.uint8):
    top = np.iinfo(dtype).max
    return np.random.default_rng(seed).integers(0, top, shape, dtype, endpoint=True)


def make_pair(rows=96, columns=160):
    """A textured card in front of a textured wall: left, right and truth."""
    wall = cv2.blur(noise((rows, columns + FAR), 1), (2, 2))
    card = cv2.blur(noise((rows // 2, columns // 3), 2), (2, 2))
    left, right = wall[:, :columns].copy(), wall[:, FAR:].copy()
    truth = np.full((rows, columns), FAR, np.float32)
    y, x = slice(rows // 4, rows // 4 + rows // 2), columns // 3
    left[y, x : 2 * x] = right[y, x - NEAR : 2 * x - NEAR] = card
    truth[y, x : 2 * x] = NEAR
    return left, right, truth


@dataclass(frozen=True)
class Scene:
    folder: Path
    left: Path
    right: Path
    truth: Path
    scale: int
    disparities: int

    def grey(self):
        return [cv2.imread(str(path), cv2.IMREAD_GRAYSCALE) for path in (self.left, self.right)]


def scene(name):
    """A Middlebury pair from $LOCKSTEP_TEST_DATA; skips the test without it."""
    if not os.environ.get("LOCKSTEP_TEST_DATA"):
        pytest.skip("LOCKSTEP_TEST_DATA is not set")
    folder = DATA / "stereo" / name
    meta = dict(line.split() for line in (folder / "meta.txt").read_text().splitlines())
    pair = folder / "left.png", folder / "right.png"
    truth = next(folder.glob("truth.*"))
    return Scene(folder, *pair, truth, int(meta["scale"]), int(meta["disparities"]))
