# Bash completion for mpireplay. The words come from the program's own --help, so they are never out of date.
# shellcheck shell=bash

_mpireplay_subcommands() { "$1" --help 2>/dev/null | sed -n '/^Subcommands:/,/^$/s/^  \([a-z]*\) .*/\1/p'; }

_mpireplay_options() {
  "$@" --help 2>/dev/null | sed -n 's/^  \(-[^ ,]*\(, -[^ ,]*\)*\).*/\1/p' | tr -d ,
}

_mpireplay_settings() { "$1" --help-cfg 2>/dev/null | sed -n 's|^  \([a-z][^ ]*\) .*|\1:|p'; }

_mpireplay() {
  local program=${1/#\~/$HOME} word=$2 subcommand=run words=
  [[ ${COMP_WORDS[1]} == -* ]] || subcommand=${COMP_WORDS[1]}

  if [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]]; then
    : # the rest is the user's own command
  elif [[ ${COMP_LINE:0:COMP_POINT} =~ --cfg[=\ ][^:\ ]*$ ]]; then
    words=$(_mpireplay_settings "$program")
    compopt -o nospace 2>/dev/null
  elif [[ $word == -* ]]; then
    words=$(_mpireplay_options "$program" "$subcommand")
    [[ $word == --* ]] && words=$(sed -E 's/(^| )-([a-z]{2})/\1--\2/g' <<<"$words") # any option takes two dashes
  elif ((COMP_CWORD == 1)); then
    words=$(_mpireplay_subcommands "$program")
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

# With no word to offer, the shell offers file names.
complete -o default -F _mpireplay mpireplay
