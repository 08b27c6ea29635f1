# Puts a file that the build made into a program, as `const pk_bytes <symbol>`. With no file, as when
# a cross compiler is missing, the symbol is there and empty.
#
# This file is also the script that does it.
if(CMAKE_SCRIPT_MODE_FILE)
    set(bytes "")
    if(INPUT)
        file(READ ${INPUT} digits HEX)
        string(REGEX REPLACE "(..)" "0x\\1," bytes "${digits}")
    endif()
    file(WRITE ${OUTPUT} "#include \"base/bytes.h\"\n"
                         "static const uint8_t data[] = {${bytes}0};\n"
                         "const pk_bytes ${SYMBOL} = {data, sizeof data - 1};\n")
    return()
endif()

function(pk_embed target symbol file)
    set(source ${CMAKE_CURRENT_BINARY_DIR}/${symbol}.c)
    add_custom_command(OUTPUT ${source} DEPENDS ${file} ${CMAKE_CURRENT_FUNCTION_LIST_FILE}
                       COMMAND ${CMAKE_COMMAND} -DINPUT=${file} -DOUTPUT=${source} -DSYMBOL=${symbol}
                               -P ${CMAKE_CURRENT_FUNCTION_LIST_FILE} VERBATIM)
    target_sources(${target} PRIVATE ${source})
endfunction()
