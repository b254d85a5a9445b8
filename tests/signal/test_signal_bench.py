"""The signal family's benchmarks, run briefly. No test judges a time."""

import json
import sys

from support import BUILD, ROOT, lockstep, run

SCRIPT = """
import pathlib, sys
sys.path.insert(0, sys.argv[1])
import library, spectra, spectra_rows
build = pathlib.Path(sys.argv[2])
sections = {
    name: [row for row in rows if row.job.size <= 1024 and not row.job.samples]
    for name, rows in spectra_rows.SECTIONS.items()
}
sys.exit(spectra.measure(library.Library(build), build, ["cpu"], 0.001, sections, (1 << 21, 0)))
"""


def test_the_benchmark_gives_its_peers_the_same_work():
    printed = run(sys.executable, "-c", SCRIPT, ROOT / "bench", BUILD)
    for words in ("same as reference", "VOLK + FFTW", "SciPy", "1000 rows"):
        assert words in printed


def test_the_command_times_and_checks_a_case():
    options = ("--case", "fft-1024", "--device", "cpu", "--variant", "basic", "--limit", 100)
    printed = lockstep("bench", "signal", *options, "--seconds", 0.001, "--json").stdout
    (row,) = json.loads(printed)["results"]
    assert row["matched"]
    assert row["description"] == "FFT of 4194304 cu8, radio, size 1024, hop 1024, boxcar"
