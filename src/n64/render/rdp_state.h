/* The RDP's registers, and what they mean for the pixels of a primitive. */
#pragma once

#include "n64/format/tmem_load.h"
#include "n64/render/rdp.h"

typedef struct pk_rdp_tile {
    pk_tile tile;
    pk_texel_area area;
} pk_rdp_tile;

typedef struct pk_rdp_registers {
    uint32_t mode_high, mode_low;
    pk_gfx combiner;
    uint32_t prim_color, env_color, blend_color, fog_color, fill_color; /* 0xRRGGBBAA */
    uint8_t prim_lod_fraction, min_lod;
    uint16_t prim_depth, prim_depth_slope;
    pk_texel_area scissor; /* in quarter pixels; the far edges are exclusive */
    uint32_t color_address, depth_address, image_width;
    pk_n64_texture_image texture_image;
    pk_rdp_tile tiles[PK_TILE_COUNT];
} pk_rdp_registers;

/* The combiner's inputs. Each has red, green, blue and alpha. */
typedef enum pk_rdp_source {
    PK_RDP_ZERO,
    PK_RDP_ONE,
    PK_RDP_PRIMITIVE,
    PK_RDP_ENVIRONMENT,
    PK_RDP_PRIM_LOD_FRACTION,
    PK_RDP_LOD_FRACTION,
    PK_RDP_SHADE,
    PK_RDP_COMBINED,
    PK_RDP_TEXEL0,
    PK_RDP_TEXEL1,
    PK_RDP_NEXT_TEXEL0, /* of the pixel that the span steps to next */
    PK_RDP_SOURCES
} pk_rdp_source;

enum { PK_RDP_ALPHA = 3, PK_RDP_CHANNELS = 4 };

typedef struct pk_blender_terms {
    uint8_t p, a, m, b;
} pk_blender_terms;

/* A threshold from 0 to 7 for each pixel of a 4 by 4 square, a nibble each, in rows from bit 0. */
typedef uint64_t pk_dither_square;

typedef struct pk_rdp_state {
    pk_rdp_registers registers;
    uint8_t first_tile, last_level; /* the primitive names these */
    const uint8_t *tmem;            /* NULL if no texel is used; else with 4 bytes of slack */
    pk_rdp_counts *counts;

    int cycles;
    /* Each term is a source times PK_RDP_CHANNELS, plus a channel. */
    pk_combiner_terms combiner[2][PK_RDP_CHANNELS];
    pk_blender_terms blender[2];
    uint32_t sources; /* a bit for each that the combiner uses */
    pk_dither_square color_dither, alpha_dither;
    bool needs_lod;
    bool needs_steps;    /* how the texture coordinates change from pixel to pixel */
    bool depth_is_early; /* alpha cannot change which pixels pass, so they are tested first */
} pk_rdp_state;

static inline bool pk_rdp_uses(const pk_rdp_state *state, pk_rdp_source source)
{
    return state->sources >> source & 1;
}

static inline bool pk_rdp_uses_texels(const pk_rdp_state *state)
{
    return state->sources >> PK_RDP_TEXEL0;
}

/* Fills in all from `cycles` on. Returns NULL, or why the state is not covered. */
const char *pk_derive_rdp_state(pk_rdp_state *state);
