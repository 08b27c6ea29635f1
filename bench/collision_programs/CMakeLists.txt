add_executable(bench_collision main.c)
target_link_libraries(bench_collision PRIVATE bench_timing)
target_include_directories(bench_collision PRIVATE ..)
