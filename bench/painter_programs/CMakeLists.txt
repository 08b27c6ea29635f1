add_executable(bench_orders orders.c)
target_link_libraries(bench_orders PRIVATE polykiln_core)
