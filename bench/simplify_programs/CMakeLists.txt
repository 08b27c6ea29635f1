add_executable(bench_simplify main.c soup.c)
target_link_libraries(bench_simplify PRIVATE polykiln_core meshoptimizer)

add_executable(bench_levels levels.c)
target_link_libraries(bench_levels PRIVATE polykiln_core)
