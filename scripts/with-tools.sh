#!/bin/sh
# with-tools.sh BUILD COMMAND...
# Runs a test or lint command with the pinned tools of BUILD/venv, and its caches in BUILD/cache.
set -eu
build=$1
shift

export PATH="$build/venv/bin:$PATH"
export PYTHONPATH="$build/python"
export LOCKSTEP_BUILD="$build"
LOCKSTEP_NVRTC=${LOCKSTEP_NVRTC:-$(find "$build/venv/lib" -name 'libnvrtc.so.*')}
export LOCKSTEP_NVRTC

export LOCKSTEP_CACHE="$build/cache/lockstep"
export POCL_CACHE_DIR="$build/cache/pocl"
export RUFF_CACHE_DIR="$build/cache/ruff"
export MYPY_CACHE_DIR="$build/cache/mypy"
export PYTHONPYCACHEPREFIX="$build/cache/python"

export LSAN_OPTIONS="suppressions='$PWD/scripts/leaks.supp':print_suppressions=0"
export UBSAN_OPTIONS=print_stacktrace=1
# CUDA's driver maps memory where AddressSanitizer would otherwise keep a guard.
export ASAN_OPTIONS=protect_shadow_gap=0

exec "$@"
