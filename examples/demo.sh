#!/usr/bin/env bash
# Builds rook, installing what is missing first, and lets it find the double refund in minishop.
set -euo pipefail
cd "$(dirname "$0")/.."

.ci/install-packages build
cmake --preset release
cmake --build --preset release

command=(build/release/rook run examples/minishop --sandbox none --rule refunds-within-paid --seed 7)
printf '\n$ %s\n' "${command[*]}"
status=0
"${command[@]}" || status=$?

# rook exits with 1 when a rule is broken, which is what the demo is here to show.
if [[ $status -ne 1 ]]; then
  echo "The demo failed: rook exited with $status and did not find the double refund." >&2
  exit 1
fi
echo
echo "rook found the double refund. The counterexample and its test are in examples/minishop/rook/."
