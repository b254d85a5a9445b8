#!/bin/sh
# lint.sh BUILD     checks every source; BUILD has the compile commands
# lint.sh --format  reformats them
set -eu

sources() {
    find bench cli examples include io python src tests -name "$1" | sort
}
formatted=$(sources '*.[ch]' && sources '*.cl')

if [ "$1" = --format ]; then
    echo "$formatted" | xargs clang-format -i
    exec ruff format
fi

echo "$formatted" | xargs clang-format --dry-run --Werror
ruff format --check
ruff check
mypy
# clang-tidy counts aloud the warnings that it hides in system headers, so only a failure is shown.
# shellcheck disable=SC2016 # the inner shell expands them
sources '*.c' | xargs -n 1 -P "$(nproc)" \
    sh -c 'log=$(clang-tidy --quiet -p "$0" "$1" 2>&1) || { echo "$log"; exit 1; }' "$1"
