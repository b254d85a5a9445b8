"""Runs the mock_gpu_*cases.py files in an interpreter whose NVIDIA driver is the mock."""

import sys
from pathlib import Path

import pytest
from support import BUILD, run


def test_the_cases_on_a_mock_driver(tmp_path):
    mock = BUILD / "tests" / "runtime" / "mock"
    if not mock.exists():
        pytest.skip("the mock driver is not built")
    pytest.importorskip("nvidia")
    env = {
        "LD_LIBRARY_PATH": str(mock),
        "OCL_ICD_VENDORS": "/nonexistent",
        "OCL_ICD_FILENAMES": "/nonexistent",
        "LOCKSTEP_NVRTC": "",
        "LOCKSTEP_CACHE": str(tmp_path),
    }
    cases = sorted(Path(__file__).parent.glob("mock_gpu_*cases.py"))
    printed = run(sys.executable, "-m", "pytest", "-p", "no:cacheprovider", *cases, env=env)
    assert "skipped" not in printed
