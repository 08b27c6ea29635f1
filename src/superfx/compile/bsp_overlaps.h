/* What drawing a mesh from all sides shows of its order. It lies within PK_SFX_MAX_MESH_RADIUS. */
#pragma once

#include "superfx/compile/bsp.h"

pk_overlaps pk_measure_overlaps(pk_arena *arena, pk_facets polygons);

/* The share of covered pixels at which the tree paints a hidden polygon last. */
double pk_measure_disorder(const pk_arena *parent, const pk_bsp *tree);
