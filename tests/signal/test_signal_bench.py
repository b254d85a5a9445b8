"""The signal family's benchmarks, run briefly. No test judges a time."""

import json
import sys

from support import BUILD, ROOT, lockstep, run

SCRIPT = """
import pathlib, sys
sys.path.insert(0, sys.argv[1])
import library, spectra, spectra_rows
build = pathlib.Path(sys.argv[2])
rows = [row for rows in spectra_rows.SECTIONS.values() for row in rows if not row.job.samples]
sections = {"some": [row for row in rows if row.job.size in (1, 16, 1024)]}
sys.exit(spectra.measure(library.Library(build), build, ["cpu"], 0.001, sections, (1 << 18, 0)))
"""


def test_the_benchmark_gives_its_peers_the_same_work():
    printed = run(sys.executable, "-c", SCRIPT, ROOT / "bench", BUILD)
    for words in ("same as reference", "VOLK + FFTW", "SciPy", "100 rows"):
        assert words in printed


def test_the_command_times_and_checks_a_case():
    options = ("--case", "fft-1024", "--device", "cpu", "--variant", "basic", "--limit", 100)
    printed = lockstep("bench", "signal", *options, "--seconds", 0.001, "--json").stdout
    (row,) = json.loads(printed)["results"]
    assert row["matched"]
    assert row["description"] == "FFT of 4194304 cu8, radio, size 1024, hop 1024, boxcar"
