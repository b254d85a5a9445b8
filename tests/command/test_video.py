"""Y4M through `lockstep sobel`, with ffmpeg on both sides."""

import re
import shutil
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import oracles
import pytest
from support import BUILD, available_devices, command_line, execute, lockstep, noise, parse_json

FRAMES = noise((20, 17, 35), 1)
MAGNITUDES = np.stack([oracles.sobel(frame)[2] for frame in FRAMES])
FFMPEG = ("ffmpeg", "-v", "error", "-nostdin")
SOURCE = ("-f", "lavfi", "-i", "testsrc2=size=98x50:rate=30000/1001", "-frames:v", "7")
needs_ffmpeg = pytest.mark.skipif(not shutil.which("ffmpeg"), reason="ffmpeg is not installed")


def video(frames=FRAMES, header=b"W35 H17 F25:1", mark=b"FRAME\n"):
    """4:2:0, which is what a header without a colour space means."""
    body = b"".join(mark + frame.tobytes() + bytes(2 * 9 * 18) for frame in frames)
    return b"YUV4MPEG2 " + header + b"\n" + body


def greys_of(data):
    body = np.frombuffer(data.split(b"\n", 1)[1], np.uint8).reshape(-1, 6 + 17 * 35)
    assert {row[:6].tobytes() for row in body} == {b"FRAME\n"}
    return body[:, 6:].reshape(-1, 17, 35)


