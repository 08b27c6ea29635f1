#compdef polykiln
# Completes polykiln's commands, options and choices from its own --help, and otherwise file names.
local -a items match mbegin mend
local line
if ((CURRENT == 2)); then
    for line in ${(f)"$($words[1] --help)"}; do
        [[ $line == (#b)'  '([a-z]##)'  '' '#(*) ]] && items+=("$match[1]:$match[2]")
    done
    _describe command items
    return
fi

local help=$($words[1] $words[2] --help 2>/dev/null) name action
for line in ${(f)"${help//$'\n          '' '#/  }"}; do
    [[ $line == (#b)'  '(-?,|'   ')' '(--[a-z0-9-]##)' '([^ ]#)' '##(*) ]] || continue
    action=
    [[ -n $match[3] ]] && action=':value:_files'
    [[ $match[3] == [a-z0-9]*\|* ]] && action=":value:(${match[3]//\|/ })"
    for name in ${${match[1]%,}// } $match[2]; do
        items+=("*${name}[${match[4]//[\[\]:\\]/ }]$action")
    done
done
shift words
((CURRENT--))
_arguments $items '*:file:_files'
