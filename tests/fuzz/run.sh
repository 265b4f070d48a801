#!/usr/bin/env bash
# Usage: tests/fuzz/run.sh [SECONDS [TARGET]...]
#
# Builds the `fuzz` preset and fuzzes each target, by default all of them for 10 seconds. A run goes
# on from the inputs that earlier runs left in build/fuzz/runs.
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=${1:-10}
targets=("${@:2}")
[[ ${#targets[@]} -gt 0 ]] || mapfile -t targets < <(ls tests/fuzz/inputs)

.ci/install-packages clang
cmake --preset fuzz
cmake --build --preset fuzz --parallel "$(nproc)"

# A report belongs in the target's log, beside the input that caused it.
export ASAN_OPTIONS=log_path=stderr UBSAN_OPTIONS=log_path=stderr

failed=0
for target in "${targets[@]}"; do
  work=build/fuzz/runs/$target
  mkdir -p "$work/corpus"
  if build/fuzz/tests/fuzz/fuzzer --target="$target" -max_total_time="$seconds" -max_len=4096 \
    -timeout=60 -artifact_prefix="$work/" \
    "$work/corpus" "tests/fuzz/inputs/$target" >"$work/log" 2>&1; then
    echo "$target: $(tail -n 1 "$work/log")"
  else
    grep --text --invert-match '^#[0-9]' "$work/log" >&2
    echo "$target: failed. Mend it, and keep the input in tests/fuzz/inputs/$target." >&2
    failed=1
  fi
done
exit "$failed"
