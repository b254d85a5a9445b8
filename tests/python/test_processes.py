"""Importing, forking, interrupting and running out of memory, each in a new interpreter."""

import sys
import textwrap

import lockstep as lk
import pytest
from support import run

GPUS = [each.name for each in lk.devices() if each.available and ":" in each.name]
PRELUDE = """
import multiprocessing, os, pathlib, resource, signal, sys
import lockstep as lk, numpy as np, pytest
dots = np.random.default_rng(1).integers(0, 256, (200, 305), np.uint8)
pair = dots[:, :-5], dots[:, 5:]
"""


def python(script, *arguments):
    return run(sys.executable, "-c", PRELUDE + textwrap.dedent(script), *arguments, timeout=120)


def test_importing_and_a_small_job_load_no_driver_framework_or_codec():
    loaded = python("""
        lk.stereo(*pair)
        print(*sys.modules, pathlib.Path("/proc/self/maps").read_text())
    """)
    assert "_core.abi3.so" in loaded
    for name in ("libcuda", "libOpenCL", "libnvrtc", "libpng", "liblockstep", " torch ", " cupy "):
        assert name not in loaded


def test_forked_workers_inherit_plans_and_threads():
    printed = python("""
        expected, plan = lk.stereo(*pair, threads=4).tobytes(), lk.StereoPlan(pair[0], threads=4)
        def work(_):
            return lk.stereo(*pair, threads=4).tobytes() == plan(*pair).tobytes() == expected
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(*pool.map(work, range(4)), work(0))
    """)
    assert printed.split() == ["True"] * 5


@pytest.mark.parametrize("gpu", GPUS)
def test_a_child_forked_after_a_gpu_started_has_the_cpu(gpu):
    script = """
        on_gpu = {"device": sys.argv[1], "variant": "basic"}
        expected, plan = lk.stereo(*pair, **on_gpu).tobytes(), lk.StereoPlan(pair[0], **on_gpu)
        automatic = lk.StereoPlan(pair[0], runs=10**9, threads=1)
        def work():
            for call in (lambda: plan(*pair), lambda: lk.stereo(*pair, **on_gpu)):
                with pytest.raises(RuntimeError, match="spawn"):
                    call()
            return automatic.device, automatic(*pair).tobytes() == expected
        with multiprocessing.get_context("fork").Pool(1) as pool:
            print(*pool.apply(work), plan(*pair).tobytes() == expected)
    """
    assert python(script, gpu).split() == ["cpu", "True", "True"]


def test_a_spawned_child_has_its_parents_devices():
    printed = python("""
        here = lk.devices()
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            there = pool.apply(lk.devices)
        print(*(each.name for each in here), "|", *(each.name for each in there))
    """)
    here, there = printed.split("|")
    assert here.split() == there.split()


@pytest.mark.parametrize("device", ["reference", "cpu"])
def test_a_signal_ends_a_long_batch(device):
    script = """
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        batch = np.broadcast_to(dots[:9, :9], (1_000_000, 9, 9))
        out = np.zeros(batch.shape, np.float32)
        out[-1] = -1
        slow = {"raw": True, "min_disparity": -999, "disparities": 2000, "window": 31}
        signal.setitimer(signal.ITIMER_REAL, 0.2)
        with pytest.raises(KeyboardInterrupt):
            lk.stereo(batch, batch, out=out, device=sys.argv[1], **slow)
        print(out[-1, 0, 0], np.nanmedian(lk.stereo(*pair)).round())
    """
    assert python(script, device).split() == ["-1.0", "5.0"]


def test_the_cache_counts_a_large_transform_by_its_size():
    printed = python("""
        def pages():
            return int(pathlib.Path("/proc/self/statm").read_text().split()[0])
        raw, used = np.zeros(2**23, np.uint8), [pages()]
        for scale in (1, 2):
            with pytest.raises(ValueError, match="out has shape"):  # plans, and runs nothing
                lk.fft(raw, format="u8", size=2**22, scale=scale, threads=1, out=np.complex64([0]))
            used.append(pages())
        print(round((used[2] - used[0]) / (used[1] - used[0])))
    """)
    assert printed.split() == ["1"]


def test_a_plan_that_does_not_fit_is_a_memory_error():
    printed = python("""
        huge = np.broadcast_to(np.uint8(0), (30_000, 30_000))
        used = int(pathlib.Path("/proc/self/statm").read_text().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + 2**30, used + 2**30))
        with pytest.raises(MemoryError, match=r"needs [0-9.]+ GB"):
            lk.stereo(huge, huge, device="cpu")
        print(np.nanmedian(lk.stereo(*pair)).round())
    """)
    assert printed.split() == ["5.0"]
