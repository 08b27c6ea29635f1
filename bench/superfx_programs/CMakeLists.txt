if(POLYKILN_TESTS)
    add_executable(bench_superfx main.c)
    target_link_libraries(bench_superfx PRIVATE test_support)
endif()
