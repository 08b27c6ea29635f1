find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# Links a small library that most runs need. Its archive is preferred, because every shared
# library adds about a tenth of a millisecond to a run that may last three.
function(pk_link_library target module name)
    pkg_check_modules(${name} REQUIRED ${module})
    find_library(${name}_FILE NAMES lib${name}.a ${name} HINTS ${${name}_LIBRARY_DIRS} REQUIRED)
    target_include_directories(${target} SYSTEM PUBLIC ${${name}_INCLUDE_DIRS})
    target_link_libraries(${target} PUBLIC ${${name}_FILE})
endfunction()

# Prepares a library that is opened only by the runs that use it (base/platform.h): its headers
# are found, and PK_LIBRARY_<NAME> is the name to open it by. `module` is "" if it has no .pc file.
function(pk_defer_library target module name)
    if(module)
        pkg_check_modules(${name} REQUIRED ${module})
        target_include_directories(${target} SYSTEM PUBLIC ${${name}_INCLUDE_DIRS})
    endif()
    find_library(${name}_FILE ${name} HINTS ${${name}_LIBRARY_DIRS} REQUIRED)
    execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${${name}_FILE} OUTPUT_VARIABLE headers)
    set(open_as ${${name}_FILE})
    if(headers MATCHES "SONAME +([^ \n]+)")
        set(open_as ${CMAKE_MATCH_1})
    endif()
    string(TOUPPER ${name} upper)
    target_compile_definitions(${target} PRIVATE PK_LIBRARY_${upper}="${open_as}")
endfunction()
