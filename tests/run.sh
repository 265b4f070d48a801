#!/usr/bin/env bash
# Usage: tests/run.sh [--newest] [dev|clang|sanitize|thread] [PYTEST_ARGUMENT]...
#
# Builds rook with that preset, installing what is missing first, and runs the tests. With --newest
# the libraries are conda-forge's, which takes micromamba. See docs/testing.md.
set -euo pipefail
cd "$(dirname "$0")/.."

# What `thread` runs of tests/e2e: the workers, the server, and starting and stopping apps.
concurrent_tests=(tests/e2e/test_{search,starting,bad_apps,served_runs,server_input}.py)

install_newest_libraries() {
  local prefix=$PWD/build/newest-libraries
  if ! command -v micromamba >/dev/null; then
    echo "--newest needs micromamba on PATH." >&2
    exit 2
  fi
  if ! cmp --silent tests/newest-libraries.txt "$prefix/installed.txt"; then
    micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
      --file tests/newest-libraries.txt
    cp tests/newest-libraries.txt "$prefix/installed.txt"
  fi
  # They need their own, newer libstdc++.
  configure_options+=("-DCMAKE_PREFIX_PATH=$prefix"
    "-DCMAKE_EXE_LINKER_FLAGS=-L$prefix/lib -Wl,-rpath,$prefix/lib")
}

has_reports() { compgen -G "$reports/*" >/dev/null; }

# A run without reports means something only if a mistake would have left one.
check_sanitizers() {
  local sanitizer
  for sanitizer in "$@"; do
    rm -f "$reports"/*
    env -i "$build/sanitizer_canary" "$sanitizer"
    if ! has_reports; then
      echo "The $sanitizer sanitizer left no report of a deliberate mistake." >&2
      exit 1
    fi
  done
  rm -f "$reports"/*
}

fail_on_reports() {
  has_reports || return 0
  cat "$reports"/* >&2
  echo "The sanitizers left those reports in $reports." >&2
  exit 1
}

configure_options=()
suffix=
if [[ ${1:-} == --newest ]]; then
  suffix=-newest
  shift
fi
preset=${1:-dev}
pytest_arguments=("${@:2}")
build=build/$preset$suffix
reports=$build/sanitizer-reports
venv=build/test-venv
jobs=$(nproc)

packages=clang
sanitizers=()
e2e_tests=(tests/e2e)
case $preset in
  dev) packages="test" ;;
  clang) ;;
  sanitize) sanitizers=(address undefined) ;;
  thread) sanitizers=(thread) e2e_tests=("${concurrent_tests[@]}") ;;
  *)
    echo "Usage: $0 [--newest] [dev|clang|sanitize|thread] [PYTEST_ARGUMENT]..." >&2
    exit 2
    ;;
esac

.ci/install-packages "$packages"
.ci/python-env "$venv" tests/requirements.txt
if [[ -n $suffix ]]; then install_newest_libraries; fi
cmake --preset "$preset" -B "$build" "${configure_options[@]}"
cmake --build "$build" --parallel "$jobs"

check_sanitizers "${sanitizers[@]}"
trap fail_on_reports EXIT
ctest --test-dir "$build" --parallel "$jobs" --output-on-failure --no-tests=error --timeout 1800
ROOK_BINARY="$PWD/$build/rook" "$venv/bin/python" -m pytest -n "$((jobs > 1 ? 2 : 0))" \
  "${e2e_tests[@]}" "${pytest_arguments[@]}"
