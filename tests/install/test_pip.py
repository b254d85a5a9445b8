"""Each way to install the package, into a new virtual environment outside the checkout."""

import re
import shutil
import sys
import zipfile

import pytest
from support import ROOT, readme_example, run

# Neither the tests' own copy of the package nor any codec can be found.
CLEAN = {"PYTHONPATH": "", "PKG_CONFIG_LIBDIR": "/nonexistent", "PKG_CONFIG_PATH": ""}


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A repository with the working tree's files, committed or not."""
    folder = tmp_path_factory.mktemp("source") / "lockstep"
    shutil.copytree(ROOT, folder, ignore=shutil.ignore_patterns("build*", ".*", "__pycache__"))
    run("git", "init", "--quiet", cwd=folder)
    run("git", "add", ".", cwd=folder)
    identity = ("-c", "user.name=test", "-c", "user.email=test@localhost")
    run("git", *identity, "commit", "--quiet", "--no-gpg-sign", "--message=all", cwd=folder)
    return folder


def install_and_use(folder, requirement, cwd=None):
    run(sys.executable, "-m", "venv", folder / "venv")
    python = folder / "venv" / "bin" / "python"
    run(python, "-m", "pip", "install", "--no-compile", requirement, env=CLEAN, cwd=cwd)
    script = readme_example("python") + "print(lk.__file__, lk.__version__)"
    answer, location = run(python, "-c", script, env=CLEAN, cwd=folder).splitlines()
    assert answer == "7.0"
    path, version = location.split()
    assert path.startswith(str(folder / "venv"))
    assert f"Version: {version}\n" in run(python, "-m", "pip", "show", "lockstep", env=CLEAN)


def test_from_a_folder_with_the_cuda_extra(source, tmp_path):
    install_and_use(tmp_path, ".[cuda]", cwd=source)
    assert list(tmp_path.glob("venv/lib/*/site-packages/nvidia/cu13/lib/libnvrtc.so.13"))


def test_from_git(source, tmp_path):
    install_and_use(tmp_path, f"git+{source.as_uri()}")


def test_from_a_wheel_built_from_the_sdist(source, tmp_path):
    run(sys.executable, "-m", "build", "--outdir", tmp_path, source, env=CLEAN)
    [wheel] = tmp_path.glob("lockstep-*-cp311-abi3-*.whl")
    install_and_use(tmp_path, wheel)
    with zipfile.ZipFile(wheel) as archive:
        names = {name for name in archive.namelist() if ".dist-info/" not in name}
        extension = archive.extract("lockstep/_core.abi3.so", tmp_path)
    assert {"lockstep/py.typed", "lockstep/_core.pyi"} <= names
    assert all(name.startswith("lockstep/") for name in names)
    needed = re.findall(r"NEEDED.*\[(\w+)", run("readelf", "--dynamic", extension))
    assert set(needed) <= {"libc", "libm", "libdl", "libpthread", "ld"}
    exported = run("nm", "--dynamic", "--defined-only", "--just-symbols", extension)
    assert exported.split() == ["PyInit__core"]
