/* The pixel pipeline. A model's spans are a few pixels long, so they are laid end to end in
 * batches, which hold the pixels of many primitives in drawing order. Each stage is a kernel that
 * runs over a batch with every lane full:
 *
 *     raster -> depth -> shade -> blend      or, where alpha can reject a pixel,
 *     raster -> shade -> depth -> blend
 *
 * Depth moves the pixels that pass to a second batch. It alone reads and writes depth and coverage
 * in memory, and blend alone the colour, so each can run ahead of the other. */
#pragma once

#include "base/vector.h"
#include "n64/render/rdp_primitive.h"

/* What a batch knows of each pixel. Colours are 0xAABBGGRR. */
typedef enum pk_rdp_field {
    PK_RDP_COMBINED_COLOR, /* from the shade stage */
    PK_RDP_PLACE, /* its number in the image, and from PK_RDP_DITHER_SHIFT its dither cell */
    PK_RDP_SHADE_COLOR,
    PK_RDP_COVERAGE, /* samples out of 8, plus PK_RDP_FIRST_SAMPLE if that one is covered */
    PK_RDP_TEXTURE,  /* s, t and w */
    PK_RDP_STEP_ALONG = PK_RDP_TEXTURE + 3, /* their change to the next pixel of the span */
    PK_RDP_STEP_DOWN = PK_RDP_STEP_ALONG + 3,
    PK_RDP_DEPTH = PK_RDP_STEP_DOWN + 3,
    PK_RDP_VERDICT = PK_RDP_DEPTH, /* takes its place in the pixels that have passed */
    PK_RDP_FIELDS
} pk_rdp_field;

enum { PK_RDP_DITHER_SHIFT = 24, PK_RDP_PIXEL_MASK = (1 << PK_RDP_DITHER_SHIFT) - 1 };
enum { PK_RDP_SAMPLES_MASK = 15, PK_RDP_FIRST_SAMPLE = 16 };

/* What the depth stage tells the blender, by the first bit of each part. */
enum {
    PK_VERDICT_OLD_COVERAGE = 0, /* 3 bits */
    PK_VERDICT_OVERFLOWS = 3,
    PK_VERDICT_BLENDS = 4,
    PK_VERDICT_COVERAGE_BIT = 5, /* the new coverage's top bit, which is part of the colour */
    PK_VERDICT_SLOPE_EXCESS = 6, /* 4 bits: the new slope's code less the old one's, plus 4 */
    PK_VERDICT_PIECE = 10,       /* pixels of one piece are all different */
};

enum { PK_RDP_BATCH_PIXELS = 256 };

typedef struct pk_rdp_batch {
    /* A batch is drawn once it has PK_RDP_BATCH_PIXELS. Stores are of whole vectors. */
    _Alignas(64) int32_t fields[PK_RDP_FIELDS][2 * PK_RDP_BATCH_PIXELS + PK_MAX_LANES];
    int count;
} pk_rdp_batch;

/* Pixels of one primitive that follow each other in a batch. */
typedef struct pk_rdp_piece {
    int first, end;
    uint32_t depth_slope;
} pk_rdp_piece;

/* One thread's work: some rows of the image. */
typedef struct pk_rdp_band {
    pk_rdp_batch covered, visible;
    pk_rdp_piece pieces[PK_RDP_BATCH_PIXELS]; /* of `covered`, which wait for the depth stage */
    int piece_count;
    const pk_rdp_frame *frame;
    const pk_rdp_state *state;
    pk_rdp_counts counts;
    int first_row, end_row;
} pk_rdp_band;

/* Adds a primitive's pixels to the batches, and draws those whenever they are full. */
PK_DECLARE_KERNEL(void, pk_rdp_raster, (pk_rdp_band * band, const pk_rdp_primitive *primitive));

/* Draws all that waits in the batches. It must be called before the state changes. */
PK_DECLARE_KERNEL(void, pk_rdp_finish, (pk_rdp_band * band));

/* The stages. Only kernels of the same instruction set call them. */
PK_DECLARE_KERNEL(void, pk_rdp_depth, (pk_rdp_band * band, pk_rdp_piece piece));
PK_DECLARE_KERNEL(void, pk_rdp_shade, (const pk_rdp_state *state, pk_rdp_batch *batch));
PK_DECLARE_KERNEL(void, pk_rdp_blend, (pk_rdp_band * band));

/* Part of the shade stage: sets the texels and the LOD fraction among the combiner's sources, for
 * the vector of pixels from `first`. */
PK_DECLARE_KERNEL(void, pk_rdp_texture,
                  (const pk_rdp_state *state, const pk_rdp_batch *batch, int first,
                   pk_ints sources[PK_RDP_SOURCES][PK_RDP_CHANNELS]));
