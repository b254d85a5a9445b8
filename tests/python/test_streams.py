"""Ordering on a real GPU: a call follows a producer that is still running on a side stream."""

import lockstep as lk
import numpy as np
import pytest
from frameworks import cupy, torch_on
from matrices import assert_exact, numbers, scattered
from support import assert_same_bits, noise

SPIN_CYCLES = 400_000_000  # a fifth of a second
SPIN = """extern "C" __global__ void spin(long long cycles) {
    for (long long start = clock64(); clock64() - start < cycles;) {}
}"""


class Torch:
    def __init__(self):
        self.framework = torch_on("cuda")
        self.torch = self.framework.xp
        self.stream = self.torch.cuda.Stream()
        self.synchronize, self.done = self.torch.cuda.synchronize, self.stream.query

    def side(self):
        return self.torch.cuda.stream(self.stream)

    def spin(self):
        self.torch.cuda._sleep(SPIN_CYCLES)


class Cupy:
    def __init__(self):
        self.framework = cupy()
        cuda = self.framework.xp.cuda
        self.stream = cuda.Stream(non_blocking=True)
        self.synchronize, self.done = cuda.runtime.deviceSynchronize, lambda: self.stream.done
        self.kernel = self.framework.xp.RawKernel(SPIN, "spin")

    def side(self):
        return self.stream

    def spin(self):
        self.kernel((1,), (1,), (np.int64(SPIN_CYCLES),))


class TorchWithoutTable(Torch):
    """As releases before the exchange table are."""


@pytest.fixture(params=[Torch, Cupy, TorchWithoutTable])
def producer(request, monkeypatch):
    made = request.param()
    if request.param is not TorchWithoutTable:
        yield made
        return
    monkeypatch.setattr(lk._kinds, "_exchange_of", lambda cls: None)
    forget_kinds()
    yield made
    monkeypatch.undo()
    forget_kinds()


def forget_kinds():
    lk._kinds.kind_of.cache_clear()
    lk._kinds._torch_kind.cache_clear()
    lk.stereo(*[np.zeros((1, 1), np.uint8)] * 2)  # displaces the extension's latest kind


def start_producing(producer, source, target):
    """Call it on the side stream. `target` is zero until the spin ends."""
    target[...] = 0
    producer.synchronize()
    producer.spin()
    target[...] = source


@pytest.mark.parametrize("shape", [(300, 400), (2, 300, 400, 3)])
def test_a_call_is_queued_on_the_current_stream(producer, shape):
    host = noise(shape, 1), noise(shape, 2)
    source, left, right = map(producer.framework.put, (host[0], *host))
    with producer.side():
        for _ in range(2):  # the first time round builds kernels and fills allocators
            start_producing(producer, source, left)
            result = lk.stereo(left, right, raw=True)
            queued = not producer.done()
            found = producer.framework.get(result)
            del result
    assert queued
    assert_same_bits(found, lk.stereo(*host, raw=True, device="cpu"))


def test_a_sparse_product_is_queued_on_the_current_stream(producer):
    host, vector = scattered(), numbers(45)
    matrix, (source, x) = lk.SparseMatrix(host), map(producer.framework.put, (vector, vector))
    with producer.side():
        for _ in range(2):
            start_producing(producer, source, x)
            result = matrix @ x
            queued = not producer.done()
            found = producer.framework.get(result)
            del result
    assert queued
    assert_exact(found, host @ vector)


@pytest.mark.parametrize(("first", "second"), [(Torch, Cupy), (Cupy, Torch)])
def test_two_frameworks_on_two_streams(first, second):
    first, second = first(), second()
    host = noise((300, 400), 1), noise((300, 400), 2)
    left = first.framework.put(host[0])
    source, right = (second.framework.put(host[1]) for _ in range(2))
    out = second.framework.put(np.zeros((300, 400), np.float32))
    lk.stereo(left, left, raw=True)
    with first.side(), second.side():
        start_producing(second, source, right)
        found = second.framework.get(lk.stereo(left, right, raw=True, out=out))
    assert_same_bits(found, lk.stereo(*host, raw=True, device="cpu"))


def test_one_plan_on_two_streams():
    slow, quick = Torch(), Torch()
    host = [noise((300, 400, 3), seed) for seed in range(3)]
    a, b, c = map(slow.framework.put, host)
    plan = lk.StereoPlan(a, raw=True)
    plan(a, b)
    slow.synchronize()
    with slow.side():
        slow.spin()
        first = plan(a, b)
    with quick.side():
        second = plan(b, c)
    slow.synchronize()
    for found, images in ((first, host[:2]), (second, host[1:])):
        assert_same_bits(slow.framework.get(found), lk.stereo(*images, raw=True, device="cpu"))
