/* Skinning one point in many poses at once. */
#pragma once

#include "animation/blends.h"

enum { PK_POSE_GROUP = 16, PK_MOST_POSES = 512 };

/* For each bone, each of its matrix's 12 elements, by rows, in every pose. */
typedef struct pk_posed_bones {
    const float *elements;
    uint32_t count; /* of poses: a multiple of PK_POSE_GROUP */
} pk_posed_bones;

typedef struct pk_skinned_point {
    pk_vec3 position;
    const pk_influence *influences;
    uint32_t influence_count;
} pk_skinned_point;

/* Fills the place's `gram`. */
PK_DECLARE_KERNEL(void, pk_compare_bones,
                  (const pk_posed_bones *poses, pk_skinned_point point, pk_place *place));

/* The farthest that the blend takes the point from where its own weights do. */
PK_DECLARE_KERNEL(float, pk_worst_blend_error,
                  (const pk_posed_bones *poses, pk_skinned_point point, const pk_blend *blend));
