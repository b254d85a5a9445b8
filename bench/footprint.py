"""How much memory this process holds, and how much a call adds."""

import ctypes
from collections.abc import Callable
from pathlib import Path


def memory_figure(name: str) -> int:
    return 1024 * int(Path("/proc/self/status").read_text().split(f"{name}:")[1].split()[0])


def added_memory(call: Callable[[], object]) -> tuple[int, int]:
    """The bytes that it leaves in use, and the most that it used."""
    ctypes.CDLL(None).malloc_trim(0)
    Path("/proc/self/clear_refs").write_text("5")  # forgets the peak so far
    before = memory_figure("VmRSS")
    call()
    return memory_figure("VmRSS") - before, memory_figure("VmHWM") - before
