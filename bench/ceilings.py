"""How fast each device copies memory, and how fast the link to a GPU is."""

from __future__ import annotations

import ctypes
import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

import numpy as np
from library import Device, Library
from nvidia import Cuda

COPY_BYTES = 512 << 20


def host_copy_rate() -> float:
    """Bytes read and written a second, by memcpy() on every core."""
    threads = len(os.sched_getaffinity(0))
    source, to = np.ones((2, threads, COPY_BYTES // threads), np.uint8)

    def copy(part: int) -> None:
        ctypes.memmove(to[part].ctypes.data, source[part].ctypes.data, to[part].nbytes)

    times = []
    with ThreadPoolExecutor(threads) as pool:
        for _ in range(7):
            start = time.perf_counter()
            list(pool.map(copy, range(threads)))
            times.append(time.perf_counter() - start)
    return 2 * to.nbytes / min(times)


class Ceilings:
    """Measures and prints them. A GPU's are known only if the first of them is CUDA's."""

    def __init__(self, library: Library, devices: list[str], stack: ExitStack) -> None:
        self.gpus = [name for name in devices if name != "cpu"]
        self.cuda: Cuda | None = None
        self.copy_rates = {"cpu": host_copy_rate()} if "cpu" in devices else {}
        if self.gpus and self.gpus[0].startswith("cuda"):
            device = stack.enter_context(closing(Device(library, self.gpus[0])))
            self.cuda = Cuda(device, int(self.gpus[0].split(":")[1]))
            block = np.zeros((1, COPY_BYTES), np.uint8)
            first, second = (device.upload(block).data for _ in range(2))
            rate = 2 * COPY_BYTES / self.cuda.copy_seconds(first, second, COPY_BYTES)
            self.copy_rates[self.gpus[0]] = rate
            pinned = self.cuda.pin(block).ctypes.data
            self.link_rate = COPY_BYTES / self.cuda.copy_seconds(pinned, first, COPY_BYTES)
            self.cuda.unpin()
        for name, rate in self.copy_rates.items():
            print(f"{name} copies {rate / 1e9:.0f} GB/s, read and written")
