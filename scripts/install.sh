#!/bin/sh
# Installs, with apt, whatever is missing from the named groups: build, test, peers, python, neon.
# It looks for each tool or library itself, so one that came by another route counts.
# CMakeLists.txt refuses a compiler or CMake that is too old.
set -eu

missing=
# need PACKAGE PROBE...
need() {
    package=$1
    shift
    "$@" >/dev/null 2>&1 || missing="$missing $package"
}

has_libc() {
    echo '#include <stdio.h>' | $1 -E -
}

has_python_headers() {
    test -e "$(python3 -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h"
}

for group in "$@"; do
    case $group in
    build)
        need gcc command -v "${CC:-cc}"
        need libc6-dev has_libc "${CC:-cc}"
        need cmake command -v cmake
        need ninja-build command -v ninja
        need pkg-config command -v pkg-config
        need libarchive-dev pkg-config --exists libarchive
        need libexif-dev pkg-config --exists libexif
        need libisal-dev pkg-config --exists libisal
        need libjansson-dev pkg-config --exists jansson
        need libjpeg-dev pkg-config --exists libjpeg
        need libpng-dev pkg-config --exists libpng
        need libsndfile1-dev pkg-config --exists sndfile
        need libtiff-dev pkg-config --exists libtiff-4
        ;;
    test)
        need ffmpeg command -v ffmpeg
        need g++ command -v "${CXX:-c++}"
        need git command -v git
        need libcmocka-dev pkg-config --exists cmocka
        need pocl-opencl-icd test -e /etc/OpenCL/vendors/pocl.icd
        need ocl-icd-libopencl1 sh -c '/sbin/ldconfig -p | grep libOpenCL.so.1'
        ;;
    peers)
        need libfftw3-dev pkg-config --exists fftw3f
        # Newer releases have dropped the 2.
        need '^libvolk2?-dev$' pkg-config --exists volk
        ;;
    python)
        need python3-venv python3 -c 'import ensurepip'
        need python3-dev has_python_headers
        need ca-certificates test -d /etc/ssl/certs
        ;;
    neon)
        need clang-22 command -v clang-22
        # Clang takes its linker and start-up files from this.
        need gcc-aarch64-linux-gnu command -v aarch64-linux-gnu-gcc
        need libc6-dev-arm64-cross has_libc aarch64-linux-gnu-gcc
        need qemu-user command -v qemu-aarch64
        ;;
    *)
        echo "install.sh: unknown group '$group'" >&2
        exit 2
        ;;
    esac
done

[ -n "$missing" ] || exit 0
sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
if ! command -v apt-get >/dev/null || ! command -v "${sudo:-true}" >/dev/null; then
    echo "Install these Debian packages, or their equivalents, and try again:$missing" >&2
    exit 1
fi
echo "Installing$missing"
# One unreachable source need not stop the installation, which fails by itself if it must.
$sudo apt-get update -qq || true
# shellcheck disable=SC2086 # one word a package
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $missing
