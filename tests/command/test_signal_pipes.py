"""The signal commands on long and live inputs, under signals, and when they are misused."""

import contextlib
import io
import os
import resource
import subprocess
from pathlib import Path
from signal import SIGHUP, SIGINT, SIGTERM

import numpy as np
import pytest
from recordings import assert_close, capture, periodograms, refusal, signal, stored, values
from support import assert_same_bits, command_line, execute, lockstep, parse_json


@contextlib.contextmanager
def started(*arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(command_line(*arguments, "--device", "cpu"), **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize("command", ["convert", "fft", "spectrum"])
def test_many_chunks_from_a_file_or_a_pipe(command):
    numbers = stored("<f8", (200_003, 3, 2))  # neither a sample nor a frame divides a chunk
    numbers.tofile("in.dat")
    x = values(numbers[:, 1], iq=True)
    expected = {
        "convert": x,
        "fft": np.fft.fft(x[: len(x) // 1024 * 1024].reshape(-1, 1024)),
        "spectrum": periodograms(x).mean(0),
    }[command]
    options = ("--format", "cf64", "--channels", 3, "--channel", 1, "--device", "cpu")
    found, _ = signal(command, "in.dat", *options, "--check")
    assert_close(found, expected)
    assert_same_bits(signal(command, "in.dat", *options, "--threads", 1)[0], found)
    assert_same_bits(signal(command, "in.dat", *options, piped=True)[0], found)
    result = lockstep(command, "-", *options, "-o", "-", input=numbers.tobytes(), binary=True)
    assert_same_bits(np.load(io.BytesIO(result.stdout)), found)


def test_rows_merge_on_a_pipe():
    frames = periodograms(capture())
    found, report = signal("spectrum", "in.cu8", "--format", "cu8", "--rows", 8, piped=True)
    assert (len(frames), report["rows"]) == (38, 5)
    assert_close(found, np.array([frames[i : i + 8].mean(0) for i in range(0, 38, 8)]))


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("convert", ""),
        ("spectrum", "--size 65536 --overlap 0 --channels 8 --channel 0"),
        ("spectrum", "--size 65536 --overlap 0.6 --rows 640"),
    ],
)
def test_memory_does_not_grow_with_the_input(command, options):
    with Path("in.cf64").open("wb") as file:
        file.truncate(300 << 20)
    arguments = (command, "in.cf64", "-o", "/dev/null", "--device", "cpu", "--threads", 4)
    limit = (resource.RLIMIT_DATA, (256 << 20,) * 2)
    line = command_line(*arguments, *options.split(), "--json")
    report = parse_json(execute(line, preexec_fn=lambda: resource.setrlimit(*limit)).stdout)
    assert report["samples"] * report["options"]["channels"] == (300 << 20) // 16


def test_a_slow_pipe_is_not_held_back():
    with started("convert", "-", "--format", "s8", "-o", "-", "--out-format", "raw") as process:
        for numbers in stored("i1", (2, 20)):
            os.write(process.stdin.fileno(), numbers)
            assert_close(np.frombuffer(process.stdout.read(80), "f4"), values(numbers))


@pytest.mark.parametrize("number", [SIGINT, SIGTERM, SIGHUP])
def test_a_signal_ends_a_live_pipe_with_the_spectrum_so_far(number):
    x = capture(samples=800_000)  # more than a pipe holds, so reading has begun once it is written
    with started("spectrum", "-", "--format", "cu8", "-o", "out.npy", "--json") as process:
        process.stdin.write(Path("in.cu8").read_bytes())
        process.stdin.flush()
        process.send_signal(number)
        assert process.wait(60) == 0
        report = parse_json(process.stdout.read())
    assert (report["interrupted"], report["samples"]) == (True, len(x))
    assert_close(np.load("out.npy"), periodograms(x).mean(0))


def test_a_second_signal_ends_a_job_whose_output_has_stalled():
    with started("convert", "-", "--format", "s8", "-o", "-", "--out-format", "raw") as process:
        os.write(process.stdin.fileno(), bytes(500_000))
        process.stdout.read(1)
        for _ in range(100):
            process.send_signal(SIGINT)
            with contextlib.suppress(subprocess.TimeoutExpired):
                process.wait(0.2)
        assert process.returncode == -SIGINT


def test_a_signal_leaves_nothing_of_an_input_whose_length_is_known():
    np.save("in.npy", stored("i1", 4_000_000))
    before = set(Path().iterdir())
    with started("convert", "-", "-o", "out.npy") as process:
        process.stdin.write(Path("in.npy").read_bytes()[:2_000_000])
        process.stdin.flush()
        process.send_signal(SIGTERM)
        assert process.wait(60) == -SIGTERM
    assert set(Path().iterdir()) == before


def test_failures_leave_an_old_output_alone():
    capture(samples=1000)
    Path("empty.cu8").touch()
    Path("refused.npy").write_text("old")
    assert "no whole frame of 1024" in refusal("in.cu8", command="fft")
    assert "no whole frame" in refusal("-", "--format=cu8", command="spectrum", input=bytes(99))
    assert "no whole sample" in refusal("-", "--format=cu8", input=b"")
    assert "too few for 9 rows" in refusal("in.cu8", "--size=500", "--rows=9", command="spectrum")
    assert "empty.cu8: the file is empty" in refusal("empty.cu8")
    assert "absent.cu8: cannot read" in refusal("absent.cu8")
    assert "Is a directory" in refusal(".")
    assert "leaves no samples" in refusal("in.cu8", "--skip", 2000)
    assert Path("refused.npy").read_text() == "old"
    assert "No space left" in lockstep("convert", "in.cu8", "-o", "/dev/full", status=1).stderr
    limit = (resource.RLIMIT_FSIZE, (4096,) * 2)
    assert "File too large" in refusal("in.cu8", preexec_fn=lambda: resource.setrlimit(*limit))
    for name in ("out.f32", "out.cs16", "out.complex16s"):
        result = lockstep("convert", "in.cu8", "-o", name, "--out-format", "raw", status=2)
        assert "name it .cf32" in result.stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("convert --size 16", "unknown option '--size'"),
        ("fft --rows 2", "unknown option '--rows'"),
        ("fft -o out.png", "must end in .npy"),
        ("fft --out-format csv", "contradicts"),
        ("fft -o - --json", "cannot share standard output"),
        ("convert --format cu12", "cu12"),
        ("convert --scale 0", "cannot be 0"),
        ("convert --offset nan", "--offset takes a number"),
        ("convert --skip 4k", "whole number of bytes"),
        ("spectrum --rate 2,4M", "--rate takes a number"),
        ("spectrum --rate 0", "above 0"),
        ("spectrum --center 433m", "--center takes a number"),
        ("spectrum --overlap 50", "fraction below 1"),
        ("spectrum --size 1", "--size takes"),
        ("spectrum --window gauss", "gauss"),
        ("spectrum --window hann:2", "only the windows kaiser and tukey"),
        ("spectrum --window tukey:2", "2"),
    ],
)
def test_bad_usage_is_found_before_the_missing_file(line, message):
    command, *options = line.split()
    assert message in refusal("absent.cu8", *options, command=command, status=2)
