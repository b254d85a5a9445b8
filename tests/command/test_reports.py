"""What stereo prints: for people, for scripts, and on a terminal."""

import os
import pty
import re
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support import command_line, lockstep, noise, parse_json, save, stereo

RUN = ("stereo", "left.png", "right.png", "-o", "out.png")


def test_one_line_for_people():
    result = lockstep(*RUN)
    line = r"out.png: 160x96, disparities 0 to 47, density \d\d\.\d%, [\d.]+ ms on cpu\n"
    assert re.fullmatch(line, result.stdout)
    assert result.stderr == ""


def test_quiet_keeps_only_json():
    swapped = ("stereo", "right.png", "left.png", "-o", "out.png", "--check", "--quiet")
    result = lockstep(*swapped)
    assert (result.stdout, result.stderr) == ("", "")
    result = lockstep(*swapped, "--json")
    assert parse_json(result.stdout)["hints"][0]["kind"] == "swapped"
    assert result.stderr == ""


def test_json_fields():
    _, report = stereo("left.png", "right.png")
    assert (report["width"], report["height"], report["type"]) == (160, 96, "uint8")
    assert (report["left"], report["right"]) == ("left.png", "right.png")
    assert not {"bad2", "bad2_valid", "check"} & set(report)
    times = report["times"]
    parts = [times[f"{part}_ms"] for part in ("open", "read", "plan", "run", "write")]
    assert min(parts) >= 0
    assert sum(parts) <= times["total_ms"] + 0.01
    assert 0 < times["compute_ms"] <= times["run_ms"]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (b'a "b" \\ \n\t\x01%s', 'a "b" \\ \n\t\x01%s'),
        ("gauche é 左 🙂".encode(), "gauche é 左 🙂"),
        (b"latin \xe9 \xff\xc3", "latin \ufffd \ufffd\ufffd"),
    ],
)
def test_json_holds_any_file_name(name, text):
    Path("left.png").rename(os.fsdecode(name))
    result = lockstep("stereo", name, "right.png", "-o", name + b".npy", "--json")
    report = parse_json(result.stdout)
    assert (report["left"], report["output"]) == (text, text + ".npy")


def read_terminal(terminal):
    """Everything up to the closing of its other end."""
    text = b""
    try:
        while chunk := os.read(terminal, 4096):
            text += chunk
    except OSError:
        pass
    os.close(terminal)
    return text.decode()


def test_binary_output_is_kept_from_a_terminal():
    terminal, screen = pty.openpty()
    assert "terminal" in lockstep(*RUN, "-o", "-", stdout=screen, status=2).stderr
    os.close(screen)
    assert read_terminal(terminal) == ""


def long_run(stderr, *options):
    """Runs a job that is long on any machine, as it is stopped for part of every moment."""
    image = save("noise.npy", noise((600, 400), 1))
    slow = ("--device", "reference", "--window", 5, "--disparities", 64)
    process = subprocess.Popen(
        command_line("stereo", image, image, "-o", "out.npy", *slow, *options),
        stdout=subprocess.DEVNULL,
        stderr=stderr,
    )
    for _ in range(4):
        time.sleep(0.02)
        process.send_signal(signal.SIGSTOP)
        time.sleep(0.31)
        process.send_signal(signal.SIGCONT)
    return process


def long_run_on_terminal(*options):
    terminal, screen = pty.openpty()
    with long_run(screen, *options):
        os.close(screen)
        return read_terminal(terminal)


def test_progress_is_drawn_on_a_terminal_and_erased():
    assert re.fullmatch(r"(\rmatching \[[# ]{30}\] +\d+%)+\r\x1b\[K", long_run_on_terminal())


def test_no_progress_when_quiet_or_piped():
    assert long_run_on_terminal("--quiet") == ""
    assert long_run(subprocess.PIPE).communicate()[1] == b""
