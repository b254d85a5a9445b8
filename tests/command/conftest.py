"""Each test runs in a folder of its own, which holds a small generated pair."""

import pytest
from PIL import Image
from support import make_pair


@pytest.fixture(autouse=True)
def pair(tmp_path, monkeypatch):
    """Writes left.png and right.png, and returns them as arrays with their truth."""
    monkeypatch.chdir(tmp_path)
    left, right, truth = make_pair()
    Image.fromarray(left).save("left.png")
    Image.fromarray(right).save("right.png")
    return left, right, truth
