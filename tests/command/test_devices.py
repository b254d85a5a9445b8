"""Listing devices, choosing one, and --check."""

import numpy as np
import pytest
from support import available_devices, devices, lockstep, parse_json, stereo

PAIR = ("left.png", "right.png")


def test_each_backend_is_listed_or_says_why_not():
    names = [device["name"] for device in devices()]
    assert names[:2] == ["cpu", "reference"]
    assert {name.split(":")[0] for name in names} == {"cpu", "reference", "cuda", "opencl"}
    text = lockstep("devices").stdout
    for device in devices():
        assert device["description"]
        reason = "" if device["available"] else "not available: "
        assert f"{device['name']:10} {reason}{device['description']}\n" in text


def test_opencl_without_a_driver(tmp_path):
    no_driver = {"OCL_ICD_VENDORS": str(tmp_path), "OCL_ICD_FILENAMES": ""}
    assert "opencl     not available: " in lockstep("devices", env=no_driver).stdout
    result = lockstep("stereo", *PAIR, "-o", "o.npy", "--device", "opencl", env=no_driver, status=1)
    assert "OpenCL" in result.stderr


def test_one_named_device():
    result = lockstep("devices", "--device", "cpu", "--threads", 3, "--json")
    assert [(d["name"], d["units"]) for d in parse_json(result.stdout)["devices"]] == [("cpu", 3)]
    assert lockstep("devices", "--device", "cpu", "--quiet").stdout == ""
    lockstep("devices", "--device", "cuda:99", status=1)


@pytest.mark.parametrize("name", ["cuda:99", "opencl:99"])
def test_a_named_device_has_no_fallback(name, tmp_path):
    result = lockstep("stereo", *PAIR, "-o", "out.npy", "--device", name, status=1)
    assert name.split(":")[0] in result.stderr.lower()
    assert not (tmp_path / "out.npy").exists()


def test_auto_the_environment_and_the_option():
    assert stereo(*PAIR)[1]["device"] == "cpu"
    environment = {"LOCKSTEP_DEVICE": "reference"}
    assert stereo(*PAIR, env=environment)[1]["device"] == "reference"
    assert stereo(*PAIR, "--device", "cpu", env=environment)[1]["device"] == "cpu"
    result = lockstep("stereo", *PAIR, "-o", "o.npy", env={"LOCKSTEP_DEVICE": "tpu"}, status=2)
    assert "LOCKSTEP_DEVICE 'tpu'" in result.stderr


@pytest.mark.parametrize("variant", ["tuned", "basic"])
@pytest.mark.parametrize("device", available_devices())
def test_every_device_gives_the_same_bits(device, variant):
    expected, _ = stereo(*PAIR, "--device", "reference")
    found, report = stereo(*PAIR, "--device", device, "--variant", variant, "--check")
    assert found.tobytes() == expected.tobytes()
    assert report["device"] == device
    assert report["check"]["identical"] is True
    assert (report["check"]["differences"], report["check"]["first"]) == (0, None)


@pytest.mark.parametrize("threads", [1, 3, 64])
def test_threads(threads):
    _, report = stereo(*PAIR, "--threads", threads, "--check")
    assert report["device_info"]["units"] == threads


def test_check_names_the_first_difference_and_the_count():
    arguments = ("stereo", *PAIR, "-o", "out.npy", "--raw", "--check")
    assert "identical to the reference" in lockstep(*arguments).stdout
    faulty = {"program": "tests/lockstep_faulty", "status": 3}
    message = lockstep(*arguments, "--quiet", **faulty).stderr
    assert "cpu differs from the reference at 2 of 15360 pixels, first at x 40, y 7" in message
    check = parse_json(lockstep(*arguments, "--json", **faulty).stdout)["check"]
    assert (check["identical"], check["differences"]) == (False, 2)
    found = pytest.approx(float(np.nextafter(np.float32(4), 5)), abs=1e-8)
    assert check["first"] == {"x": 40, "y": 7, "found": found, "expected": 4}
