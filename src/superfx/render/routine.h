/* The GSU routine of runtime/superfx on the host: the same integer arithmetic, so the same pixels,
 * and a count of the master clocks that it takes at 21 MHz. */
#pragma once

#include "superfx/format/model.h"

/* One colour index a byte, with rows from the top. At most 256 pixels each way. */
typedef struct pk_sfx_bitmap {
    int width, height;
    uint8_t *pixels;
} pk_sfx_bitmap;

/* The numbers are those of runtime/superfx/polykiln.inc. */
typedef enum pk_sfx_kind {
    PK_SFX_GLYPH = 2,
    PK_SFX_LETTER,
    PK_SFX_MESH,
    PK_SFX_NEXT_GLYPH
} pk_sfx_kind;

/* Up to this scale a glyph is drawn without perspective, which would move a typical corner by a
 * seventh of a pixel. */
enum { PK_SFX_LARGEST_FLAT_SCALE = 52 };

typedef struct pk_sfx_object {
    pk_sfx_kind kind;
    const uint8_t *model; /* in a block or .letter data that its reader has accepted */
    int centre_x, centre_y;
    uint8_t angle_x, angle_y; /* 256 to a turn */
    int scale;                /* 0 to 127; a unit is scale / 256 pixels */
} pk_sfx_object;

/* Draws over what the bitmap holds. Returns the clocks, with the routine's code in the cache. */
uint32_t pk_sfx_draw(pk_sfx_bitmap *bitmap, const pk_sfx_object *object);
