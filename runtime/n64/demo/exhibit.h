/* What polykiln adds to the demo's ROM, after the mebibyte that a boot block loads: this record,
 * and then the model's block. */
#pragma once

#include "../../common/polykiln_animation.h"
#include "../../common/polykiln_bytes.h"
#include "../gbi.h"

enum {
    PK_EXHIBIT_ROM_OFFSET = 0x101000,
    PK_EXHIBIT_MOST_BYTES = 7 << 20, /* of the block and its pose, with the Expansion Pak */
};

typedef struct pk_exhibit {
    pk_stored32 block_bytes, microcode, segment, bone_segment;
    pk_stored32 clip; /* the first to play */
    pk_stored_float bounds_min[3], bounds_max[3];
    pk_stored_float yaw_degrees, pitch_degrees, zoom; /* of the first frame */
    uint8_t padding[8];
} pk_exhibit;

/* What the demo keeps after the block: the matrices, and then the animator's memory. */
static inline uint32_t pk_exhibit_pose_bytes(const pk_skeleton *skeleton)
{
    return skeleton ? pk_matrix_count(skeleton) * PK_MATRIX_BYTES +
                          pk_bone_count(skeleton) * sizeof(pk_animator_bone)
                    : 0;
}
