/* Bones' hulls at many times at once: a clip is checked at hundreds, for each try. */
#pragma once

#include "animation/hulls.h"
#include "base/simd.h"

enum { PK_TIMES_TOGETHER = 16 };

/* One bone at each of those times. */
typedef struct pk_bone_poses {
    float translation[3][PK_TIMES_TOGETHER], rotation[4][PK_TIMES_TOGETHER];
    float scale[3][PK_TIMES_TOGETHER];
} pk_bone_poses;

/* The same, as matrices from its own space to the posed model's. */
typedef struct pk_bone_places {
    float rows[3][4][PK_TIMES_TOGETHER];
} pk_bone_places;

/* All arrays have an item for each of `count` bones. */
PK_DECLARE_KERNEL(void, pk_place_bones,
                  (const pk_hull *hulls, uint32_t count, const pk_bone_poses *poses,
                   pk_bone_places *places));

/* The farthest that a point of a hull lies apart in two places. Infinite if either is broken. */
PK_DECLARE_KERNEL(float, pk_hull_distance,
                  (const pk_hull *hulls, uint32_t count, const pk_bone_places *a,
                   const pk_bone_places *b));

PK_DECLARE_KERNEL(void, pk_enclose_hulls,
                  (const pk_hull *hulls, uint32_t count, const pk_bone_places *places,
                   pk_bounds *bounds));
