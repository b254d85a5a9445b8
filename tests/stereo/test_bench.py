"""`lockstep bench`, bench/peers.py and the demo, run briefly. No test judges a time."""

import ctypes
import importlib
import json
import os
import re
import sys

import pytest
from PIL import Image
from support import BUILD, ROOT, SCENES, available_devices, lockstep, run, scene

TINY = ("--width", 150, "--height", 40, "--window", 5, "--disparities", 16)


@pytest.fixture(autouse=True)
def _best_instruction_set(monkeypatch):
    monkeypatch.setenv("LOCKSTEP_ISA", "")


def bench(*options, **keywords):
    return lockstep("bench", "--seconds", 0.001, *options, **keywords)


def rows(*options, **keywords):
    results = json.loads(bench("--json", *options, **keywords).stdout)["results"]
    return {row["target"]: row for row in results}


def test_every_available_device_is_timed_and_checked():
    found = rows(*TINY, "--limit", 100)
    listed = json.loads(lockstep("devices", "--json").stdout)["devices"]
    available = {device["name"] for device in listed if device["available"]}
    assert {row["device"]["name"] for row in found.values()} == available
    for target, row in found.items():
        assert (row["matched"], row["compared_with"]) == (True, "reference")
        assert row["work"] == 150 * 40 * 16
        assert (row["resident"] is None) == target.startswith(("cpu", "reference"))
        median = (row["resident"] or row["host_to_host"])["median_ms"]
        assert row["work_per_second"] == pytest.approx(1e3 * row["work"] / median, rel=1e-3)


def test_a_case_of_ones_own_can_be_semi_global():
    options = ("--width", 90, "--height", 40, "--disparities", 16, "--method", "sgm", "--paths", 8)
    found = rows(*options, "--device", "cpu", "--variant", "basic")
    assert found["cpu:basic"]["description"].endswith("sgm, 16 disparities from 0, paths 8")


def test_options_choose_targets_and_describe_the_case():
    assert list(rows(*TINY, "--device", "cpu", "--variant", "basic")) == ["cpu:basic"]
    options = ("--device", "cpu", "--variant", "tuned", "--isa", "scalar", "--type", "u16")
    found = rows(*TINY, *options, "--speckle", "off", "--uniqueness", 7)
    assert list(found) == ["cpu:scalar"]
    assert found["cpu:scalar"]["description"] == (
        "150x40 uint16 scene, sad, 16 disparities from 0, window 5, uniqueness 7, no speckle"
    )


def test_a_target_over_the_limit_gets_only_an_estimate():
    row = rows("stereo", "--case", "small", "--device", "reference", "--limit", 1e-9)["reference"]
    assert not row["timed"]
    assert row["estimate_ms"] > 0
    assert "host_to_host" not in row


@pytest.mark.parametrize(("options", "oracle"), [((), "cpu"), (("--check",), "reference")])
def test_a_large_case_meets_the_reference_only_on_request(options, oracle):
    large = ("--width", 300, "--height", 100, "--device", "cpu", "--variant", "basic")
    assert rows(*large, "--limit", 100, *options)["cpu:basic"]["compared_with"] == oracle


def test_a_difference_is_shown_and_is_exit_status_3():
    result = bench(*TINY, "--device", "cpu", program="tests/lockstep_faulty", status=3)
    assert "DIFFERS from reference" in result.stdout
    assert "2 of 6000 elements differ; the first, at x 40, y 7" in result.stderr


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (("sterio",), "no family 'sterio'"),
        (("--case", "huge"), "no case 'huge'"),
        (("--case", "small", "--raw"), "--case"),
        (("--window", 8), "must be odd"),
        (("--isa", "mmx"), "'mmx'"),
        (("--width", 10**6, "--height", 10**6), "at most"),
    ],
)
def test_bad_usage(options, words):
    result = bench("--device", "cpu", *options, status=2)
    assert words in result.stderr
    assert result.stdout == ""


