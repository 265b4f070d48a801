#!/usr/bin/env bash
# Usage: tests/bench/real_servers.sh [ROOK_RUN_FLAG]...
#
# The false-alarm test: runs the models of json-server, etcd and Gitea, and prints each verdict with
# its counts. Exits with 0 if every rule held. It needs Node.js and micromamba.
#
#   ROOK_BINARY   the rook to run; by default the release preset is built
#   SERVERS       which examples to run; by default all three
#   BUDGET        seconds of search for each; by default 600
set -euo pipefail
cd "$(dirname "$0")/../.."

if [[ -z ${ROOK_BINARY:-} ]]; then
  .ci/install-packages build
  cmake --preset release
  cmake --build --preset release
  ROOK_BINARY=build/release/rook
fi

results=build/real-servers
rm -rf "$results"
mkdir -p "$results"

print_counts() {
  python3 - "$1" <<'PYTHON'
import json, sys

with open(sys.argv[1]) as file:
    report = json.load(file)
print("  seed {seed}: {sequences} sequences, {steps} steps, {requests} requests"
      " in {search_seconds:.0f} s".format(**report))
for rule in report["rules"]:
    print("  {status:<9} {checks:>8} checks  {id}".format(**rule))
PYTHON
}

verdicts=("every rule held" "a rule is broken" "proved nothing")
outcome=0
for server in ${SERVERS:-json-server etcd gitea}; do
  repo=$results/$server
  cp -r "examples/$server" "$repo"
  rm -rf "$repo"/rook/{counterexamples,regressions,reports}
  status=0
  "$ROOK_BINARY" run "$repo" --ci --sandbox none --seconds "${BUDGET:-600}" "$@" \
    >"$repo.log" 2>&1 || status=$?
  echo "$server: ${verdicts[status]:-exit $status} (see $repo.log)"
  if [[ -f $repo/rook/reports/report.json ]]; then
    print_counts "$repo/rook/reports/report.json"
  fi
  [[ $status -eq 0 ]] || outcome=1
done
exit "$outcome"
