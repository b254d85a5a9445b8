"""Help, the version, and bad usage, which is found before any file is read."""

import re
from pathlib import Path

import pytest
from support import STEPS, lockstep, stereo

COMMON = ("device", "variant", "threads", "check", "json", "quiet", "help")
ABSENT = ("stereo", "absent-left.png", "absent-right.png")


def test_version():
    header = (Path(__file__).parents[2] / "include/lockstep/core.h").read_text()
    version = re.search(r'LK_VERSION "(.*)"', header)[1]
    assert lockstep("--version").stdout == f"lockstep {version}\n"


@pytest.mark.parametrize(
    "command",
    ["devices", "stereo", "convert", "fft", "spectrum", "spmv", "closure", "paths", "bench"],
)
def test_help_has_the_common_options_and_an_example(command):
    assert f"\n  {command} " in lockstep("--help").stdout
    text = lockstep(command, "--help").stdout
    assert text == lockstep(command, "-h").stdout
    assert all(f"--{name} " in text for name in COMMON)
    assert f"Example:\n  lockstep {command}" in text
    assert max(map(len, text.splitlines())) <= 100


@pytest.mark.parametrize("command", [(), ("devices",), ("stereo",)])
def test_the_example_works(command):
    example = lockstep(*command, "--help").stdout.split("Example:")[1].split()
    lockstep(*example[1:])


def test_help_shows_the_defaults_that_a_run_uses():
    shown = dict(re.findall(r"--([\w-]+) .*\(default (\w+)\)", lockstep("stereo", "-h").stdout))
    assert set(shown) == {*STEPS, "min-disparity", "speckle-range", "paths", "p1", "p2"}
    sad, sgm = (stereo("left.png", "right.png", "--method", m)[1] for m in ("sad", "sgm"))
    for name, value in shown.items():
        used = (sgm["options"] | sad["options"])[name.replace("-", "_")]
        assert value == {"True": "on", "False": "off"}.get(str(used), str(used))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((), "usage: lockstep COMMAND"),
        (("stero",), "unknown command 'stero'"),
        (("--json", "devices"), "a command must come first"),
        (("devices", "all"), "unexpected argument 'all'"),
        (("stereo", "left.png", "-o", "out.npy"), "LEFT RIGHT -o OUT"),
        (ABSENT, "name the output with -o"),
        ((*ABSENT, "-o"), "--output needs a value"),
        (("stereo", "-", "-", "-o", "out.npy"), "only one input can be '-'"),
    ],
)
def test_bad_command_lines(arguments, message):
    result = lockstep(*arguments, status=2)
    assert message in result.stderr
    assert result.stdout == ""


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("third.png", "unexpected argument 'third.png'"),
        ("--colour", "unknown option '--colour'"),
        ("-x", "unknown option '-x'"),
        ("--raw=yes", "--raw takes no value"),
        ("--window", "--window needs a value"),
        ("--window=", "--window needs a value"),
        ("--window 8", "must be odd"),
        ("--window 1", "from 3 to 31, not '1'"),
        ("--window 33", "from 3 to 31, not '33'"),
        ("--window 7.0", "whole number"),
        ("--window off", "whole number"),
        ("--disparities 0", "--disparities takes"),
        ("--disparities -5", "--disparities takes"),
        ("--disparities 64px", "not '64px'"),
        ("--disparities 4294967360", "--disparities takes"),
        ("--disparities 99999999999999999999999", "--disparities takes"),
        ("--min-disparity -40000", "--min-disparity takes"),
        ("--method census", "--method takes sad|sgm"),
        ("--method sgm --window 5", "window is only for the method sad"),
        ("--method sgm --prefilter 3", "prefilter is only for the method sad"),
        ("--method sgm --texture 5", "texture is only for the method sad"),
        ("--paths 8", "paths is only for the method sgm"),
        ("--p1 5", "p1 is only for the method sgm"),
        ("--p2 90", "p2 is only for the method sgm"),
        ("--method sgm --paths 5", "--paths takes 4|8"),
        ("--method sgm --p1 0", "--p1 takes"),
        ("--method sgm --p1 30 --p2 20", "p2 is 20"),
        ("--depth z.npy", "--depth needs --calib, or both --focal and --baseline"),
        ("--cloud z.ply --focal 700", "--cloud needs --calib"),
        ("--focal 0", "--focal must be from"),
        ("--focal 721,5", "decimals take a point"),
        ("--baseline -1", "--baseline must be from"),
        ("--baseline 0,54", "--baseline takes a length in metres"),
        ("--doffs nan", "--doffs takes a number"),
        ("--principal 320", "--principal takes two coordinates"),
        ("--cameras 0,1", "--cameras needs --calib"),
        ("--calib c.txt --cameras 2,2", "--cameras takes two of 0 to 9"),
        ("--calib c.txt --cameras 0,1,2", "--cameras takes two numbers"),
        ("--calib c.txt --cloud z.npy", "must end in .ply"),
        ("--calib c.txt --depth z.jpg", "z.jpg: the name must end in"),
        ("--calib c.txt --depth ./out.npy", "the disparity and the depth cannot both"),
        ("--calib c.txt --confidence - --cloud -", "the confidence and the cloud cannot both"),
        ("--confidence - --json", "cannot share standard output"),
        ("--mask left.png --confidence left.png", "would overwrite the input"),
        ("--prefilter 1000", "or off, not '1000'"),
        ("--subpixel yes", "takes on|off"),
        ("--texture -1", "--texture takes"),
        ("--uniqueness 101", "--uniqueness takes"),
        ("--left-right 0", "from 1 to"),
        ("--speckle many", "--speckle takes"),
        ("--speckle-range 0", "--speckle-range takes"),
        ("--truth-scale 4", "needs --truth"),
        ("--truth t.png --truth-scale 0", "above 0"),
        ("--truth t.png --truth-scale nan", "above 0"),
        ("--kitti", "must end in .png"),
        ("--device gpu", "'gpu' is none of"),
        ("--device cuda:x", "'cuda:x' is none of"),
        ("--variant fast", "takes tuned|basic"),
        ("--threads 0", "--threads takes"),
        ("-o out.jpg", "out.jpg: the name must end in"),
        ("-o out", "out: the name must end in"),
        ("-o - --json", "cannot share standard output"),
        ("-o /dev/stdout --json", "cannot share standard output"),
    ],
)
def test_bad_options_are_found_before_the_missing_files(options, message):
    result = lockstep(*ABSENT, "-o", "out.npy", *options.split(), status=2)
    assert message in result.stderr
    assert "See 'lockstep stereo --help'" in result.stderr
    assert result.stdout == ""
    assert not list(Path().glob("out*"))


def test_options_and_operands_mix_in_any_order():
    Path("right.png").rename("-right.png")
    lockstep("stereo", "--window=5", "left.png", "-qoout.npy", "--", "-right.png")
    assert Path("out.npy").exists()
