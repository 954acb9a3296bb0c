# Bash completion for golet. Each command's options come from its own --help.
_golet() {
    local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]}
    if ((COMP_CWORD == 1)); then
        mapfile -t COMPREPLY < <(compgen -W 'run build explain trace check test --help --version' -- "$word")
    elif [[ $word == -* ]]; then
        local options
        options=$("$1" "$command" --help 2>/dev/null | grep -oE '(^| |\[)--?[a-zA-Z][a-z0-9-]*' | tr -d ' [' | sort -u)
        mapfile -t COMPREPLY < <(compgen -W "$options" -- "$word")
    fi
}
complete -o default -F _golet golet
