# Cross-builds the demos that polykiln embeds, so that its users need no cross compiler.
find_program(POLYKILN_CLANG clang DOC "Compiles the consoles' demos")
find_program(POLYKILN_LLD ld.lld DOC "Links the consoles' demos")

# Whether both tools are there, and this clang knows the processor.
function(pk_can_cross_build result)
    set(${result} FALSE PARENT_SCOPE)
    if(POLYKILN_CLANG AND POLYKILN_LLD)
        set(empty ${CMAKE_CURRENT_BINARY_DIR}/empty.c)
        file(TOUCH ${empty})
        execute_process(COMMAND ${POLYKILN_CLANG} ${ARGN} -c ${empty} -o ${empty}.o
                        RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
        if(status EQUAL 0)
            set(${result} TRUE PARENT_SCOPE)
        endif()
    endif()
endfunction()

# Builds freestanding C and assembly into the flat image that a linker script lays out, and embeds
# it in `target` as `const pk_bytes <symbol>`. Without the tools, that is empty.
#
#     pk_embed_console_program(target symbol SCRIPT x.ld FLAGS --target=... SOURCES a.c b.S)
function(pk_embed_console_program target symbol)
    cmake_parse_arguments(PARSE_ARGV 2 program "" SCRIPT "FLAGS;SOURCES")
    pk_can_cross_build(possible ${program_FLAGS})
    if(NOT possible)
        message(WARNING "${symbol} is left out: it needs clang and ld.lld")
        pk_embed(${target} ${symbol} "")
        return()
    endif()

    set(folder ${CMAKE_CURRENT_BINARY_DIR}/${symbol})
    file(MAKE_DIRECTORY ${folder})
    set(objects "")
    foreach(source IN LISTS program_SOURCES)
        file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
        string(MAKE_C_IDENTIFIER ${name} stem)
        set(object ${folder}/${stem}.o)
        add_custom_command(
            OUTPUT ${object} DEPENDS ${source} DEPFILE ${object}.d
            COMMAND ${POLYKILN_CLANG} ${program_FLAGS} ${PK_WARNINGS} -std=c11 -O2 -ffreestanding
                    -nostdlibinc -fno-pic -ffp-contract=off -MD -MF ${object}.d
                    -c ${source} -o ${object}
            COMMENT "Cross-compiling ${name} for ${symbol}" VERBATIM COMMAND_EXPAND_LISTS)
        list(APPEND objects ${object})
    endforeach()

    set(image ${folder}/image.bin)
    add_custom_command(OUTPUT ${image} DEPENDS ${objects} ${program_SCRIPT}
                       COMMAND ${POLYKILN_LLD} -T ${program_SCRIPT} --oformat binary -o ${image}
                               ${objects}
                       COMMENT "Linking ${symbol}" VERBATIM)
    pk_embed(${target} ${symbol} ${image})
endfunction()