@pytest.mark.parametrize(
    "options", [("--threads", 1), ("--threads", 9), *(("--device", d) for d in available_devices())]
)
def test_frames_keep_their_order(options):
    given = video(header=b"W35 H17 F30000:1001 It A4:3 XYSCSS=420JPEG", mark=b"FRAME Xnote\n")
    result = lockstep("sobel", "-", "-o", "-", "--check", *options, input=given, binary=True)
    assert result.stdout.startswith(
        b"YUV4MPEG2 W35 H17 F30000:1001 It A4:3 Cmono XCOLORRANGE=FULL\n"
    )
    np.testing.assert_array_equal(greys_of(result.stdout), ((MAGNITUDES + 2) // 4).clip(0, 255))
    assert "20 frames" in result.stderr


def test_npy_holds_a_video_exactly():
    Path("in.y4m").write_bytes(video())
    result = lockstep("sobel", "in.y4m", "-o", "e.npy", "--output", "magnitude,dy", "--json")
    assert parse_json(result.stdout)["frames"] == 20
    np.testing.assert_array_equal(np.load("e.magnitude.npy"), MAGNITUDES)
    np.testing.assert_array_equal(np.load("e.dy.npy")[-1], oracles.sobel(FRAMES[-1])[1])


@needs_ffmpeg
@pytest.mark.parametrize(
    "pixels",
    [
        "yuv420p",
        "yuvj420p",
        "yuv411p",
        "yuv422p",
        "yuva444p",
        "gray",
        "gray16le",
        "yuv420p10le",
        "yuv444p12le",
    ],
)
def test_each_of_ffmpegs_formats(pixels):
    execute([*FFMPEG, *SOURCE, "-pix_fmt", pixels, "-strict", "-1", "in.y4m"])
    raw = execute([*FFMPEG, "-i", "in.y4m", "-f", "rawvideo", "-"], binary=True).stdout
    planes = np.frombuffer(raw, "<u2" if pixels.endswith("le") else "u1").reshape(7, -1)
    lockstep("sobel", "in.y4m", "-o", "e.npy")
    expected = [oracles.sobel(frame[: 50 * 98].reshape(50, 98))[2] for frame in planes]
    np.testing.assert_array_equal(np.load("e.npy"), expected)
    depth = int(pixels[-4:-2]) if pixels.endswith("le") else 8
    report = parse_json(lockstep("sobel", "in.y4m", "-o", "e.y4m", "--json").stdout)
    assert report["white"] == 4 * (2**depth - 1)


@needs_ffmpeg
def test_between_two_ffmpegs():
    ffmpeg, source = " ".join(FFMPEG), " ".join(SOURCE)
    pipeline = (
        f"{ffmpeg} {source} -f yuv4mpegpipe - | tee in.y4m | '{BUILD}/lockstep' sobel - -o - | "
        f"{ffmpeg} -i - -c:v ffv1 out.mkv"
    )
    execute(["bash", "-o", "pipefail", "-c", pipeline])
    lockstep("sobel", "in.y4m", "-o", "e.npy")
    raw = execute([*FFMPEG, "-i", "out.mkv", "-f", "rawvideo", "-"], binary=True).stdout
    found = np.frombuffer(raw, np.uint8).reshape(7, 50, 98)
    np.testing.assert_array_equal(found, ((np.load("e.npy") + 2) // 4).clip(0, 255))


def test_a_video_cut_short_keeps_its_whole_frames():
    result = lockstep("sobel", "-", "-o", "e.npy", input=video()[:-1], status=1)
    assert "standard input: frame 20: the file is cut short" in result.stderr
    np.testing.assert_array_equal(np.load("e.npy"), MAGNITUDES[:19])


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (video(header=b"W35"), "in.y4m:1: the image is empty"),
        (video(header=b"W35 H17 C440"), 'in.y4m:1: the Y4M parameter "C440"'),
        (video(header=b"W35 H17 F25"), '"F25" is not understood'),
        (video(header=b"W999999 H999999"), "past the limit"),
        (video(header=b"W35 H17 X" + b"x" * 5000), "the header is not a line"),
        (video([]), "no frames"),
        (video(mark=b"FRAMES\n"), "frame 1: it does not start with FRAME"),
        (b"YUV4MPEG2 W35", "cut short"),
    ],
    ids=range(8),
)
def test_bad_video_writes_nothing(data, words):
    Path("in.y4m").write_bytes(data)
    assert words in lockstep("sobel", "in.y4m", "-o", "e.y4m", status=1).stderr
    assert sorted(path.name for path in Path().iterdir()) == ["in.y4m", "left.png", "right.png"]


def test_a_video_goes_only_where_it_fits():
    Path("in.y4m").write_bytes(video())
    assert "a video goes to" in lockstep("sobel", "in.y4m", "-o", "e.png", status=2).stderr
    assert "is a video" in lockstep("sobel", "in.y4m", "left.png", "-o", "out", status=1).stderr
    assert "No space left" in lockstep("sobel", "in.y4m", "-o", "/dev/full", status=1).stderr


def start(*arguments):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command_line("sobel", "-", "--device", "cpu", *arguments), **pipes)


def test_a_live_stream_is_answered_frame_by_frame_in_constant_memory():
    frame = b"FRAME\n" + noise((480, 640), 1).tobytes()
    peaks = []
    with start("-o", "-") as process:
        process.stdin.write(b"YUV4MPEG2 W640 H480 F25:1 Cmono\n")
        for i in range(500):
            process.stdin.write(frame)
            process.stdin.flush()
            assert i > 0 or process.stdout.readline().startswith(b"YUV4MPEG2")
            assert len(process.stdout.read(len(frame))) == len(frame)
            status = Path(f"/proc/{process.pid}/status").read_text()
            peaks.append(int(re.search(r"VmRSS:\s*(\d+)", status)[1]))
    assert process.returncode == 0
    assert peaks[-1] - peaks[50] < 20_000  # kB, of the 140,000 that passed


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_keeps_the_frames_so_far_even_if_the_pipe_has_stalled(number):
    with start("-o", "e.npy") as process:
        process.stdin.write(video()[:-99])
        process.stdin.flush()
        while not list(Path().glob(".lockstep-*")):
            time.sleep(0.01)
        time.sleep(0.1)
        process.send_signal(number)
        assert process.wait(60) == -number
        assert process.stderr.read().startswith(b"lockstep: stopped after")
    found = np.load("e.npy")
    np.testing.assert_array_equal(found, MAGNITUDES[: max(len(found), 1)])
    assert not list(Path().glob(".lockstep-*"))


def test_an_old_header_names_its_colours_in_an_extension():
    body = b"FRAME\n" + FRAMES[0].tobytes() * 3
    lockstep("sobel", "-", "-o", "e.npy", input=b"YUV4MPEG2 W35 H17 XYSCSS=444\n" + 2 * body)
    np.testing.assert_array_equal(np.load("e.npy"), MAGNITUDES[[0, 0]])
