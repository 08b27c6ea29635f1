/* Textures as the sampler reads them. A level is decoded when a pixel first needs it, since a
 * picture of 640 x 480 seldom needs the largest. */
#pragma once

#include "texture/texture.h"

#include <stdatomic.h>
#include <threads.h>

typedef struct pk_gx_image {
    const pk_texture *texture;
    pk_rgba *texels;         /* level n starts at span - (span >> n) */
    int32_t span;            /* twice the first level's size */
    atomic_int finest_level; /* that has been decoded, with all the smaller ones */
    mtx_t lock;
} pk_gx_image;

/* What the graphics processor can read. A physical address is an offset in `bytes`. */
typedef struct pk_gx_memory {
    pk_bytes bytes;
    pk_gx_image *images;
    uint32_t image_count;
} pk_gx_memory;

/* The textures must point into `bytes`. */
pk_gx_memory pk_gx_map_memory(pk_arena *arena, pk_bytes bytes, pk_textures textures);

/* Makes the levels from `level` on ready. Any thread may call it at any time. */
void pk_gx_decode_levels(pk_job *job, pk_gx_image *image, int level);
