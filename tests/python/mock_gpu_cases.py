"""What the package asks of CUDA, seen through the mock driver, on which kernels do nothing."""

import ctypes
from ctypes import byref, c_int, c_size_t, c_uint8, c_void_p
from pathlib import Path

import lockstep as lk
import numpy as np
import pytest
from producers import Exchanged, Exported

BASIC = {"variant": "basic"}  # one program serves every size
SHAPE = (10, 12)
cuda = ctypes.CDLL("libcuda.so.1")
launches = []
spy = ctypes.CFUNCTYPE(None, c_void_p, c_void_p)(lambda *where: launches.append(where))
c_void_p.in_dll(cuda, "mock_cuda_spy").value = ctypes.cast(spy, c_void_p).value


class Counts(ctypes.Structure):
    _fields_ = tuple((name, c_int) for name in ("fail_in", "live", "commands", "waits"))


counts = Counts.in_dll(cuda, "mock_cuda")


@pytest.fixture(autouse=True)
def _start_afresh():
    lk.clear_cache()
    launches.clear()


def context_of(gpu):
    context = c_void_p()
    cuda.cuDevicePrimaryCtxRetain(byref(context), gpu)
    return context.value


def new_stream():
    stream = c_void_p()
    cuda.cuStreamCreate(byref(stream), 1)
    return stream.value


def on_gpu(kind, gpu, shape=SHAPE, dtype=np.uint8):
    size, data = int(np.prod(shape)) * np.dtype(dtype).itemsize, c_void_p()
    cuda.cuCtxPushCurrent_v2(c_void_p(context_of(gpu)))
    cuda.cuMemAlloc_v2(byref(data), c_size_t(size))
    cuda.cuCtxPopCurrent_v2(byref(c_void_p()))
    memory = np.frombuffer((c_uint8 * size).from_address(data.value), dtype)
    return kind(memory.reshape(shape), device=(2, gpu))


class Framework(Exchanged):
    """With the array API's way to allocate."""

    uint8, float32, complex64 = np.uint8, np.float32, np.complex64

    def __array_namespace__(self):
        return self

    def empty(self, shape, dtype, device):
        return on_gpu(Framework, device[1], shape, dtype)


def test_auto_moves_a_loop_to_the_gpu_and_nvrtc_comes_from_the_wheel():
    """It is first, so no GPU has started. The plain CPU kernels soon repay one."""
    image, maps = np.zeros((60, 80), np.uint8), Path("/proc/self/maps")
    options = {"window": 31, "threads": 1, **BASIC}
    lk.stereo(image, image, **options)
    assert "libnvrtc" not in maps.read_text()
    for _ in range(10):
        lk.stereo(image, image, **options)
    assert launches
    assert "site-packages/nvidia/cu13/lib/libnvrtc.so.13" in maps.read_text()


def test_auto_counts_a_batch_and_a_plans_runs():
    image = np.zeros((60, 80), np.uint8)
    options = {"window": 15, "threads": 1, **BASIC}
    assert lk.StereoPlan(image, runs=1, **options).device == "cpu"
    assert lk.StereoPlan(image, **options).device == "cuda:0"
    lk.stereo(image, image, **options)
    assert not launches
    lk.stereo(*[np.broadcast_to(image, (100, 60, 80))] * 2, **options)
    assert launches


@pytest.mark.parametrize("device", [None, "auto", "cuda", "cuda:1"])
def test_work_is_only_queued_on_the_arrays_gpu_and_current_stream(device):
    stream = new_stream()
    Exchanged.current_streams = {(2, 1): stream}
    left, right = on_gpu(Framework, 1, (2, *SHAPE, 3)), on_gpu(Framework, 1, (2, *SHAPE))
    waits = counts.waits
    result = lk.stereo(left, right, device=device, **BASIC)
    assert (type(result), result.device, result.array.shape) == (Framework, (2, 1), (2, *SHAPE))
    assert set(launches) == {(context_of(1), stream)}
    assert counts.waits == waits
    assert left.streams == right.streams == [-1]


def test_masks_confidence_and_depth_stay_on_the_gpu_and_its_stream():
    stream = new_stream()
    Exchanged.current_streams = {(2, 1): stream}
    images, mask = on_gpu(Framework, 1, (2, *SHAPE)), on_gpu(Framework, 1, dtype=np.bool_)
    waits = counts.waits
    maps = lk.stereo(images, images, method="sgm", mask=mask, confidence=True, **BASIC)
    launched = len(launches)
    depth, cloud = (convert(maps[0], focal=9, baseline=1) for convert in (lk.depth, lk.cloud))
    assert len(launches) == launched + 4
    assert {(type(each), each.device) for each in (*maps, depth, cloud)} == {(Framework, (2, 1))}
    assert cloud.array.shape == (2, *SHAPE, 3)
    assert set(launches) == {(context_of(1), stream)}
    assert counts.waits == waits
    with pytest.raises(ValueError, match="mask is on the host, but left is on cuda:1"):
        lk.stereo(images, images, mask=np.ones(SHAPE, bool), **BASIC)


@pytest.mark.parametrize("on_side_stream", [False, True])
def test_another_framework_is_ordered_before_and_after(on_side_stream):
    stream = new_stream() if on_side_stream else None
    Exchanged.current_streams = {(2, 0): stream}
    right, waits = on_gpu(Exported, 0), counts.waits
    lk.stereo(on_gpu(Framework, 0), right, **BASIC)
    assert right.streams == [stream or 1]
    assert counts.waits == waits + 1


