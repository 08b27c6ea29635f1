pkg_check_modules(cmocka REQUIRED IMPORTED_TARGET cmocka)

file(GLOB_RECURSE support CONFIGURE_DEPENDS *.c)
# What lies in a `console` folder is cross-compiled or fed to a compiler by the tests themselves.
list(FILTER support EXCLUDE REGEX "/console/[^/]*$")
list(FILTER support EXCLUDE REGEX "/tests/fuzz/[^/]*$")
set(programs ${support})
list(FILTER programs INCLUDE REGEX "/test_[^/]*$")
list(FILTER support EXCLUDE REGEX "/test_[^/]*$")

add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC .)
target_link_libraries(test_support PUBLIC polykiln_core PkgConfig::cmocka)
target_compile_definitions(test_support PUBLIC PK_SOURCE_FOLDER="${PROJECT_SOURCE_DIR}"
                                               PK_BUILD_FOLDER="${PROJECT_BINARY_DIR}")

add_dependencies(test_support polykiln-assimp)

foreach(source IN LISTS programs)
    cmake_path(GET source STEM name)
    add_executable(${name} ${source})
    target_link_libraries(${name} PRIVATE test_support)
    add_test(NAME ${name} COMMAND ${name})
    set_tests_properties(${name} PROPERTIES TIMEOUT 300)
    if(source MATCHES "/tests/emulator/")
        set_tests_properties(${name} PROPERTIES LABELS emulator)
    endif()
endforeach()

pkg_check_modules(freetype REQUIRED IMPORTED_TARGET freetype2)
target_link_libraries(test_text PRIVATE PkgConfig::freetype)
target_link_libraries(test_image_png PRIVATE ${spng_FILE})

add_subdirectory(fuzz)
