/* Positions and normals as the integers that the consoles transform. */
#pragma once

#include "scene/scene.h"
#include "target/options.h"

typedef struct pk_point16 {
    int16_t x, y, z;
} pk_point16;

static inline pk_point16 pk_round_position(pk_vec3 position, float units_per_metre)
{
    pk_vec3 p = pk_scale(position, units_per_metre);
    return (pk_point16){(int16_t)pk_round(p.x), (int16_t)pk_round(p.y), (int16_t)pk_round(p.z)};
}

static inline bool pk_has_area(pk_point16 a, pk_point16 b, pk_point16 c)
{
    int64_t ux = b.x - a.x, uy = b.y - a.y, uz = b.z - a.z;
    int64_t vx = c.x - a.x, vy = c.y - a.y, vz = c.z - a.z;
    return uy * vz != uz * vy || uz * vx != ux * vz || ux * vy != uy * vx;
}

static inline bool pk_faces_up(pk_point16 a, pk_point16 b, pk_point16 c)
{
    return (int64_t)(b.z - a.z) * (c.x - a.x) > (int64_t)(b.x - a.x) * (c.z - a.z);
}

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
