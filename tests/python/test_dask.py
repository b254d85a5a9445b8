"""The Dask examples, on a cluster of separate processes."""

import os
import runpy
import sys

import lockstep as lk
import numpy as np
import pytest
from support import ROOT, assert_same_bits, noise, run

da = pytest.importorskip("dask.array")
distributed = pytest.importorskip("distributed")
EXAMPLE = ROOT / "examples" / "dask_frames.py"


@pytest.fixture(scope="module")
def client():
    options = {"n_workers": 2, "threads_per_worker": 2, "dashboard_address": None}
    with distributed.LocalCluster(**options) as cluster, distributed.Client(cluster) as client:
        assert len({os.getpid(), *client.run(os.getpid).values()}) == 3
        yield client


@pytest.mark.parametrize("channels", [(), (3,)])
def test_a_cluster_gives_the_bits_of_one_process(client, channels):
    dots = noise((7, 50, 76, *channels), 1)
    left, right = dots[:, :, :70], dots[:, :, 6:]
    stereo_frames = runpy.run_path(EXAMPLE)["stereo_frames"]
    lazy = stereo_frames(
        da.from_array(left, chunks={0: 2, 1: 30}), da.from_array(right, chunks=40), window=5
    )
    assert lazy.chunks == ((2, 2, 2, 1), (50,), (70,))
    assert_same_bits(client.compute(lazy).result(), lk.stereo(left, right, window=5))


def test_the_manuals_one_line(client):
    host = noise((4, 20, 30), 1), noise((4, 20, 30), 2)
    left, right = (da.from_array(each, chunks=(1, -1, -1)) for each in host)
    lazy = da.map_blocks(lk.stereo, left, right, dtype="float32", threads=1)
    assert_same_bits(client.compute(lazy).result(), lk.stereo(*host))


@pytest.mark.parametrize("device", ["auto", *(each.name for each in lk.devices() if each.is_gpu)])
def test_a_plan_travels_to_the_workers(client, pair, device):
    plan = lk.StereoPlan(pair[0], disparities=16, device=device)
    for worker in client.nthreads():
        result = client.submit(plan, *pair, workers=[worker], pure=False).result()
        assert_same_bits(result, plan(*pair))


def test_the_example_runs(client):
    printed = run(sys.executable, EXAMPLE, client.scheduler.address)
    np.testing.assert_array_equal(np.array(printed.split(":")[1].split(), float), range(16))


def test_a_lazy_array_is_not_computed_by_mistake():
    frames = da.zeros((4, 20, 30), dtype=np.uint8)
    with pytest.raises(ValueError, match="map_blocks"):
        lk.stereo(frames, frames)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"size": 7, "output": "dx"},
        {"border": "valid", "size": 5},
        {"border": "zero", "threshold": 400},
    ],
)
def test_tiles_with_overlap_give_the_bits_of_one_call(client, options):
    image = noise((91, 122), 1)
    sobel_tiles = runpy.run_path(EXAMPLE.with_name("dask_tiles.py"))["sobel_tiles"]
    lazy = sobel_tiles(da.from_array(image, chunks=(30, 40)), **options)
    assert_same_bits(client.compute(lazy).result(), lk.sobel(image, **options))


def test_the_tiles_example_runs(client):
    printed = run(sys.executable, EXAMPLE.with_name("dask_tiles.py"), client.scheduler.address)
    lines = 2 * 7  # of pixels each way, on both sides of the board's inner edges
    assert printed.split()[-1] == str(2 * lines * 4096 - lines * lines)
