/* Choosing the blends of bones that a model's vertices share. */
#pragma once

#include "animation/weights.h"

/* A position with its weights, which all the vertices there share. */
typedef struct pk_place {
    pk_vec3 position;
    uint32_t bone_count;
    uint32_t bones[PK_BLEND_BONES]; /* its heaviest, by falling weight */
    float weights[PK_BLEND_BONES];
    /* Over the poses, the mean dot product of the errors from following bone i and bone j alone.
     * With weights w on these bones, the mean squared error is the sum of w[i] w[j] gram[i][j]. */
    float gram[PK_BLEND_BONES][PK_BLEND_BONES];
    uint32_t matrix; /* the best so far */
    float error;     /* its mean squared error, as a share of the model's size */
} pk_place;

/* Adds the blends that lower the places' error most, up to `most_blends` or until no place would
 * gain visibly, and moves places to them. Blend i is matrix `bone_count + i`. */
void pk_choose_blends(pk_arena *arena, pk_place *places, uint32_t place_count, uint32_t bone_count,
                      uint32_t most_blends, pk_skinning *skinning);
