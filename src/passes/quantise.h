/* Positions as the 16-bit integers that the consoles transform. */
#pragma once

#include "scene/scene.h"
#include "target/options.h"

typedef struct pk_point16 {
    int16_t x, y, z;
} pk_point16;

typedef struct pk_quantised_mesh {
    float units_per_metre;
    pk_bounds bounds;      /* in units */
    pk_point16 *positions; /* one for each vertex of the mesh */
    /* The mesh's triangles that still have an area: at least one, in their old order. */
    uint32_t *triangles, triangle_count;
} pk_quantised_mesh;

/* Rounds a lowered scene's mesh at the scale that the options fix, or else at a power of two at
 * which nothing overflows and as little as possible collapses. Notes what collapsed. */
bool pk_quantise_positions(pk_job *job, const pk_scene *scene, const pk_options *options,
                           pk_quantised_mesh *quantised);
