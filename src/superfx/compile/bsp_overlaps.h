/* How much the order of each two polygons matters, found by drawing them from all sides. */
#pragma once

#include "superfx/compile/mesh_polygon.h"

typedef struct pk_overlaps {
    uint32_t count;   /* of polygons */
    uint32_t *pixels; /* at [a * count + b]: those that show a, and that b covers too */
    uint32_t covered_pixels;
} pk_overlaps;

/* The polygons lie within PK_SFX_MAX_MESH_RADIUS. */
pk_overlaps pk_measure_overlaps(pk_arena *arena, pk_polygons polygons);
