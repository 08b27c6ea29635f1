#     polykiln_add_model(NAME SOURCE FILE OUTPUT FILE [CONSOLE NAME] [OPTIONS WORD...])
#
# Makes a target NAME that builds OUTPUT, again whenever the model, a texture, the settings or
# polykiln change. For a `.c` it is an interface library: linking it compiles the source in and finds
# its header. A relative SOURCE, or path among the OPTIONS, starts from the current source folder,
# and a relative OUTPUT from the current binary folder.
function(polykiln_add_model name)
    cmake_parse_arguments(PARSE_ARGV 1 model "" "SOURCE;OUTPUT;CONSOLE" OPTIONS)
    if(NOT model_SOURCE OR NOT model_OUTPUT OR model_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "polykiln_add_model takes NAME SOURCE FILE OUTPUT FILE, CONSOLE and OPTIONS")
    endif()
    cmake_path(ABSOLUTE_PATH model_SOURCE)
    cmake_path(ABSOLUTE_PATH model_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
    cmake_path(GET model_OUTPUT PARENT_PATH folder)
    if(model_CONSOLE)
        list(APPEND model_OPTIONS --target ${model_CONSOLE})
    endif()
    # The depfile names files as they were given, and CMake reads it from another folder.
    set(options "")
    set(previous "")
    foreach(word IN LISTS model_OPTIONS)
        if(previous MATCHES "^--(settings|ipl3)$")
            cmake_path(ABSOLUTE_PATH word)
        endif()
        list(APPEND options "${word}")
        set(previous "${word}")
    endforeach()
    set(header "")
    if(model_OUTPUT MATCHES "^(.*)\\.c$")
        set(header "${CMAKE_MATCH_1}.h")
    endif()

    add_custom_command(OUTPUT "${model_OUTPUT}" ${header}
                       COMMAND ${CMAKE_COMMAND} -E make_directory "${folder}"
                       COMMAND polykiln::polykiln build "${model_SOURCE}" ${options}
                               -o "${model_OUTPUT}" --depfile "${model_OUTPUT}.d"
                       DEPENDS "${model_SOURCE}" polykiln::polykiln DEPFILE "${model_OUTPUT}.d"
                       WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" VERBATIM)
    if(header)
        add_library(${name} INTERFACE "${model_OUTPUT}")
        target_sources(${name} INTERFACE "${model_OUTPUT}")
        target_include_directories(${name} INTERFACE "${folder}")
    else()
        add_custom_target(${name} ALL DEPENDS "${model_OUTPUT}")
    endif()
endfunction()
