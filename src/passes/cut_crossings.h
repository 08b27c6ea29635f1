/* No order draws two faces rightly if they pass through each other. */
#pragma once

#include "scene/scene.h"

/* A copy of the mesh in which, of two faces that cross, one is cut along the other. It leaves no
 * T-junctions, leaves short crossings alone, and adds at most `most_added` triangles. The time
 * grows with the square of their number. */
pk_mesh pk_cut_crossings(pk_arena *arena, const pk_mesh *mesh, uint32_t most_added);
