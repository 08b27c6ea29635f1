/* Pixels to a console's texels and back, written once for every console. */
#pragma once

#include "scene/scene.h"
#include "texture/texel_format.h"

enum { PK_MAX_LEVELS = 11, PK_PALETTE_ENTRY_BYTES = 2, PK_LONGEST_TEXTURE_NAME = 1024 };

typedef struct pk_texture {
    const char *name; /* printable; NULL where a file gives none */
    const pk_texel_format *format;
    int width, height, level_count;
    pk_bytes texels; /* the levels, largest first, with nothing between them */
    const pk_palette_format *palette_format; /* NULL for a direct format */
    pk_bytes palette;                        /* big-endian; only the entries in use */
    pk_wrap wrap_u, wrap_v;
    bool nearest;
} pk_texture;

typedef PK_LIST(pk_texture) pk_textures;

/* An image and what a model's compiler made of it. */
typedef struct pk_texture_change {
    pk_pixels before;
    pk_texture after;
    bool ignores_alpha;
} pk_texture_change;

static inline int pk_level_side(int side, int level)
{
    return pk_max(side >> level, 1);
}

/* Where a level starts in `texels`. That of `level_count` is the size of them all. */
size_t pk_level_offset(const pk_texture *texture, int level);

/* How an image is to be encoded. */
typedef struct pk_texture_recipe {
    const pk_texel_format *format;
    const pk_palette_format *palette_format; /* for a format that has a palette */
    int width, height, level_count;
    pk_wrap wrap_u, wrap_v;
    bool nearest, dither;
    bool ignores_alpha;
    /* Up to 1. Above 0 the image is a cut-out, and every level's alpha becomes 0 or 255. With 0 it
     * is cut at a half if the format or the image has only one bit of alpha. */
    float alpha_cutoff;
    pk_effort effort;
} pk_texture_recipe;

/* Moves the recipe's size to the nearest that the console takes, and caps its levels at those that
 * this size has. Gives the reason if the size changed, else NULL. */
const char *pk_fit_texture_size(pk_arena *arena, const pk_texture_rules *rules,
                                pk_texture_recipe *recipe);

/* Resizes, colours the hidden texels, makes the mipmaps and one palette for them all, and encodes.
 * The result is in the job's arena and has no name. `source` is not changed. */
pk_texture pk_encode_texture(pk_job *job, pk_pixels source, const pk_texture_recipe *recipe);

/* What the console sees in one level, in `arena`. `texels` must hold that level. An index past the
 * palette's end gives transparent black. */
pk_pixels pk_decode_texture(pk_job *job, pk_arena *arena, const pk_texture *texture, int level);

/* Adds a list named "textures" to a report. */
void pk_describe_textures(pk_textures textures, pk_tree *report);
