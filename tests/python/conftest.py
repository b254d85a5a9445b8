"""A generated pair, and each kind of array that this machine has."""

import pytest
from frameworks import FRAMEWORKS
from support import make_pair


@pytest.fixture(autouse=True)
def _no_default_device(monkeypatch):
    monkeypatch.delenv("LOCKSTEP_DEVICE", raising=False)


@pytest.fixture
def pair():
    return make_pair(48, 80)[:2]


@pytest.fixture(params=FRAMEWORKS)
def framework(request):
    return FRAMEWORKS[request.param]()
