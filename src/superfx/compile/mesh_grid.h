/* From a tree of polygons to faces on the integer grid. */
#pragma once

#include "superfx/compile/bsp.h"

/* How many points of the grid the polygons' corners round to. */
uint32_t pk_count_grid_points(const pk_arena *parent, pk_facets polygons);

/* Sets the mesh's vertices, faces and nodes. A corner that
 * lies on another polygon's edge becomes a corner of that too, so that rounding opens no crack. */
void pk_round_to_grid(pk_arena *arena, const pk_bsp *tree, pk_sfx_mesh *mesh);
