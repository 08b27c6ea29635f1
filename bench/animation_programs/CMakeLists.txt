add_executable(bench_animation main.c ${PROJECT_SOURCE_DIR}/tests/animation/poses.c)
target_link_libraries(bench_animation PRIVATE polykiln_core)
