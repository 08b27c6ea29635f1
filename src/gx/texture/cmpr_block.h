/* A CMPR tile holds four blocks in reading order. A block is two RGB565 endpoints, then two bits
 * for each texel, from the top left. Indices 0 and 1 are the endpoints. If the first word is the
 * greater, 2 and 3 lie 3/8 and 5/8 of the way from it; otherwise both lie halfway, and 3 is
 * transparent. Blends round down. */
#pragma once

#include "base/color.h"
#include "base/effort.h"
#include "base/simd.h"

enum {
    PK_CMPR_BLOCK_SIDE = 4,
    PK_CMPR_BLOCK_TEXELS = 16,
    PK_CMPR_BLOCK_BYTES = 8,
    PK_CMPR_INDICES_OFFSET = 4,
    PK_CMPR_TILE_SIDE = 8,
    PK_CMPR_BLOCKS_PER_TILE = 4,
    PK_CMPR_TILE_BYTES = PK_CMPR_BLOCKS_PER_TILE * PK_CMPR_BLOCK_BYTES,
    PK_CMPR_LEAST_VISIBLE_ALPHA = 128,
    PK_CMPR_BATCH_SIZE = 16, /* a multiple of every vector's lanes */
};

/* Blocks that wait to be fitted together. Each has a visible texel. Texels beyond the image are
 * hidden, so that they count for nothing, but are not holes. */
typedef struct pk_cmpr_batch {
    _Alignas(64) pk_rgba texels[PK_CMPR_BLOCK_TEXELS][PK_CMPR_BATCH_SIZE];
    int32_t has_holes[PK_CMPR_BATCH_SIZE];
    uint8_t *outputs[PK_CMPR_BATCH_SIZE];
    int count;
    bool is_flat; /* in each block, the visible texels have one colour */
} pk_cmpr_batch;

/* Writes each block to its output. A block's bytes do not depend on the others in the batch. */
PK_DECLARE_KERNEL(void, pk_fit_cmpr_blocks, (const pk_cmpr_batch *batch, pk_effort effort));
