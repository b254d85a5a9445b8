"""Finds a tone in a radio's bytes, in one call and then as they arrive."""

import lockstep as lk
import numpy as np

RATE, CENTER, TONE = 2.4e6, 433.92e6, 300e3

tone = np.exp(2j * np.pi * TONE / RATE * np.arange(100_000))
noise = np.random.default_rng(1).normal(0, 10, 2 * len(tone))
raw = (127.4 + 20 * tone.view(float) + noise).round().astype(np.uint8).tobytes()

power = lk.spectrum(raw, format="cu8", size=4096, rate=RATE)
hertz = lk.frequencies(4096, rate=RATE, center=CENTER)
print(f"peak at {hertz[power.argmax()] / 1e6:.2f} MHz")

# Chunks may end anywhere, even between I and Q.
stream = lk.SpectrumStream(format="cu8", size=4096, rate=RATE, total_bytes=len(raw))
for start in range(0, len(raw), 9999):
    stream.push(raw[start : start + 9999])
print(f"{stream.frames} frames, the same bits: {np.array_equal(stream.spectrum(), power)}")
