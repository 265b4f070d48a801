#!/usr/bin/env bash
# Shows the findings in README.md with curl alone, on a throwaway Gitea at $PORT (default 3939).
set -euo pipefail
cd "$(dirname "$0")"

export PORT=${PORT:-3939}
ROOK_DATA_DIR=$(mktemp -d)
export ROOK_DATA_DIR
sh start.sh >"$ROOK_DATA_DIR/log" 2>&1 &
gitea=$!
trap 'set +e; kill "$gitea"; wait; sh stop.sh; rm -rf "$ROOK_DATA_DIR"' EXIT

api=http://127.0.0.1:$PORT/api/v1
options=(--silent --user keeper:development --header 'Content-Type: application/json')

# Usage: send METHOD PATH [JSON]. Prints the status.
send() {
  curl "${options[@]}" --request "$1" "$api$2" --data "${3:-}" --output /dev/null \
    --write-out '%{http_code}\n'
}

# Usage: race METHOD PATH [JSON [OTHER_JSON]]. Sends two requests at once and prints the statuses.
race() {
  local request=("${options[@]}" --request "$1" "$api$2" --output /dev/null -w '%{http_code} ')
  curl --parallel --parallel-immediate --no-progress-meter \
    "${request[@]}" --data "${3:-}" --next "${request[@]}" --data "${4:-${3:-}}"
}

# Usage: field NAME PATH. Prints each number of that name in the reply.
field() {
  curl "${options[@]}" "$api$2" | grep -oE "\"$1\":-?[0-9]+" | cut -d: -f2 | paste -sd' '
}

# Each finding works on $repo, which has one open issue, and prints what it saw.

comment_on_deleted_issue() {
  send DELETE "$repo/issues/1" >/dev/null
  send POST "$repo/issues/1/comments" '{"body": "a"}'
}

close_twice() {
  race PATCH "$repo/issues/1" '{"state": "closed"}'
}

delete_issue_twice() {
  race DELETE "$repo/issues/1"
  echo "open_issues_count: $(field open_issues_count "$repo")"
}

two_milestones() {
  local first second
  send POST "$repo/milestones" '{"title": "a"}' >/dev/null
  send POST "$repo/milestones" '{"title": "b"}' >/dev/null
  read -r first second < <(field id "$repo/milestones")
  race PATCH "$repo/issues/1" "{\"milestone\": $first}" "{\"milestone\": $second}"
  echo "open_issues of the milestones: $(field open_issues "$repo/milestones")"
}

delete_comment_twice() {
  local comment
  send POST "$repo/issues/1/comments" '{"body": "a"}' >/dev/null
  read -r comment _ < <(field id "$repo/issues/1/comments")
  race DELETE "$repo/issues/comments/$comment"
}

# Usage: show FINDING SYMPTOM. Tries it on fresh repositories until the symptom appears.
show() {
  local try seen
  for try in {1..200}; do
    repo=/repos/keeper/$1-$try
    send POST /user/repos "{\"name\": \"$1-$try\"}" >/dev/null
    send POST "$repo/issues" '{"title": "a"}' >/dev/null
    seen=$("$1")
    if [[ $seen == *"$2"* ]]; then
      echo "$1, try $try: $seen"
      return
    fi
  done
  echo "$1: not seen in $try tries"
}

if ! curl --silent --retry 60 --retry-delay 1 --retry-connrefused "$api/version"; then
  cat "$ROOK_DATA_DIR/log" >&2
  exit 1
fi
show comment_on_deleted_issue 500
show close_twice 500
show delete_issue_twice ': -1'
show two_milestones ': 1 1'
show delete_comment_twice '204 204'
