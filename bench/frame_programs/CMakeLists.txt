add_executable(bench_frame main.c cameras.c floors.c)
target_link_libraries(bench_frame PRIVATE bench_timing)
add_executable(bench_frame_gx gx.c cameras.c)
target_link_libraries(bench_frame_gx PRIVATE bench_timing)
