/* How the demo shows a block: what stands where, how large, and how it turns. */
#pragma once

#include "superfx/render/routine.h"

enum { PK_STAGE_WIDTH = 256, PK_STAGE_HEIGHT = 192 };

typedef struct pk_sfx_actor {
    uint32_t model_offset; /* in the block */
    int x, y;              /* in units from the middle of the bitmap */
} pk_sfx_actor;

typedef struct pk_sfx_stage {
    pk_sfx_kind kind;
    PK_LIST(pk_sfx_actor) actors;
    int radius;           /* of each actor, in units */
    int scale;            /* at the start, when all is in view however it turns */
    int angle_x, angle_y; /* at the start, 256 to a turn */
    int spin_x, spin_y;   /* for each frame */
} pk_sfx_stage;

typedef struct pk_sfx_tiles {
    int column, row, columns, rows;
} pk_sfx_tiles;

pk_sfx_stage pk_sfx_set_stage(pk_arena *arena, const pk_sfx_block *block);

/* What the demo clears and copies at a scale: never empty, and within the bitmap. It covers the two
 * pictures before as well, which the buffers still hold and which may be a step larger each. */
pk_sfx_tiles pk_sfx_tiles_in_use(const pk_sfx_stage *stage, int scale);
