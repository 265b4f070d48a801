#!/usr/bin/env bash
# Names this version of rook's source, for the cache. An action is unpacked without its history.
set -euo pipefail
cd "$(dirname "$0")/../../.."

hash=$(find CMakeLists.txt include src -type f -print0 | sort -z | xargs -0 sha256sum | sha256sum)
echo "hash=${hash%% *}" >>"$GITHUB_OUTPUT"
