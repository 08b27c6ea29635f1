/* Triangles as the passes that order and divide them see them. */
#pragma once

#include "base/index.h"
#include "base/maths.h"

/* Those passes take a list of triangle numbers, and rearrange it. */
typedef struct pk_faces {
    const pk_vec3 *positions;
    const uint32_t *indices;
    pk_bounds bounds;  /* of the whole model */
    bool is_clockwise; /* front faces are */
} pk_faces;

static inline pk_vec3 pk_face_corner(const pk_faces *faces, uint32_t triangle, int corner)
{
    return faces->positions[faces->indices[3 * (size_t)triangle + corner]];
}

/* Numbers the listed triangles by the island that shared vertices join them to, in order of first
 * appearance, and returns how many islands there are. */
uint32_t pk_number_islands(const pk_arena *parent, const pk_faces *faces, const uint32_t *triangles,
                           uint32_t count, uint32_t *islands);
