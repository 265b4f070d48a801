#!/usr/bin/env bash
# Builds the rook that this file came with, and puts it on the PATH of the job's later steps.
set -euo pipefail
cd "$(dirname "$0")/../../.."

build=$RUNNER_TEMP/rook-build
.ci/install-packages build
cmake --preset release -B "$build" --log-level WARNING
cmake --build "$build"
echo "$build" >>"$GITHUB_PATH"
