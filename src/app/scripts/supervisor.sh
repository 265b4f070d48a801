# shellcheck shell=sh
# Runs an app inside its sandbox, which lasts only as long as this script does. rook sets these:
: "${rook_start?}" "${rook_stop?}" "${rook_mailbox?}" "${rook_skipped_ids?}"

count_processes() {
  set -- /proc/[0-9]*
  rook_processes=$#
}

# Only in a namespace of our own, where ids are low, does -1 mean the app and nothing else.
terminate_app() {
  if [ "$PPID" -eq 1 ] && [ $$ -lt 100 ]; then kill -TERM -1; else kill -TERM 0; fi
}

serve_requests() {
  trap : TERM
  while read -r rook_request <&3; do
    case $rook_request in
      stop)
        /bin/sh -c "$rook_stop" 3<&-
        echo >"$rook_mailbox/replies"
        ;;
      terminate) terminate_app ;;
      *) return ;;
    esac
  done
}

# Every new sandbox counts process ids from 1. An app would take the id in the lock file of its
# last life, or of another instance, for its own.
rook_skipped=0
while [ "$rook_skipped" -lt "$rook_skipped_ids" ]; do
  (:)
  rook_skipped=$((rook_skipped + 1))
done

rook_is_terminating=false
trap rook_is_terminating=true TERM
exec 3<>"$rook_mailbox/requests"
serve_requests &
count_processes
rook_own_processes=$rook_processes

/bin/sh -c "$rook_start" 3<&-
rook_code=$?

# The app may go on in the background, or still be shutting down.
if [ "$rook_code" -eq 0 ] || "$rook_is_terminating"; then
  while count_processes && [ "$rook_processes" -gt "$rook_own_processes" ]; do
    sleep 0.05 2>/dev/null || "$rook_is_terminating" || sleep 1
  done
fi
echo quit >&3
wait
exit "$rook_code"
