/* Animated GIFs, with one palette for all frames so that nothing flickers. A frame is encoded apart
 * from the file, so that several threads can work on one animation. */
#pragma once

#include "base/bytes.h"
#include "texture/palette.h"

enum { PK_GIF_COLORS = 256 };

typedef struct pk_gif_frame {
    int width, height, delay_centiseconds;
    const uint8_t *indices;
    const uint8_t *previous; /* the indices of the frame before, or NULL for the first */
} pk_gif_frame;

/* A palette for opaque pictures like these, which keeps the background and the other large areas of
 * one colour exact. */
pk_palette pk_choose_gif_palette(pk_job *job, const pk_pixels *pictures, int count);
void pk_map_to_gif_palette(pk_job *job, const pk_palette *palette, pk_pixels picture,
                           uint8_t *indices);

/* A file that loops for ever is its beginning, each frame's bytes in order, and its end. */
void pk_begin_gif(pk_writer *out, int width, int height, const pk_palette *palette);
pk_bytes pk_encode_gif_frame(pk_arena *arena, const pk_gif_frame *frame);
void pk_end_gif(pk_writer *out);
