# shellcheck shell=bash
# Bash completion for zermelo and zermelod. The words come from the programs' own help.

_zermelo_options() { "$@" --help 2>/dev/null | sed -nE 's/^  (-[a-z],)?(--[a-z-]+).*/\2/p'; }
_zermelo_verbs() { "$@" --help 2>/dev/null | sed -nE '/^Verbs:/,/^$/s/^  ([a-z]+) .*/\1/p'; }

_zermelo() {
  local program=$1 word=$2 previous=$3 verb=("${COMP_WORDS[1]}") choices=
  if [[ ${verb[0]} == @(jobs|tables) ]] && ((COMP_CWORD > 2)); then verb+=("${COMP_WORDS[2]}"); fi
  if [[ $word == -* ]]; then
    [[ ${verb[0]} != -* ]] || verb=()
    choices=$(_zermelo_options "$program" "${verb[@]}")
  elif ((COMP_CWORD == 1)); then
    choices=$(_zermelo_verbs "$program")
  elif [[ $previous == @(jobs|tables) ]]; then
    choices=$(_zermelo_verbs "$program" "$previous")
  elif ((COMP_CWORD == 2)) || [[ $previous == build ]]; then
    # From a private server, so that Tab never waits for a network.
    choices=$(ZERMELO_SERVER='' "$program" games 2>/dev/null | sed -nE 's/^  ([a-z][a-z0-9-]*) .*/\1/p')
    mapfile -t COMPREPLY < <(compgen -f -X '!*.game' -- "$word")
  fi
  mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$choices" -- "$word")
}

_zermelod() {
  [[ $2 != -* ]] || mapfile -t COMPREPLY < <(compgen -W "$(_zermelo_options "$1")" -- "$2")
}

complete -o default -F _zermelo zermelo
complete -o default -F _zermelod zermelod
