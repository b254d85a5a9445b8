"""What graphs ask of CUDA, seen through the mock driver, on which kernels do nothing."""

import lockstep as lk
import numpy as np
import pytest
from mock_gpu_cases import BASIC, Framework, context_of, counts, launches, new_stream, on_gpu
from producers import Exchanged

BLOCKED = {"method": "blocked", **BASIC}


def test_a_graph_on_a_gpu_stays_there():
    Exchanged.current_streams = {(2, 1): new_stream()}
    graph = on_gpu(Framework, 1, (9, 9))
    graph.array[:] = 1
    launches.clear()
    bits = lk.closure(graph, packed=True, **BLOCKED)
    assert (type(bits), bits.device, bits.array.shape) == (Framework, (2, 1), (9, 2))
    assert {context for context, _ in launches} == {context_of(1)}
    with pytest.raises(ValueError, match="on a GPU"):
        lk.closure(graph, packed=True, device="cpu")


def test_a_dense_graphs_plan_serves_the_next_until_the_cache_is_cleared():
    graph = np.ones((9, 9), bool)
    lk.closure(graph, device="cuda", **BLOCKED)  # what the GPU keeps for good
    lk.clear_cache()
    before = counts.live
    lk.closure(graph, device="cuda", **BLOCKED)
    kept = counts.live
    lk.closure(~graph, device="cuda", **BLOCKED)
    assert counts.live == kept > before
    lk.clear_cache()
    assert counts.live == before
