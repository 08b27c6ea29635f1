# Programs that time an encoder's call. `python3 -m bench` builds them; the default build does not.
add_library(bench_timing STATIC timing.c)
target_link_libraries(bench_timing PUBLIC polykiln_core)

add_subdirectory(cmpr_programs)
add_subdirectory(gx_programs)
add_subdirectory(gx_preview_programs)
add_subdirectory(palette_programs)
add_subdirectory(resize_programs)
add_subdirectory(superfx_programs)
add_subdirectory(rdp_programs)
add_subdirectory(animation_programs)
add_subdirectory(painter_programs)
add_subdirectory(simplify_programs)
