"""What each keyword takes, and what it refuses."""

import lockstep as lk
import numpy as np
import pytest

IMAGE = np.zeros((10, 12), np.uint8)


def settled(**options):
    return lk.StereoPlan(IMAGE, **options).options


def test_every_typed_keyword_is_taken_and_documented():
    names = [*lk.StereoOptions.__annotations__, "confidence"]
    assert settled(**dict.fromkeys(names)) == settled()
    assert set(names) == {*settled(), "channel_axis", "device", "mask", "threads", "variant"}
    assert all(f"{name}: " in lk.stereo.__doc__ for name in names)


@pytest.mark.parametrize("step", ["prefilter", "subpixel", "texture", "left_right", "speckle"])
def test_steps_take_switches(step):
    for off in (False, np.False_, "off"):
        assert settled(**{step: off})[step] is False
    for on in (True, np.True_, "on"):
        assert settled(raw=True, **{step: on})[step] == settled()[step]


def test_numpy_integers_and_zero_for_off():
    found = settled(disparities=np.int64(5), min_disparity=np.int8(-1), speckle=0, fill=1)
    assert [found[name] for name in ("disparities", "min_disparity", "fill")] == [5, -1, True]
    assert found["speckle"] is False


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"disparities": 0}, "disparities takes a whole number from 1 to 16384, not 0"),
        ({"disparities": 2**32 + 16}, "not 4294967312"),
        ({"disparities": 2**80}, "from 1 to 16384"),
        ({"disparities": 16.0}, "not 16.0"),
        ({"disparities": "16"}, "not '16'"),
        ({"disparities": True}, "not True"),
        ({"window": 8}, "window is 8 but must be odd"),
        ({"speckle": -1}, "or False for off, not -1"),
        ({"left_right": 0}, "from 1 to 16384, or False for off"),
        ({"fill": "no"}, "fill takes True or False, not 'no'"),
        ({"subpixel": 4}, "True or False"),
        ({"method": "census"}, r"method takes sad\|sgm, not 'census'"),
        ({"paths": 8}, "paths is only for the method sgm"),
        ({"method": "sgm", "window": 5}, "window is only for the method sad"),
        ({"method": "sgm", "paths": 6}, "must be 4 or 8"),
        ({"method": "sgm", "p1": 0}, "p1 takes a whole number from 1 to 200"),
        ({"method": "sgm", "p1": 20, "p2": 19}, "p2 is 19 but must be from 20"),
        ({"confidence": "c.npy"}, "confidence takes True or False"),
        ({"variant": 1}, "variant takes tuned|basic"),
        ({"threads": 0}, "threads takes"),
        ({"device": "gpu"}, "'gpu' is none of auto, cpu"),
        ({"device": ""}, "device takes a name"),
        ({"device": "cpu\0"}, "device takes a name"),
        ({"device": "cpu" * 20}, "device takes a name"),
        ({"channel_axis": "last"}, "channel_axis takes"),
        ({"channel_axis": 0}, "three axes"),
    ],
)
def test_bad_values(options, words):
    with pytest.raises(ValueError, match=words):
        lk.stereo(IMAGE, IMAGE, **options)
    with pytest.raises(ValueError, match=words):
        lk.StereoPlan(IMAGE, **options)


def test_an_unknown_keyword():
    with pytest.raises(TypeError, match="unexpected keyword argument 'numDisparities'"):
        lk.stereo(IMAGE, IMAGE, numDisparities=16)


def test_a_named_device_is_used_or_the_call_fails(monkeypatch):
    assert lk.StereoPlan(IMAGE, device=lk.devices()[1]).device == "reference"
    assert lk.StereoPlan(IMAGE, device="cpu:0").device == "cpu"
    with pytest.raises(RuntimeError, match="cuda:99 is not available"):
        lk.stereo(IMAGE, IMAGE, device="cuda:99")
    lk.stereo(IMAGE, IMAGE)  # its cached plan must not outlive the change below
    monkeypatch.setenv("LOCKSTEP_DEVICE", "opencl:99")
    with pytest.raises(RuntimeError, match="opencl:99 is not available"):
        lk.stereo(IMAGE, IMAGE)
    assert lk.StereoPlan(IMAGE, device="auto").device == "cpu"
    monkeypatch.setenv("LOCKSTEP_DEVICE", "gpu")
    with pytest.raises(ValueError, match="LOCKSTEP_DEVICE 'gpu'"):
        lk.stereo(IMAGE, IMAGE)
