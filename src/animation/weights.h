/* A console transforms each vertex by one matrix. This chooses which: a bone's, or a blend of bones
 * that many vertices share. */
#pragma once

#include "runtime/common/polykiln_animation_format.h"
#include "scene/scene.h"

typedef struct pk_blend {
    uint16_t bones[PK_BLEND_BONES];
    uint8_t weights[PK_BLEND_BONES]; /* falling, and adding up to PK_BLEND_TOTAL */
} pk_blend;

/* Matrix i is bone i's below the rig's `skinning_count`, and the blends' follow. */
typedef struct pk_skinning {
    uint32_t *matrices; /* one for each vertex of the mesh; NULL if the rig has no bones */
    uint32_t matrix_count;
    pk_blend *blends;
    uint32_t blend_count;
    /* How far that moves vertices over the clips, as a share of the model's size. */
    float worst_error, rms_error;
} pk_skinning;

/* Chooses by the error over the rig's clips, making at most `most_blends` blends: 0 gives one bone
 * a vertex. Vertices at one position agree unless their weights are plainly different, so seams do
 * not crack. `mesh` is the lowered one or what later passes made of it, in metres. */
pk_skinning pk_reduce_weights(pk_job *job, const pk_rig *rig, const pk_mesh *mesh,
                              uint32_t most_blends);
