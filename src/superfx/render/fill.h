/* The polygon filler of runtime/superfx/fill.inc, and the chip's arithmetic. */
#pragma once

#include "superfx/render/routine.h"

/* X in the high byte and y in the low. */
typedef uint16_t pk_sfx_point;

typedef struct pk_sfx_filler {
    pk_sfx_bitmap *bitmap;
    bool is_clipped, writes_rectangles, straightens_edges;
    int offset_x, offset_y; /* from the points to the bitmap; 0 unless it is clipped */
    uint32_t clocks;
    int held_row, held_column; /* the eight pixels that PLOT is gathering */
    unsigned held_pixels;      /* a bit for each */
} pk_sfx_filler;

static inline int pk_sfx_mult(int a, int b)
{
    return (int8_t)a * (int8_t)b;
}

static inline int pk_sfx_fmult(int a, int b)
{
    return (int16_t)a * (int16_t)b >> 16;
}

/* The ring runs clockwise. */
void pk_sfx_fill(pk_sfx_filler *filler, const pk_sfx_point *ring, int count, uint8_t color);

/* Counts the writing of the pixels that PLOT still holds. */
void pk_sfx_flush_pixels(pk_sfx_filler *filler);
