add_executable(bench_strips main.c)
target_link_libraries(bench_strips PRIVATE bench_timing meshoptimizer)
