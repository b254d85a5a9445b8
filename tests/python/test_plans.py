"""Explicit and cached plans, under threads and pickling."""

import copy
import pickle
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import lockstep as lk
import numpy as np
import pytest
from support import assert_same_bits, noise


def test_a_plan_takes_any_layout_and_batch_of_its_size(framework, pair):
    expected = lk.stereo(*pair, disparities=16)
    plan = lk.StereoPlan(framework.put(pair[0]), disparities=16)
    assert_same_bits(framework.get(plan(*map(framework.put, pair))), expected)
    batches = [framework.put(np.array([np.dstack([each] * 3)] * 2)) for each in pair]
    assert_same_bits(framework.get(plan(*batches, check=True)), np.array([expected] * 2))


def test_a_plan_refuses_other_images(pair):
    plan = lk.StereoPlan(pair[0])
    with pytest.raises(ValueError, match=r"left .* \(47, 80\), but must hold \(48, 80\)"):
        plan(*(each[1:] for each in pair))
    with pytest.raises(ValueError, match="left must be uint8, not uint16"):
        plan(*(each.astype(np.uint16) for each in pair))
    with pytest.raises(ValueError, match="runs takes"):
        lk.StereoPlan(pair[0], runs=0)


@pytest.mark.parametrize(
    "clone", [copy.copy, copy.deepcopy, lambda x: pickle.loads(pickle.dumps(x))]
)
def test_plans_functions_and_devices_pickle(framework, pair, clone):
    given = [framework.put(each) for each in pair]
    plan = lk.StereoPlan(given[0], disparities=9, speckle=False)
    twin = clone(plan)
    assert (twin.device, twin.options) == (plan.device, plan.options)
    assert repr(twin) == "<StereoPlan for images of shape (48, 80), disparities=9, speckle=False>"
    del plan
    expected = clone(lk.stereo)(*pair, disparities=9, speckle=False, device=clone(lk.devices()[0]))
    assert_same_bits(framework.get(twin(*given)), expected)


def test_the_cache_tells_requests_apart():
    """There are more of them than it holds, and each differs from another in one thing."""
    requests = [
        ([noise(shape, seed, dtype) for seed in (1, 2)], {"raw": True, name: value})
        for shape in ((12, 20), (20, 12))
        for dtype in (np.uint8, np.uint16)
        for name, values in (("window", (3, 5, 7, 9, 11)), ("disparities", (3, 5, 7, 9, 11)))
        for value in values
    ]
    expected = [lk.StereoPlan(images[0], **options)(*images) for images, options in requests]
    for turn, index in enumerate(np.random.default_rng(1).integers(len(requests), size=400)):
        images, options = requests[index]
        assert_same_bits(lk.stereo(*images, **options), expected[index])
        if turn == 200:
            lk.clear_cache()


def test_threads_share_functions_and_plans(framework):
    host = [[noise((60, 90, 3), 2 * i + side) for side in (0, 1)] for i in range(8)]
    expected = [lk.stereo(*each, raw=True) for each in host]
    given = [[framework.put(each) for each in images] for images in host]
    plan = lk.StereoPlan(given[0][0], raw=True)

    def work(i):
        for turn in range(30):
            result = plan(*given[i]) if turn % 2 else lk.stereo(*given[i], raw=True)
            assert_same_bits(framework.get(result), expected[i])
            if i == 0 and turn % 10 == 0:
                lk.clear_cache()

    with ThreadPoolExecutor(8) as threads:
        list(threads.map(work, range(8)))


def test_python_runs_during_a_call():
    """Only while the call has let go of the GIL can a part-filled result be seen."""
    image = noise((200, 200), 1)
    out = np.full(image.shape, -1, np.float32)
    options = {"out": out, "device": "reference", "raw": True, "disparities": 64}
    worker = threading.Thread(target=lk.stereo, args=(image, image), kwargs=options)
    worker.start()
    seen = set()
    while worker.is_alive():
        seen.add((out[0, 0], out[-1, -1]))
        time.sleep(0.001)
    assert (0, -1) in seen
