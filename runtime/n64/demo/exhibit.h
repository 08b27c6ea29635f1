/* What polykiln adds to the demo's ROM, after the mebibyte that a boot block loads: this record,
 * and then the model's block. */
#pragma once

#include "../../common/polykiln_bytes.h"

enum {
    PK_EXHIBIT_ROM_OFFSET = 0x101000,
    PK_EXHIBIT_MOST_BYTES = 7 << 20, /* of the block, with the Expansion Pak */
};

typedef struct pk_exhibit {
    pk_stored32 block_bytes, segment;
    pk_stored_float bounds_min[3], bounds_max[3];
    pk_stored_float yaw_degrees, pitch_degrees, zoom; /* of the first frame */
    uint8_t padding[4];
} pk_exhibit;
