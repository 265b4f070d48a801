#!/usr/bin/env bash
# Usage: tests/run.sh [dev|sanitize]
#
# Builds rook with that preset, installing what is missing first, and runs all the tests.
set -euo pipefail
cd "$(dirname "$0")/.."

preset=${1:-dev}
venv=build/test-venv

.ci/install-packages test
.ci/python-env "$venv" tests/requirements.txt
cmake --preset "$preset"
cmake --build --preset "$preset"
ctest --preset "$preset" --parallel "$(nproc)"
ROOK_BINARY="$PWD/build/$preset/rook" "$venv/bin/python" -m pytest tests/e2e -n 2
