#!/usr/bin/env bash
# Usage: tests/bench/run.sh [SUITE...] [--seeds N] [--bugs NAME...] [--jobs N] (--help has more)
#
# Installs what the benchmarks need, builds rook unless ROOK_BINARY names one, and runs them.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)

missing=()
command -v wrk >/dev/null || missing+=(wrk)
command -v node >/dev/null || missing+=(nodejs)
if [[ ${#missing[@]} -gt 0 ]]; then
  if ! command -v apt-get >/dev/null; then
    echo "Install these and try again: ${missing[*]}" >&2
    exit 2
  fi
  echo "Installing the missing packages: ${missing[*]}" >&2
  as_root=()
  [[ $EUID -eq 0 ]] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" apt-get install -qq --yes --no-install-recommends "${missing[@]}" >&2
fi

if [[ -z ${ROOK_BINARY:-} ]]; then
  (cd "$root" && .ci/install-packages build && cmake --preset release &&
    cmake --build --preset release) >&2
  export ROOK_BINARY=$root/build/release/rook
fi

"$root/.ci/python-env" "$root/build/bench-venv" "$root/tests/bench/requirements.txt" >&2
export HYPOTHESIS_STORAGE_DIRECTORY=$root/build/bench/hypothesis
PYTHONPATH=$root/tests/bench exec "$root/build/bench-venv/bin/python" -m harness "$@"
