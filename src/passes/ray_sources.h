/* Where rays start, and which way they go. */
#pragma once

#include "base/random.h"
#include "scene/scene.h"

/* A triangle, for rays to start from. */
typedef struct pk_face {
    pk_vec3 corner, edges[2];
    pk_vec3 normal; /* of length 1, or zero */
} pk_face;

/* The face that a corner of the mesh belongs to, starting at that corner. */
pk_face pk_face_at(const pk_mesh *mesh, uint32_t corner);

/* An evenly random point of the face, once that is shrunk to `share` towards its first corner. */
pk_vec3 pk_random_point(pk_random *random, const pk_face *face, float share);

/* A direction on a unit normal's side, likely in proportion to their cosine. */
pk_vec3 pk_random_direction(pk_random *random, pk_vec3 normal);

/* As pk_random_point, but any run of numbers gives points that are evenly spread: Roberts's R2
 * sequence (2018). */
static inline pk_vec3 pk_spread_point(uint32_t number, const pk_face *face, float share)
{
    float u = (float)((number * 3242174889u + (1u << 30)) >> 8) * 0x1p-24f;
    float v = (float)((number * 2447445414u + (1u << 30)) >> 8) * 0x1p-24f;
    float fold = (float)(u + v > 1);
    return pk_add(face->corner, pk_add(pk_scale(face->edges[0], share * fabsf(fold - u)),
                                       pk_scale(face->edges[1], share * fabsf(fold - v))));
}

/* Directions around Z, as dense as pk_random_direction's but evenly spread. Any 16 in a row are
 * close together. */
const pk_vec3 *pk_spread_directions(pk_arena *arena, uint32_t count);

/* Turns Z to a unit normal. */
typedef struct pk_hemisphere {
    pk_vec3 axes[3];
} pk_hemisphere;

pk_hemisphere pk_make_hemisphere(pk_vec3 normal);

static inline pk_vec3 pk_turn_to(const pk_hemisphere *side, pk_vec3 direction)
{
    return pk_add(
        pk_add(pk_scale(side->axes[0], direction.x), pk_scale(side->axes[1], direction.y)),
        pk_scale(side->axes[2], direction.z));
}
