"""Each kind of array behind one interface. Those that are installed are tested."""

import importlib.util
import os
from collections.abc import Callable
from dataclasses import dataclass

import lockstep as lk
import numpy as np
import pytest

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


@dataclass
class Framework:
    xp: object  # its module, for permute_dims() and the like
    put: Callable  # a copy of a NumPy array
    get: Callable  # and back
    reverses: bool = True  # whether a slice may have a negative step
    mutable: bool = True

    def permute(self, array, axes):
        return (getattr(self.xp, "permute_dims", None) or self.xp.permute)(array, axes)


def require_cuda():
    if not any(each.available and each.name == "cuda:0" for each in lk.devices()):
        pytest.skip("no CUDA device")


def torch_on(device):
    if device == "cuda":
        require_cuda()
    torch = pytest.importorskip("torch")
    return Framework(
        torch,
        lambda array: torch.from_numpy(array.copy()).to(device),
        lambda tensor: tensor.cpu().numpy(),
        reverses=False,
    )


def cupy():
    require_cuda()
    xp = pytest.importorskip("cupy")
    return Framework(xp, xp.array, xp.asnumpy)


def jax():
    xp = pytest.importorskip("jax.numpy")
    return Framework(xp, xp.array, np.asarray, mutable=False)


def standard():
    xp = pytest.importorskip("array_api_strict")
    return Framework(xp, lambda array: xp.asarray(array, copy=True), np.from_dlpack)


KINDS = (
    ("numpy", "numpy", lambda: Framework(np, np.array, np.asarray)),
    ("array-api", "array_api_strict", standard),
    ("torch", "torch", lambda: torch_on("cpu")),
    ("torch-cuda", "torch", lambda: torch_on("cuda")),
    ("cupy", "cupy", cupy),
    ("jax", "jax", jax),
)
FRAMEWORKS = {name: make for name, module, make in KINDS if importlib.util.find_spec(module)}
