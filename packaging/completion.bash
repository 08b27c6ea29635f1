# shellcheck shell=bash
# Completes polykiln's commands, options and choices from its own --help, and otherwise file names.
_polykiln() {
    local program=$1 word=$2 previous=$3 choices=
    if ((COMP_CWORD == 1)); then
        choices=$("$program" --help | sed -n 's/^  \([a-z]*\)  .*/\1/p')
    elif [[ $word == -* ]]; then
        choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n 's/^  ... \(--[a-z0-9-]*\).*/\1/p')
    elif [[ $previous == -* ]]; then
        choices=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null | awk -v option="$previous" '
            { at = $1 ~ /^-.,$/ ? 2 : 1 }
            ($at == option || $1 == option ",") && $(at + 1) ~ /^[a-z0-9|]+\|[a-z0-9]+$/ {
                gsub(/\|/, " ", $(at + 1))
                print $(at + 1)
            }')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _polykiln polykiln
