add_executable(bench_frame main.c)
target_link_libraries(bench_frame PRIVATE bench_timing)
