#!/usr/bin/env bash
# Makes bubblewrap work on a runner. If it cannot, rook itself says what the choices are.
set -euo pipefail

works() { bwrap --ro-bind / / --unshare-all --share-net true 2>/dev/null; }

as_root=()
[[ $EUID -eq 0 ]] || as_root=(sudo)

if ! command -v bwrap >/dev/null; then
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -qq --yes --no-install-recommends bubblewrap
fi
# Ubuntu keeps namespaces from ordinary users. Only a throwaway machine is changed to allow them.
if ! works && [[ ${RUNNER_ENVIRONMENT:-} == github-hosted ]]; then
  "${as_root[@]}" sysctl --write kernel.apparmor_restrict_unprivileged_userns=0 || true
fi
works || echo "::warning title=rook::bubblewrap does not work on this runner"
