/* What the compiler works on once textures are fitted. A surface is a set of triangles that are
 * drawn with one material and at most one load of TMEM; a material may have many. */
#pragma once

#include "n64/compile/materials.h"
#include "n64/format/tmem.h"

enum { PK_N64_PALETTE_COLORS = 256 };

/* One load of TMEM, which pk_fits_tmem must accept. Whatever is unused is zero, so that equal
 * textures have equal bytes. */
typedef struct pk_n64_texture {
    uint8_t format, size; /* a PK_G_IM_FMT and a PK_G_IM_SIZ */
    /* At most 512, and a power of two along an axis that repeats. */
    uint16_t width, height;
    uint16_t color_count;  /* in the palette; 0 for none */
    uint32_t palette_type; /* a PK_G_TT */
    /* Both as the console stores them. A row has pk_n64_row_bytes. */
    uint8_t palette[2 * PK_N64_PALETTE_COLORS];
    uint8_t texels[PK_TMEM_BYTES];
} pk_n64_texture;

/* Rows are padded as they are in TMEM, so that one LoadBlock can move them all. */
static inline uint32_t pk_n64_row_bytes(const pk_n64_texture *texture)
{
    uint32_t halves = texture->size == PK_G_IM_SIZ_32B ? 2 : 1;
    return halves * pk_tile_line_words(texture->size, texture->width) * PK_TMEM_WORD_BYTES;
}

/* The tiles that read a surface's textures. */
typedef struct pk_n64_tiling {
    int count;
    pk_tile tiles[2];
    pk_texel_area areas[2];
    uint32_t second_texture;  /* may be the first again */
    uint16_t sphere_scale[2]; /* of generated coordinates; 0 where they are stored */
    float span_texels[2];     /* what a stored coordinate comes to over `uv_size` */
    const pk_image *images[2];
} pk_n64_tiling;

typedef struct pk_n64_surface {
    pk_n64_material material;   /* its map says how the texture wraps and is filtered */
    uint32_t texture;           /* or PK_NONE */
    pk_vec2 uv_origin, uv_size; /* the rectangle of the mesh's UVs that the texture covers */
    pk_n64_tiling tiling;       /* with no tiles, one plainly shows the texture */
    uint32_t part;              /* 0 in a model without parts */
    uint32_t subset;            /* of the scene; 0 until pk_n64_separate_subsets */
} pk_n64_surface;

typedef struct pk_n64_surfaces {
    /* A copy of the scene's mesh whose `materials` index `surfaces`. It starts out sharing the
     * scene's arrays, so a stage replaces an array and never writes to one. */
    pk_mesh mesh;
    PK_LIST(pk_n64_surface) surfaces;
    PK_LIST(pk_n64_texture) textures;
} pk_n64_surfaces;
