#!/usr/bin/env bash
# Runs rook as the action's inputs say, and gathers what it wrote in one folder.
set -euo pipefail

refuse() {
  echo "::error title=rook::$1"
  exit 2
}

[[ $INPUT_NAME =~ ^[A-Za-z0-9][A-Za-z0-9_.-]*$ ]] ||
  refuse "'name' may hold only letters, digits, dots, dashes and underscores"
[[ $INPUT_FAIL =~ ^(true|false|)$ ]] || refuse "'fail' must be true or false"

artifact=$INPUT_NAME-$INPUT_COMMAND
case $INPUT_COMMAND in
  run) words=(run "$INPUT_PATH") ;;
  verify) words=(verify --repo "$INPUT_PATH") ;;
  merge) words=(report merge "$RUNNER_TEMP/$INPUT_NAME-shards") ;;
  *) refuse "'command' must be run, verify or merge" ;;
esac

fails=${INPUT_FAIL:-true}
if [[ -n $INPUT_SHARD ]]; then
  [[ $INPUT_COMMAND == run && $INPUT_SHARD =~ ^[0-9]+/[0-9]+$ ]] ||
    refuse "'shard' must be I/N, such as 2/4, and is only for the command run"
  words+=(--shard "$INPUT_SHARD")
  artifact=$INPUT_NAME-shard-${INPUT_SHARD/\//-of-}
  # The verdict is the merge's: another shard may check what this one did not reach.
  fails=${INPUT_FAIL:-false}
fi
if [[ -n $INPUT_SANDBOX && $INPUT_COMMAND != merge ]]; then words+=(--sandbox "$INPUT_SANDBOX"); fi

args=${INPUT_ARGS%$'\n'}
if [[ $args == *$'\n'* ]]; then mapfile -t more <<<"$args"; else read -ra more <<<"$args"; fi
for word in "${more[@]}"; do
  if [[ -n $word ]]; then words+=("$word"); fi
done

reports=$RUNNER_TEMP/rook-reports/$artifact
rm -rf "$reports"
code=0
"${INPUT_BINARY:-rook}" "${words[@]}" --ci --report-dir "$reports" || code=$?
echo "exit-code=$code" >>"$GITHUB_OUTPUT"
# With no report there is nothing for a merge to judge, so even a shard fails.
[[ -f $reports/report.json ]] || exit "$code"

if [[ $INPUT_COMMAND == run ]]; then
  mkdir "$reports/rook"
  for part in rook.yaml counterexamples regressions; do
    if [[ -e $INPUT_PATH/rook/$part ]]; then cp -R -- "$INPUT_PATH/rook/$part" "$reports/rook"; fi
  done
fi
printf 'reports=%s\nartifact=%s\n' "$reports" "$artifact" >>"$GITHUB_OUTPUT"
[[ $fails == false ]] || exit "$code"
