# Completion for glassmm, under bash-completion. The command knows its own options: see complete.c.
# shellcheck shell=bash

_glassmm_executables() {
    local file
    while IFS= read -r file; do
        [[ -f $file && -x $file && " ${COMPREPLY[*]} " != *" $file "* ]] && COMPREPLY+=("$file")
    done < <(compgen -f -- "$cur")
}

_glassmm() {
    # shellcheck disable=SC2034 # bash-completion sets them all
    local cur prev words cword split kind choices
    # With -s, the value of --type=f is in cur, and the option in prev.
    _init_completion -s -n : || return
    local before=("${words[@]:1:cword-1}") command=${words[0]/#\~\//$HOME/}
    [[ $split == true ]] && before+=("$prev")
    read -r kind choices < <("$command" --complete "${before[@]}" "$cur" 2>/dev/null)

    case $kind in
    words) mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$cur") ;;
    files) _filedir "$choices" ;;
    programs)
        _filedir "$choices"
        _glassmm_executables
        ;;
    folders) _filedir -d ;;
    commands)
        compopt -o filenames 2>/dev/null
        mapfile -t COMPREPLY < <(compgen -c -- "$cur")
        ;;
    line)
        # COMP_WORDS is also broken at = and :, so it has its own count.
        local i=1
        while [[ ${COMP_WORDS[i]} != -- ]]; do ((i++)); done
        _command_offset $((i + 1))
        ;;
    esac
    return 0
} && complete -F _glassmm glassmm
