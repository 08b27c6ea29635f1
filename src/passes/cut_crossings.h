/* No order draws two faces rightly if they pass through each other. */
#pragma once

#include "passes/rays.h"

/* A copy of the mesh in which, of two faces that cross, one is cut along the other. It leaves no
 * T-junctions, leaves alone the crossings that are slight or cannot be seen, and adds at most
 * `most_added` triangles. `sides` has for each material those that hide what is behind them. */
pk_mesh pk_cut_crossings(pk_arena *arena, const pk_mesh *mesh, const pk_sides *sides,
                         uint32_t most_added);
