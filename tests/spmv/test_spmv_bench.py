"""The sparse product's benchmarks, run briefly. No test judges a time."""

import json
import sys

import numpy as np
import pytest
from support import BUILD, ROOT, lockstep, run


def test_the_benchmark_prints_each_table():
    options = ("--spmv", "--scale", 0.001, "--seconds", 0.001, "--device", "cpu", "--build", BUILD)
    printed = run(sys.executable, ROOT / "bench" / "peers.py", *options, "--type", "float32")
    assert printed.count("\n  circuit, float32") == 3
    assert "\n  pattern.mtx" in printed


def test_the_peers_get_the_same_matrix_and_are_checked(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "bench")
    import library
    import suite

    matrix = suite.Matrix(library.Library(BUILD), "program", 0.001)
    matrix.set_values("program", "float64")
    y = suite.to_scipy(matrix.sparse) @ matrix.x
    matrix.check(y)
    starts, columns, values = matrix.sliced(4)
    rows = np.repeat(32 * np.arange(len(starts) - 1), np.diff(starts)) + np.arange(starts[-1]) % 32
    stored = columns >= 0
    matrix.check(np.bincount(rows[stored], (values * matrix.x[columns])[stored]))
    assert matrix.sliced(1) is None
    y[77] += 1e-9
    with pytest.raises(RuntimeError, match="row 77"):
        matrix.check(y)
    matrix.close()


def test_the_command_times_and_checks_a_case():
    options = ("--case", "circuit", "--device", "cpu", "--variant", "basic", "--seconds", 0.001)
    (row,) = json.loads(lockstep("bench", "spmv", *options, "--json").stdout)["results"]
    assert (row["matched"], row["compared_with"]) == (True, "reference")
    assert row["description"] == "circuit at scale 0.125, float64"
