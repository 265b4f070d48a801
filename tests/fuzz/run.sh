#!/usr/bin/env bash
# Usage: tests/fuzz/run.sh [SECONDS [TARGET]...]
#
# Fuzzes each target, by default all of them for 10 seconds, with the `sanitize` preset's fuzzer or
# the one that ROOK_FUZZER names. A run goes on from the inputs that earlier runs left in build/fuzz.
set -euo pipefail
cd "$(dirname "$0")/../.."

seconds=${1:-10}
targets=("${@:2}")
[[ ${#targets[@]} -gt 0 ]] || mapfile -t targets < <(ls tests/fuzz/inputs)

if [[ -z ${ROOK_FUZZER:-} ]]; then
  .ci/install-packages clang
  cmake --preset sanitize
  cmake --build --preset sanitize --target fuzzer
  ROOK_FUZZER=build/sanitize/tests/fuzz/fuzzer
fi

failed=0
for target in "${targets[@]}"; do
  work=build/fuzz/$target
  mkdir -p "$work/corpus"
  if ASAN_OPTIONS=log_path=stderr UBSAN_OPTIONS=log_path=stderr "$ROOK_FUZZER" --target="$target" \
    -max_total_time="$seconds" -max_len=4096 -timeout=60 -artifact_prefix="$work/" \
    "$work/corpus" "tests/fuzz/inputs/$target" >"$work/log" 2>&1; then
    echo "$target: $(tail -n 1 "$work/log")"
  else
    grep --text --invert-match '^#[0-9]' "$work/log" >&2
    echo "$target: failed. Mend it, and keep the input in tests/fuzz/inputs/$target." >&2
    failed=1
  fi
done
exit "$failed"
