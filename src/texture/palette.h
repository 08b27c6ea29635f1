/* Palettes whose entries are optimised on the console's own 16-bit lattice. */
#pragma once

#include "base/effort.h"
#include "base/job.h"
#include "texture/color_code.h"

typedef struct pk_palette {
    pk_color_code code;
    uint32_t count;
    uint32_t *values;
    pk_rgba *colors; /* the values, decoded */
} pk_palette;

/* An image that the palette must serve. */
typedef struct pk_palette_source {
    pk_pixels pixels;
    const uint8_t *weights; /* how much each pixel matters; NULL if all matter alike */
} pk_palette_source;

/* At most `max_entries` (2 to 16,384) distinct entries with the least squared error in
 * premultiplied colour and alpha over all the sources, which may be the levels of one texture.
 * `code` is any but I4 and I8. If the pixels round to that few values, those
 * are the palette. If any pixel is hidden, whatever its weight, entry 0 is transparent and has the
 * colour of the visible pixels that border on hidden ones. */
pk_palette pk_choose_palette(pk_job *job, const pk_palette_source *sources, int source_count,
                             pk_color_code code, int max_entries, pk_effort effort);

/* Stores each pixel's nearest entry, or with `dither` diffuses the error. With one bit of alpha,
 * a pixel is opaque exactly if its alpha is at least 128. */
void pk_map_to_palette(pk_job *job, const pk_palette *palette, pk_pixels pixels, bool dither,
                       uint16_t *indices);
