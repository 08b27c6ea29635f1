# Only the `fuzz` preset can link this. surroundings.c stands in for the wrapped functions.
add_executable(polykiln-fuzz EXCLUDE_FROM_ALL targets.c mutator.c surroundings.c)
target_include_directories(polykiln-fuzz PRIVATE ..)
target_link_libraries(polykiln-fuzz PRIVATE polykiln_core)
set(wrapped pk_read_file pk_is_regular_file pk_find_ignoring_case pk_import_in_child
            libdeflate_zlib_decompress)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=)
target_link_options(polykiln-fuzz PRIVATE -fsanitize=fuzzer ${wrapped})
