add_executable(bench_resize main.c)
target_link_libraries(bench_resize PRIVATE bench_timing)