def test_a_producer_without_a_stream_gets_the_default_one_and_a_wait():
    image, out, waits = on_gpu(Exported, 0), on_gpu(Exported, 0, dtype=np.float32), counts.waits
    lk.stereo(image, image, out=out, **BASIC)
    assert set(launches) == {(context_of(0), None)}
    assert (image.streams, counts.waits) == ([None, 1], waits + 1)
    with pytest.raises(ValueError, match="give out="):
        lk.stereo(image, image, **BASIC)


@pytest.mark.parametrize(("device", "words"), [("cpu", "on a GPU"), ("cuda:0", "another device")])
def test_arrays_stay_on_their_gpu(device, words):
    Exchanged.current_streams = None
    image = on_gpu(Framework, 1)
    with pytest.raises(ValueError, match=words):
        lk.stereo(image, image, device=device, **BASIC)


def plan_for(rows, columns):
    """An empty batch makes a plan and runs nothing."""
    batch = np.empty((0, rows, columns), np.uint8)
    lk.stereo(batch, batch, device="cuda", raw=True, **BASIC)


def test_the_cache_is_reused_and_bounded_in_number_and_size():
    empty = counts.live
    plan_for(9, 9)
    each = counts.live - empty
    plan_for(9, 9)
    assert counts.live == empty + each
    for rows in range(10, 60):
        plan_for(rows, 9)
    assert counts.live == empty + 32 * each
    lk.clear_cache()
    assert counts.live == empty
    plan_for(8000, 8000)
    large = counts.live
    plan_for(8001, 8000)
    assert counts.live == large


def test_the_cache_counts_sgms_costs():
    image, out = (on_gpu(Framework, 0, (1000, 1000), each) for each in (np.uint8, np.float32))
    live = []
    for p1 in (1, 2):
        lk.stereo(image, image, out=out, method="sgm", disparities=1100, p1=p1, **BASIC)
        live.append(counts.live)
    assert live[0] == live[1]


def test_a_deleted_plan_frees_its_memory():
    before = counts.live
    plan = lk.StereoPlan(np.zeros(SHAPE, np.uint8), device="cuda", **BASIC)
    assert counts.live > before
    del plan
    assert counts.live == before


def test_each_driver_failure_is_an_exception_that_leaks_nothing():
    image, before, raised = np.zeros(SHAPE, np.uint8), counts.live, set()
    for call in range(1, 60):
        counts.fail_in = call
        try:
            lk.stereo(image, image, device="cuda", raw=True, **BASIC)
        except (MemoryError, RuntimeError) as error:
            raised.add(type(error))
        counts.fail_in = 0
        lk.clear_cache()
        assert counts.live == before
    assert raised == {MemoryError, RuntimeError}


def test_the_cache_gives_way_when_memory_runs_out():
    plan_for(9, 9)
    with_one = counts.live
    counts.fail_in = 1
    plan_for(10, 9)
    assert (counts.fail_in, counts.live) == (0, with_one)


def test_plans_on_two_streams_do_not_wait_for_each_other():
    image = on_gpu(Framework, 0, (*SHAPE, 3))
    for _ in range(2):
        Exchanged.current_streams, commands = {(2, 0): new_stream()}, counts.commands
        lk.StereoPlan(image, **BASIC)(image, image)
        assert counts.commands == commands + 1  # the plan marks its end, and follows nothing


def test_samples_are_only_queued_on_their_gpu_and_current_stream():
    stream = new_stream()
    Exchanged.current_streams = {(2, 1): stream}
    raw = on_gpu(Framework, 1, (256,))
    lk.fft(raw, format="cu8", size=16, **BASIC)  # planning waits for its tables
    waits = counts.waits
    launches.clear()
    result = lk.fft(raw, format="cu8", size=16, **BASIC)
    assert (type(result), result.device) == (Framework, (2, 1))
    assert (result.array.shape, result.array.dtype) == ((8, 16), np.complex64)
    assert set(launches) == {(context_of(1), stream)}
    assert (raw.streams, counts.waits) == ([-1, -1], waits)


def test_samples_of_a_producer_without_a_stream_are_waited_for():
    raw, out = on_gpu(Exported, 0, (64,)), on_gpu(Exported, 0, (64,), np.float32)
    lk.convert(raw, format="u8", out=out, **BASIC)
    waits = counts.waits
    lk.convert(raw, format="u8", out=out, **BASIC)
    assert counts.waits == waits + 1
    with pytest.raises(ValueError, match="must be contiguous"):
        lk.convert(Exported(raw.array[::2], raw.device), format="u8", **BASIC)


def test_a_stream_follows_its_chunks_and_frees_its_memory():
    stream = new_stream()
    Exchanged.current_streams = {(2, 1): stream}
    chunk, out = on_gpu(Framework, 1, (250,)), on_gpu(Framework, 1, (16,), np.float32)
    before = counts.live
    welch = lk.SpectrumStream(format="cu8", size=16, **BASIC)
    welch.push(chunk)
    assert (welch.device, set(launches)) == ("cuda:1", {(context_of(1), stream)})
    assert welch.spectrum(out=out) is out
    assert welch.spectrum().device == (2, 1)
    del welch
    assert counts.live == before + 2  # the stand-in never frees the two arrays that it made


def test_samples_of_like_length_share_a_plan():
    lk.convert(bytes(70_000), format="u8", device="cuda", **BASIC)
    with_one = counts.live
    lk.convert(bytes(120_000), format="u8", skip=7, device="cuda", **BASIC)
    assert counts.live == with_one
