/* A tree that paints polygons from back to front for any eye, with few of them cut.
 *
 * Faces that look away are culled, so most of a mesh can be painted in one fixed order (Schumacker
 * and others, 1969), and a convex part in any. Only where polygons can hide each other in a cycle
 * does a plane divide them, and it cuts only those that matter on both of its sides. */
#pragma once

#include "superfx/compile/mesh_polygon.h"
#include "superfx/format/model.h"

typedef struct pk_bsp {
    pk_facets polygons;         /* which the nodes count in place of faces */
    PK_LIST(pk_sfx_node) nodes; /* the root first */
    int depth;
    uint32_t cut_count;
} pk_bsp;

/* How much the order of each two polygons matters. */
typedef struct pk_overlaps {
    uint32_t count;   /* of polygons */
    uint32_t *pixels; /* at [a * count + b]: those that show a, and that b covers too */
} pk_overlaps;

typedef struct pk_bsp_rules {
    uint64_t seed; /* each gives another tree */
    uint32_t max_cuts;
    /* With these, no polygon is cut for an overlap of fewer than `least_pixels`. */
    const pk_overlaps *overlaps;
    uint32_t least_pixels;
} pk_bsp_rules;

/* The values that `least_pixels` may take, from 1 up. */
static inline uint32_t pk_next_threshold(uint32_t least_pixels)
{
    return least_pixels + (least_pixels + 1) / 2;
}

/* False if it needs more than `max_cuts`. */
bool pk_build_bsp(pk_arena *arena, pk_facets polygons, const pk_bsp_rules *rules, pk_bsp *tree);
