#!/usr/bin/env bash
# Usage: tests/agent/llama/run.sh [ROOK_RUN_FLAG]...
#
# Runs rook on minishop without its model, once with no agent and once with a real but very weak one
# behind llama.cpp's server. Exits with 0 if the weak one made nothing worse. It needs micromamba,
# and on the first run downloads llama.cpp and 270 MB of weights.
#
#   ROOK_BINARY   the rook to run; by default build/dev/rook
#   LLAMA_SERVER  a llama-server to use instead of conda-forge's
#   GGUF          a model file to use instead of SmolLM2-135M-Instruct
set -euo pipefail
cd "$(dirname "$0")/../../.."

here=tests/agent/llama
tools=$PWD/build/llama
results=$tools/results
rm -rf "$results"
mkdir -p "$results/home"

if [[ -z ${LLAMA_SERVER:-} ]]; then
  LLAMA_SERVER=$tools/conda/bin/llama-server
  [[ -x $LLAMA_SERVER ]] || micromamba create -q -y -p "$tools/conda" -c conda-forge llama.cpp
fi
if [[ -z ${GGUF:-} ]]; then
  GGUF=$tools/smollm2.gguf
  if [[ ! -f $GGUF ]]; then
    .ci/python-env "$tools/python" "$here/requirements.txt"
    "$tools/python/bin/python" "$here/to_gguf.py" HuggingFaceTB/SmolLM2-135M-Instruct "$GGUF.part"
    mv "$GGUF.part" "$GGUF"
  fi
fi

port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
"$LLAMA_SERVER" --model "$GGUF" --host 127.0.0.1 --port "$port" --ctx-size 4096 --parallel 1 \
  --threads "$(nproc)" --seed 1 >"$results/server.log" 2>&1 &
server=$!
trap 'kill "$server"' EXIT
curl --silent --show-error --fail --noproxy '*' --retry 60 --retry-delay 1 --retry-all-errors \
  --output /dev/null "http://127.0.0.1:$port/health" 2>"$results/health.log" || {
  echo "llama-server did not start; see $results/server.log" >&2
  exit 1
}

# Small enough for one core.
cat >"$results/home/config.yaml" <<YAML
openai: {base_url: "http://127.0.0.1:$port/v1", model: small}
limits: {timeout_s: 600, prompt_bytes: 4000, answer_tokens: 200, repairs: 1}
YAML
unset OPENAI_BASE_URL OPENAI_API_KEY OPENAI_MODEL

for agent in none openai; do
  repo=$results/$agent
  mkdir "$repo"
  git -C examples/minishop ls-files -z -- . ':!rook' |
    tar -C examples/minishop --null --files-from - -c | tar -C "$repo" -x
  status=0
  ROOK_HOME=$results/home "${ROOK_BINARY:-build/dev/rook}" run "$repo" --ci --auto --seed 1 \
    --sequences 200 --sandbox none --agent "$agent" "$@" >"$repo.log" 2>&1 || status=$?
  echo "--agent $agent: exit $status (see $repo.log)"
done

python3 "$here/compare.py" "$results"
