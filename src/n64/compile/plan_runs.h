/* Triangles whose order is settled. A run of them shares no loaded vertex with those before or
 * after it, so runs can be moved, or packed into bins, at no cost in vertices. */
#pragma once

#include "n64/compile/plan_outline.h"

/* Numbers the triangles of a plan of `mesh` by their runs, upwards from 0. */
uint32_t *pk_number_runs(pk_arena *arena, const pk_indexed_mesh *mesh,
                         const pk_planned_triangle *triangles);

/* An outline that keeps the mesh's order, and so has no patches. */
pk_outliner pk_outline_in_order;
