# Programs that time an encoder's call. `python3 -m bench` builds them; the default build does not.
add_subdirectory(cmpr_programs)
