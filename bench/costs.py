"""What a call costs in time and in memory."""

import ctypes
import statistics
import time
from collections.abc import Callable
from pathlib import Path

LONG_RUN = 0.5  # seconds, beside which a cold start is nothing


def median_seconds(call: Callable[[], object], seconds: float) -> float:
    """The first run only warms up, unless it is long."""
    times: list[float] = []
    while sum(times[1:]) < seconds and (not times or times[0] < LONG_RUN):
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:] or times)


def memory_figure(name: str) -> int:
    return 1024 * int(Path("/proc/self/status").read_text().split(f"{name}:")[1].split()[0])


def added_memory(call: Callable[[], object]) -> tuple[int, int]:
    """The bytes that it leaves in use, and the most that it used."""
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before = memory_figure("VmRSS")
    call()
    return memory_figure("VmRSS") - before, memory_figure("VmHWM") - before
