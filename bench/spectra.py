"""The signal family beside its peers and the speed of a copy: the part `signal` of peers.py.

A peer is spared what it has no quick way to do: its samples are aligned, it removes no mean, and
VOLK takes unsigned bytes as signed. Its output is checked against that easier job's.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import replace
from pathlib import Path

import numpy as np
from ceilings import Ceilings
from cpu_chain import THREADS, CpuChain, time_scipy
from cuda_chain import CudaChain, Steps
from library import Library, view
from matchers import Timed, race, warm_up
from nvidia import Cuda
from report import show, show_times
from signals import Job, Ours
from spectra_checks import PEER_TOLERANCE, Checker, distance, fill, samples_for
from spectra_rows import Row

CPU_BYTES, GPU_BYTES = 32 << 20, 256 << 20  # of samples in a run
CPU_SETS = 3  # of samples, used in turn; a GPU's one set is larger than its cache


class Bench(Ceilings):
    def __init__(
        self, library: Library, build: Path, devices: list[str], seconds: float, stack: ExitStack
    ) -> None:
        super().__init__(library, devices, stack)
        self.library, self.build, self.seconds = library, build, seconds
        self.checker = Checker(library)

    def describe(self, name: str, ours: Ours, seconds: float, oracle: str) -> float:
        """Returns its percentage of a copy's bandwidth, which is the ceiling."""
        job, rate = ours.job, self.copy_rates.get(name if name == "cpu" else self.gpus[0])
        share = 100 * (job.samples * job.step + ours.result_bytes) / seconds / (rate or np.nan)
        print(
            f"  {name:<24}{1e3 * seconds:9.4f} ms  {job.samples / seconds / 1e9:.2f} GS/s, "
            f"{share:.0f}% of a copy, plan {1e3 * ours.plan_seconds:.1f} ms, "
            + self.checker.check(name, ours, oracle)
        )
        return share

    def on_cpu(self, row: Row, size: int) -> None:
        job = fill(row.job, size, THREADS)  # so that each of the peer's threads has a frame
        print(f"\n{job}")
        inputs = [samples_for(job, seed) for seed in range(CPU_SETS)]
        easier = replace(job, format=job.format.replace("u", "s"))
        easier = replace(easier, skew=0, remove_mean=False, cast=False)
        with ExitStack() as stack:
            ours = stack.enter_context(closing(Ours(self.library, "cpu", job)))
            ours.use([view(each) for each in inputs])
            try:
                chain = CpuChain(self.library, self.build, easier, inputs)
            except OSError:
                self.describe("cpu", ours, race([ours], CPU_SETS, self.seconds)[0], "reference")
                print("  VOLK and FFTW are not here")
                return
            mine, peer = race([ours, stack.enter_context(closing(chain))], CPU_SETS, self.seconds)
            share = self.describe("cpu", ours, mine, "reference")
            self.checker.check("the chain", chain, "cpu")
            if job.operation != "convert":
                target = 1 if job.operation == "fft" else row.chain
                show_times("cpu, to VOLK + FFTW", mine, "chain", peer, ">=", target)
            elif share / 90 > peer / mine / row.chain:  # either target will do
                figures = f"{peer / mine:9.2f}x VOLK's {1e3 * peer:.4f} ms"
                show("cpu, to a copy", figures, share, ">=", 90, "%")
            else:
                show_times("cpu", mine, "VOLK", peer, ">=", row.chain)
            if row.headline and job.operation == "spectrum":
                peer, spectrum = time_scipy(job, inputs[0])
                show_times("cpu", mine, "SciPy", peer, ">=", 50)
                self.checker.judge(
                    "SciPy", distance(spectrum, ours.result(slice(None))), PEER_TOLERANCE
                )

    def on_gpu(self, stack: ExitStack, name: str, job: Job) -> Ours:
        ours = stack.enter_context(closing(Ours(self.library, name, job)))
        ours.use([ours.upload(samples_for(job))])
        return ours

    def build_kernels(self, jobs: Sequence[Job]) -> None:
        """Fills the kernel cache on all cores, and wakes the GPU."""

        def run(name: str, job: Job, seconds: float = 0) -> None:
            with ExitStack() as stack:
                warm_up(self.on_gpu(stack, name, job), 1, seconds)

        for job in jobs:
            samples_for(job)
        with ThreadPoolExecutor(min(THREADS, 8)) as pool:
            for task in [pool.submit(run, name, job) for job in jobs for name in self.gpus]:
                task.result()
        run(self.gpus[0], jobs[0], self.seconds)

    def cuda_peers(self, stack: ExitStack, cuda: Cuda, job: Job) -> dict[str, list[Timed]]:
        """Each peer, in all the ways that it has, of which the fastest counts."""
        easier, name = replace(job, skew=0, remove_mean=False), self.gpus[0]
        chain = stack.enter_context(
            closing(CudaChain(self.library, name, cuda, easier, samples_for(job)))
        )
        self.checker.check("the chain", chain, "cpu")
        if job.operation == "convert":
            return {"NPP": [*chain.npp_casts()]}
        peers: dict[str, list[Timed]] = {"cuFFT": [Steps([chain.transform], chain.wait)]}
        if job.operation == "spectrum":
            return {**peers, "chain": [chain]}
        ours = self.on_gpu(stack, name, replace(easier, operation="convert", size=1))
        return {**peers, "convert": [ours, Steps([chain.convert], chain.wait), *chain.npp_casts()]}

    def on_gpus(self, row: Row, size: int) -> None:
        job, first = fill(row.job, size), self.gpus[0]
        print(f"\n{job}, resident")
        with ExitStack() as stack:
            plans = {name: self.on_gpu(stack, name, job) for name in self.gpus}
            ways = self.cuda_peers(stack, self.cuda, job) if self.cuda else {}
            ways |= {name: [plan] for name, plan in plans.items()}
            times = iter(race([way for each in ways.values() for way in each], 1, self.seconds / 4))
            best = {name: min(next(times) for _ in each) for name, each in ways.items() if each}
            shares = [self.describe(name, plan, best[name], "cpu") for name, plan in plans.items()]
        if not self.cuda:
            return
        if job.operation == "convert":
            show(f"{first}, to a copy", "", shares[0], ">=", 90, "%")
        else:
            chain = best["chain"] if "chain" in best else best["convert"] + best["cuFFT"]
            label = f"cuFFT is {best['cuFFT'] / chain:.0%}"
            show_times(f"{first}, {label}", best[first], "chain", chain, ">=", row.chain)
        for peer, target in ("NPP", 1.6), ("cuFFT", 2):
            if row.headline and peer in best:
                show_times(first, best[first], peer, best[peer], ">=", target)
        for name in self.gpus[1:]:
            show_times(name, best[name], first, best[first], "<=", 1.15)

    def from_host(self, cuda: Cuda, size: int) -> None:
        job = fill(Job("spectrum", 1024), size)
        print(f"\n{job}, host to host")
        pageable = samples_for(job)
        ways = [(name, "pageable", pageable) for name in self.gpus]
        for name, kind, raw in [(self.gpus[0], "pinned", cuda.pin(pageable)), *ways]:
            with closing(Ours(self.library, name, job)) as ours:
                ours.use([view(raw)])
                (mine,) = race([ours], 1, self.seconds)
                checked = self.checker.check(name, ours, "cpu")
                if name == self.gpus[0]:
                    copy = cuda.copy_seconds(ours.upload(raw).data, raw.ctypes.data, size)
            print(f"  {name:<24}{size / mine / 1e9:9.1f} GB/s, {checked}")
            show_times(
                f"{name}, {kind}", mine, "a copy", copy, ">=", 0.9 if kind == "pinned" else 3
            )
        cuda.unpin()


def measure(
    library: Library,
    build: Path,
    devices: list[str],
    seconds: float,
    sections: Mapping[str, Sequence[Row]],
    sizes: tuple[int, int] = (CPU_BYTES, GPU_BYTES),
) -> bool:
    """Prints every figure. Returns whether an output was wrong."""
    print("\nSignals")
    rows = [row for section in sections.values() for row in section]
    with ExitStack() as stack:
        bench = Bench(library, build, devices, seconds, stack)
        for row in rows if "cpu" in devices else ():
            bench.on_cpu(row, sizes[0])
        if bench.gpus and rows:
            bench.build_kernels([fill(row.job, sizes[1]) for row in rows])
            for row in rows:
                bench.on_gpus(row, sizes[1])
        if bench.cuda and "host" in sections:
            bench.from_host(bench.cuda, sizes[1])
    return bench.checker.differed
