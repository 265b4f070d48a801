# shellcheck shell=bash
# Completion for rook, which itself says what may follow the line.

_rook() {
  local word
  COMPREPLY=()
  while IFS=$'\t' read -r word _; do
    case $word in
      :files) compopt -o default ;;
      :folders) compopt -o dirnames ;;
      *) COMPREPLY+=("$(printf %q "$word")") ;;
    esac
  done < <("${1/#\~/$HOME}" complete-line -- "${COMP_LINE:0:COMP_POINT}" 2>/dev/null)
}

complete -F _rook rook
