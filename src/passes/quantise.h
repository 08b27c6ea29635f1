/* Positions and normals as the integers that the consoles transform. */
#pragma once

#include "scene/scene.h"
#include "target/options.h"

typedef struct pk_point16 {
    int16_t x, y, z;
} pk_point16;

typedef struct pk_quantised_mesh {
    float units_per_metre;
    pk_bounds bounds;      /* in units, and covering the clips */
    pk_point16 *positions; /* one for each vertex of the mesh */
    /* The mesh's triangles that still have an area: at least one, in their old order. */
    uint32_t *triangles, triangle_count;
} pk_quantised_mesh;

/* Rounds a lowered scene's mesh at the scale that the options fix, or else at a power of two at
 * which nothing overflows and as little as possible collapses. Notes what collapsed. */
bool pk_quantise_positions(pk_job *job, const pk_scene *scene, const pk_options *options,
                           pk_quantised_mesh *quantised);

/* The mesh's triangles that are left, by material. */
pk_groups pk_group_by_material(pk_arena *arena, const pk_mesh *mesh,
                               const pk_quantised_mesh *quantised, uint32_t material_count);

/* A unit normal as three signed bytes, of length 127. */
static inline void pk_quantise_normal(pk_vec3 normal, int8_t *bytes)
{
    /* Just short of 127, so that a component of one half, which is common, is no tie: float noise
     * would round it both ways and keep equal vertices apart. */
    pk_vec3 scaled = pk_scale(normal, 126.99f);
    bytes[0] = (int8_t)pk_round(scaled.x);
    bytes[1] = (int8_t)pk_round(scaled.y);
    bytes[2] = (int8_t)pk_round(scaled.z);
}
