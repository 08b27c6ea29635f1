cmake_minimum_required(VERSION 3.21)
if(NOT CMAKE_CURRENT_SOURCE_DIR STREQUAL CMAKE_SOURCE_DIR)
    include(packaging/Subproject.cmake)
    return()
endif()

set(CMAKE_BUILD_TYPE Release CACHE STRING "Release or Debug")
project(polykiln VERSION 0.1.0 LANGUAGES C)

# Another compiler's new warning should not stop a user's build.
set(is_tested_compiler OFF)
if("${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}" MATCHES "^(GNU 12|Clang 14)\\.")
    set(is_tested_compiler ON)
endif()
option(POLYKILN_WERROR "Treat compiler warnings as errors" ${is_tested_compiler})
option(POLYKILN_TESTS "Build the tests" OFF)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_FLAGS_RELEASE -O2)
# Programs find each other by lying side by side.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# Fused multiply-adds would make the output depend on the instruction set.
add_compile_options(-ffp-contract=off -fno-math-errno)
set(PK_WARNINGS -Wall -Wextra -Wshadow -Wvla -Wstrict-prototypes -Wmissing-prototypes -Wformat=2
                -Wno-missing-field-initializers $<$<BOOL:${POLYKILN_WERROR}>:-Werror>)
add_compile_options(${PK_WARNINGS})

include(cmake/Libraries.cmake)
include(cmake/Kernels.cmake)
include(cmake/Embed.cmake)
include(cmake/Consoles.cmake)
include(cmake/SuperfxDemo.cmake)

add_subdirectory(src)
include(cmake/Install.cmake)
add_subdirectory(bench EXCLUDE_FROM_ALL)
if(POLYKILN_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
