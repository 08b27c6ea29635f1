# Writes a manual page into FOLDER for PROGRAM and for each of its commands, from their --help.

# `words` is "polykiln" or "polykiln;COMMAND". Gives the help's text in `help`.
function(write_page words see_also)
    list(JOIN words - name)
    list(POP_FRONT words)
    execute_process(COMMAND ${PROGRAM} ${words} --help OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
    set(help "${text}" PARENT_SCOPE)

    string(REPLACE "\\" "\\e" text "${text}")
    string(REPLACE "-" "\\-" text "${text}")
    string(REGEX REPLACE "\n([.'])" "\n\\\\&\\1" text "${text}")
    string(REGEX REPLACE "^polykiln " "" text "${text}")
    # Prose after an indented list.
    string(REGEX REPLACE "(\n  [^\n]*)\n\n([A-Z\\\\])" "\\1\n.SH NOTES\n\\2" text "${text}")
    string(REGEX REPLACE "\n(\n  [a-z]+  )" "\n.SH COMMANDS\\1" text "${text}")
    # An option and a command each become a paragraph under a bold tag.
    string(REGEX REPLACE "\n          +" "  " text "${text}")
    string(REGEX REPLACE "\n  (\\\\-.,|   ) (\\\\-\\\\-[^ ]+)( [^ ]*) +" "\n.TP\n\\\\fB\\1 \\2\\\\fR\\3\n" text "${text}")
    string(REGEX REPLACE "\\\\fB +" "\\\\fB" text "${text}")
    string(REGEX REPLACE "\n  ([a-z]+)  +" "\n.TP\n.BR polykiln\\\\-\\1 (1)\n" text "${text}")
    string(REGEX REPLACE "\n  (polykiln )" "\n.br\n\\1" text "${text}")
    string(REGEX REPLACE "\n+usage: *\n?" "\n.SH SYNOPSIS\n" text "${text}")
    string(REGEX REPLACE "\n+options:" "\n.SH OPTIONS" text "${text}")
    string(REGEX REPLACE "\n+examples:" "\n.SH EXAMPLES" text "${text}")
    string(TOUPPER ${name} title)
    file(WRITE ${FOLDER}/${name}.1
         ".TH ${title} 1 \"\" \"polykiln ${VERSION}\"\n.SH NAME\n${name} \\- ${text}"
         ".SH EXIT STATUS\n0, or 1 for a bad input or a failed write, or 2 for a bad command line.\n"
         ".SH SEE ALSO\n${see_also}The whole manual is in share/polykiln/docs, under the prefix.\n")
endfunction()

write_page(polykiln "")
string(REGEX MATCHALL "\n  [a-z]+  " commands "${help}")
foreach(command IN LISTS commands)
    string(STRIP ${command} command)
    write_page("polykiln;${command}" ".BR polykiln (1).\n")
endforeach()