def test_the_peer_script_gives_both_matchers_the_same_work():
    options = ("--build", BUILD, "--device", "cpu", "--case", "321x200,9,32", "--seconds", 0.001)
    lines = run(sys.executable, ROOT / "bench" / "peers.py", *options).splitlines()
    assert lines[-2] == "321x200, window 9, 32 disparities"
    assert "OpenCV" in lines[-1]  # a note would follow if their answers were far from ours
    assert ">= 3" in lines[-1]


def test_the_peer_scripts_options_are_laid_out_as_the_headers(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "bench")
    mirror = importlib.import_module("library").StereoOptions
    facts = [f"sizeof(lk_stereo_options) == {ctypes.sizeof(mirror)}"] + [
        f"offsetof(lk_stereo_options, {name}) == {getattr(mirror, name).offset}"
        for name, _ in mirror._fields_
    ]
    source = tmp_path / "layout.c"
    lines = [
        "#include <lockstep.h>",
        "#include <stddef.h>",
        *(f"static_assert({f});" for f in facts),
    ]
    source.write_text("\n".join(lines))
    run(
        *os.environ.get("CC", "cc").split(),
        "-std=c23",
        "-fsyntax-only",
        "-I",
        ROOT / "include",
        source,
    )


def test_the_peer_script_times_sgm_on_each_device():
    devices = [f"--device={name}" for name in available_devices() if name != "reference"]
    options = ("--build", BUILD, *devices, "--sgm-case", "83x45,4,16", "--seconds", 0.001)
    printed = run(sys.executable, ROOT / "bench" / "peers.py", *options)
    rows = printed.split("SGM, 83x45, 4 paths, 16 disparities\n")[1].splitlines()
    assert {f"--device={row.split()[0]}" for row in rows} == set(devices)  # so there is no note
    assert "OpenCV" in rows[0]
    assert ">= 3" in rows[0]


def test_sgms_defaults_meet_their_accuracy_targets():
    scene(SCENES[0])  # skips the test if there is no data
    options = ("--build", BUILD, "--device", "cpu", "--sgm-table", "accuracy")
    printed = run(sys.executable, ROOT / "bench" / "peers.py", *options)
    assert all(name in printed for name in SCENES)
    verdicts = [line.split()[-3:] for line in printed.splitlines() if line.startswith("  mean")]
    assert verdicts == [[">=", "85", "met"], ["<=", "5.5", "met"], ["<=", "8.5", "met"]], printed


def test_the_demo_writes_a_pair_that_the_command_matches(tmp_path):
    folder = tmp_path / "pictures"
    printed = run(BUILD / "demo", folder)
    sad, sgm = map(float, re.findall(r"([\d.]+)% of pixels have an answer", printed))
    assert sad + 5 < sgm  # it shows what SGM is for
    assert "433.245 MHz; the strongest tone is at 433.245 MHz" in printed
    assert (folder / "spectrum.png").exists()
    assert (folder / "waterfall.png").exists()
    with Image.open(folder / "disparity.png") as picture:
        assert picture.width > 2 * 960
    pair = (folder / "left.png", folder / "right.png")
    options = ("-o", folder / "d.npy", "--disparities", 64, "--truth", folder / "truth.pfm")
    report = json.loads(lockstep("stereo", *pair, *options, "--method=sgm", "--json").stdout)
    assert report["density"] == pytest.approx(sgm, abs=0.05)
    assert report["density"] > 90
    assert report["bad2_valid"] < 1.5


def test_the_peer_script_times_the_package():
    options = ("--build", BUILD, "--device", "cpu", "--python", "--seconds", 0.001)
    printed = run(sys.executable, ROOT / "bench" / "peers.py", *options)
    for row in ("import lockstep", "NumPy on cpu", "cpu, 1920x1080", "explicit plan"):
        assert row in printed
