if(POLYKILN_TESTS)
    add_executable(bench_gx_preview main.c)
    target_link_libraries(bench_gx_preview PRIVATE test_support)
endif()
