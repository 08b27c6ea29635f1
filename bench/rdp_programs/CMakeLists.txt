add_executable(bench_rdp main.c)
target_link_libraries(bench_rdp PRIVATE bench_timing)
