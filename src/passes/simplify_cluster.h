/* A first, rough cut of a mesh that is many times finer than its budget. */
#pragma once

#include "passes/simplify_surface.h"

/* Merges the points that edges join within each cell of a grid, in linear time, to leave roughly
 * `wanted` triangles and at least `fewest`; if it cannot, it changes nothing. Borders, seams and
 * creases merge only among themselves. */
void pk_cluster_surface(pk_arena *arena, pk_surface *surface, uint32_t wanted, uint32_t fewest);
