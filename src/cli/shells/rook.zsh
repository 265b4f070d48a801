#compdef rook
# Completion for rook, which itself says what may follow the line.

_rook() {
  local program=${(Q)words[1]} line word
  local -a replies choices
  local typed="${words[1,CURRENT-1]} $QIPREFIX$PREFIX"
  replies=(${(f)"$(${program/#\~/$HOME} complete-line -- $typed 2>/dev/null)"})
  compset -P 1 '--*='
  case $replies[1] in
    :files) _files ;;
    :folders) _files -/ ;;
    *)
      for line in $replies; do
        word=${${line%%$'\t'*}//:/\\:}
        choices+=("${${:-$word:${line#*$'\t'}}%:}")
      done
      _describe rook choices
      ;;
  esac
}

# From fpath, this file is the function's body; sourced, it registers the function.
if [[ $funcstack[1] == _rook ]]; then
  _rook "$@"
else
  compdef _rook rook
fi
