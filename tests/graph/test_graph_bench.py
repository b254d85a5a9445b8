"""The graph benchmarks, run briefly. No test judges a time."""

import json
import sys

import numpy as np
import pytest
from scipy.sparse import csgraph
from support import BUILD, ROOT, lockstep, run


def test_the_benchmark_prints_and_checks_the_tables_of_the_cpu():
    options = ("--graph", "--only", "cpu", "--scale", 0.02, "--seconds", 0.001, "--build", BUILD)
    printed = run(
        sys.executable, ROOT / "bench" / "peers.py", *options, env={"LOCKSTEP_TEST_DATA": ""}
    )
    for row in ("82 nodes", "SciPy/f32", "roads", "to SciPy", "mesh"):
        assert f"\n  {row} " in printed


def test_the_tables_of_gpus_hold_on_any_device(monkeypatch, capsys):
    monkeypatch.syspath_prepend(ROOT / "bench")
    import graph_gpu
    import library

    bench = graph_gpu.GpuBench(library.Library(BUILD), ["cpu", "reference"], 1e-4, 0.005)
    bench.distances()
    bench.kinds()
    bench.closure()
    assert not bench.differed
    assert capsys.readouterr().out.count("\n  reference f64 ") == 4


def test_sampled_rows_are_judged_rightly(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "bench")
    import graph_inputs

    graph = graph_inputs.Dense("whole", 60)
    distances, before = csgraph.dijkstra(graph.matrix, indices=59, return_predecessors=True)
    np.testing.assert_array_equal(graph.distances[59], distances)
    assert graph.leads_back(59, before, 0)
    before[distances[:59].argmin()] = distances.argmax()
    assert not graph.leads_back(59, before, 0)


@pytest.mark.parametrize(("family", "case"), [("closure", "dag-paths"), ("paths", "roads")])
def test_the_command_times_and_checks_a_case(family, case):
    options = ("--case", case, "--device", "cpu", "--seconds", 0.001, "--limit", 0.001, "--json")
    rows = json.loads(lockstep("bench", family, *options).stdout)["results"]
    assert not rows[0]["timed"]  # the basic variant
    assert rows[-1]["matched"]
