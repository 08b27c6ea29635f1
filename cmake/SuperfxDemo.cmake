# Assembles the first bank of the .sfc demo and embeds it as pk_sfx_demo, which is empty without cc65.
find_program(CA65 ca65)
find_program(LD65 ld65)

function(pk_embed_superfx_demo target)
    if(NOT CA65 OR NOT LD65)
        message(STATUS "ca65 or ld65 is missing, so polykiln will write no .sfc")
        pk_embed(${target} pk_sfx_demo "")
        return()
    endif()
    set(runtime ${PROJECT_SOURCE_DIR}/runtime/superfx)
    file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ${runtime}/*)
    foreach(name demo/boot demo/main demo/display polykiln)
        string(MAKE_C_IDENTIFIER sfc_${name} object)
        add_custom_command(OUTPUT ${object}.obj DEPENDS ${inputs} VERBATIM
                           COMMAND ${CA65} -I ${runtime} ${runtime}/${name}.s -o ${object}.obj)
        list(APPEND objects ${object}.obj)
    endforeach()
    set(bank ${CMAKE_CURRENT_BINARY_DIR}/sfc_demo.bin)
    add_custom_command(OUTPUT ${bank} DEPENDS ${objects} VERBATIM
                       COMMAND ${LD65} -C ${runtime}/demo/demo.cfg ${objects} -o ${bank})
    pk_embed(${target} pk_sfx_demo ${bank})
endfunction()
