"""The jobs of the part `signal` of peers.py, by section, with the ratios wanted."""

from typing import NamedTuple

from signals import Job


class Row(NamedTuple):
    """`chain` is the speed-up wanted over a peer's chain of steps. A headline has more targets."""

    job: Job
    chain: float = 2
    headline: bool = False


def spectra(chain: float, *sizes: int) -> tuple[Row, ...]:
    return tuple(Row(Job("spectrum", size), chain) for size in sizes)


SECTIONS = {
    "convert": (
        Row(Job("convert", format="u8", cast=True), headline=True),
        Row(Job("convert")),
        Row(Job("convert", skew=1)),
        Row(Job("convert", format="cs16")),
    ),
    "headline": tuple(Row(Job("spectrum", size), headline=True) for size in (1024, 4096)),
    "fft": tuple(Row(Job("fft", size)) for size in (64, 1024, 4096)),
    "fused": spectra(2, 16, 32, 64, 128, 256, 512, 2048, 8192),
    "unfused": spectra(1, 1000, 3000, 4410, 10000, 16384, 65536, 100000, 1 << 20, 1 << 24),
    "bluestein": spectra(0.5, 1009, 4099, 65537),
    "untuned": (
        Row(Job("spectrum", 2048, "cs16")),
        Row(Job("spectrum", 1024, "s16")),
        Row(Job("spectrum", 512, "cf32")),
        Row(Job("spectrum", 1024, overlap=0.5)),
        Row(Job("spectrum", 1024, skew=1)),
        Row(Job("spectrum", 1024, rows=100)),
        Row(Job("spectrum", 1024, remove_mean=True)),
        Row(Job("spectrum", 1024, samples=1 << 21)),
        Row(Job("spectrum", 1024, samples=1 << 16)),
    ),
    "host": (),  # from host memory to a GPU, beside plain copies
}
