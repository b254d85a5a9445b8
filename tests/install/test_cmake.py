"""`cmake --install`, as a program outside the tree sees it."""

import os

import pytest
from support import BUILD, ROOT, readme_example, run

CC, CXX = os.environ.get("CC", "cc").split(), os.environ.get("CXX", "c++").split()
LANGUAGES = {"c": (*CC, "-std=c23"), "cpp": (*CXX, "-std=c++23")}
STRICT = ("-Wall", "-Wpedantic", "-Werror")
USES_IO = """#include <lockstep/io.h>
int main(void) {
    lk_array image;
    return lk_image_read("absent.png", &image) != LK_ERROR_FILE || !*lk_error_message();
}
"""
PROJECT = """cmake_minimum_required(VERSION 4.4)
project(user C CXX)
set(CMAKE_C_STANDARD 23)
set(CMAKE_CXX_STANDARD 23)
find_package(lockstep 0.1 REQUIRED)
foreach(language c cpp)
  foreach(library lockstep static)
    add_executable(${language}_${library} readme.${language})
    target_link_libraries(${language}_${library} lockstep::${library})
  endforeach()
  add_executable(${language}_io io.${language})
  target_link_libraries(${language}_io lockstep::io)
endforeach()
"""
ANSWER = "disparity 7\n"


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """It is moved after installation, so nothing can rely on where it was."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved")


@pytest.fixture
def libraries(prefix):
    return next(prefix.rglob("liblockstep.so")).parent


@pytest.fixture(autouse=True)
def _sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for language in LANGUAGES:
        (tmp_path / f"readme.{language}").write_text(readme_example("c"))
        (tmp_path / f"io.{language}").write_text(USES_IO)
    (tmp_path / "CMakeLists.txt").write_text(PROJECT)


def test_the_command_and_headers_are_there(prefix):
    assert "cpu" in run(prefix / "bin" / "lockstep", "devices")
    found, wanted = (
        sorted(p.name for p in (top / "include").rglob("*.h")) for top in (prefix, ROOT)
    )
    assert found == wanted


def test_each_header_stands_alone_in_c11(prefix):
    include = prefix / "include"
    run(*CC, "-std=c11", *STRICT, "-fsyntax-only", f"-I{include}", *include.rglob("*.h"))


@pytest.mark.parametrize("name", ["liblockstep.so", "liblockstep_io.so"])
def test_libraries_are_versioned_and_export_only_lk_names(libraries, name):
    dynamic = run("readelf", "--dynamic", libraries / name)
    assert f"soname: [{name}.0]" in dynamic
    assert str(BUILD) not in dynamic
    symbols = run("nm", "--dynamic", "--defined-only", "--just-symbols", libraries / name).split()
    assert {symbol[:3] for symbol in symbols} == {"lk_"}


@pytest.mark.parametrize("language", LANGUAGES)
@pytest.mark.parametrize(
    ("source", "package", "printed"), [("readme", "lockstep", ANSWER), ("io", "lockstep_io", "")]
)
def test_pkg_config(libraries, language, source, package, printed):
    env = {"PKG_CONFIG_PATH": str(libraries / "pkgconfig")}
    flags = run("pkg-config", "--cflags", "--libs", package, env=env).split()
    run(*LANGUAGES[language], *STRICT, f"{source}.{language}", *flags)
    search = os.pathsep.join([str(libraries), os.environ.get("LD_LIBRARY_PATH", "")])
    assert run("./a.out", env={"LD_LIBRARY_PATH": search}) == printed


def test_cmake_package(prefix):
    run("cmake", "-S", ".", "-B", "out", f"-DCMAKE_PREFIX_PATH={prefix}")
    run("cmake", "--build", "out")
    for language in LANGUAGES:
        assert run(f"out/{language}_lockstep") == run(f"out/{language}_static") == ANSWER
        assert run(f"out/{language}_io") == ""


def test_a_fully_static_program_has_the_cpu_and_says_why_no_more(libraries):
    env = {"PKG_CONFIG_PATH": str(libraries / "pkgconfig")}
    flags = run("pkg-config", "--static", "--cflags", "--libs", "lockstep", env=env).split()
    run(*CC, "-static", "readme.c", *flags)
    assert run("./a.out") == ANSWER
    assert "-static" in run("sh", "-c", "./a.out 2>&1", env={"LOCKSTEP_DEVICE": "opencl"})
