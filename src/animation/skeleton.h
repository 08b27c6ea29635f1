/* A rig's skeleton as a block holds it, with which the host poses a model as a console does. */
#pragma once

#include "animation/weights.h"

/* Tells skeletons apart, whatever their scale and blends. */
uint32_t pk_skeleton_signature(const pk_rig *rig);

void pk_put_skeleton(pk_writer *out, const pk_rig *rig, const pk_skinning *skinning,
                     float units_per_metre);

/* In metres, with no blends, and with a matrix for every bone. */
const pk_skeleton *pk_make_working_skeleton(pk_arena *arena, const pk_rig *rig);

static inline pk_vec3 pk_apply_matrix(const pk_matrix *matrix, pk_vec3 point)
{
    const float(*m)[4] = matrix->rows;
    return (pk_vec3){m[0][0] * point.x + m[0][1] * point.y + m[0][2] * point.z + m[0][3],
                     m[1][0] * point.x + m[1][1] * point.y + m[1][2] * point.z + m[1][3],
                     m[2][0] * point.x + m[2][1] * point.y + m[2][2] * point.z + m[2][3]};
}
