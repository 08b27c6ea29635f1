/* The RDP's commands, which every microcode passes on unchanged. This header is freestanding C, so
 * that code for the console can use it. */
#pragma once

#include "../common/polykiln_bytes.h"

#include <stdbool.h>

/* A command, with its opcode in the top byte. It is stored big-endian. */
typedef uint64_t pk_gfx;

enum { PK_GFX_BYTES = 8 };

static inline pk_gfx pk_load_gfx(const uint8_t *at)
{
    return (pk_gfx)pk_read32(at) << 32 | pk_read32(at + 4);
}

static inline void pk_store_gfx(uint8_t *at, pk_gfx command)
{
    pk_write32(at, (uint32_t)(command >> 32));
    pk_write32(at + 4, (uint32_t)command);
}

/* `value`, cut to `width` bits and moved to start at bit `shift`. */
static inline pk_gfx pk_gfx_bits(uint32_t value, int shift, int width)
{
    return (value & (((pk_gfx)1 << width) - 1)) << shift;
}

static inline uint32_t pk_gfx_field(pk_gfx command, int shift, int width)
{
    return (uint32_t)(command >> shift & (((pk_gfx)1 << width) - 1));
}

/* A command with at most one argument, which fills its second word. */
static inline pk_gfx pk_gfx_command(uint32_t opcode, uint32_t argument)
{
    return (pk_gfx)opcode << 56 | argument;
}

static inline uint32_t pk_gfx_opcode(pk_gfx command)
{
    return (uint32_t)(command >> 56);
}

enum {
    PK_G_RDPNOOP = 0xC0,
    PK_G_TRI_FILL = 0xC8, /* plus PK_TRI_SHADE and so on */
    PK_G_TEXRECT = 0xE4,
    PK_G_TEXRECTFLIP = 0xE5,
    PK_G_RDPLOADSYNC = 0xE6,
    PK_G_RDPPIPESYNC = 0xE7,
    PK_G_RDPTILESYNC = 0xE8,
    PK_G_RDPFULLSYNC = 0xE9,
    PK_G_SETKEYGB = 0xEA,
    PK_G_SETKEYR = 0xEB,
    PK_G_SETCONVERT = 0xEC,
    PK_G_SETSCISSOR = 0xED,
    PK_G_SETPRIMDEPTH = 0xEE,
    PK_G_RDPSETOTHERMODE = 0xEF,
    PK_G_LOADTLUT = 0xF0,
    PK_G_SETTILESIZE = 0xF2,
    PK_G_LOADBLOCK = 0xF3,
    PK_G_LOADTILE = 0xF4,
    PK_G_SETTILE = 0xF5,
    PK_G_FILLRECT = 0xF6,
    PK_G_SETFILLCOLOR = 0xF7,
    PK_G_SETFOGCOLOR = 0xF8,
    PK_G_SETBLENDCOLOR = 0xF9,
    PK_G_SETPRIMCOLOR = 0xFA,
    PK_G_SETENVCOLOR = 0xFB,
    PK_G_SETCOMBINE = 0xFC,
    PK_G_SETTIMG = 0xFD,
    PK_G_SETZIMG = 0xFE,
    PK_G_SETCIMG = 0xFF,
};

/* A triangle is 4 words of edges, then 8 of shade, 8 of texture and 2 of depth if it has them. */
enum { PK_TRI_DEPTH = 1, PK_TRI_TEXTURE = 2, PK_TRI_SHADE = 4 };

/* Before a change of other modes, combiner or any colour but the primitive one, after a triangle.
 */
static inline pk_gfx pk_dp_pipe_sync(void)
{
    return pk_gfx_command(PK_G_RDPPIPESYNC, 0);
}

static inline pk_gfx pk_dp_full_sync(void)
{
    return pk_gfx_command(PK_G_RDPFULLSYNC, 0);
}

/* The other modes are two words. Each field has a mask, and values that are already in place. */
enum {
    PK_G_AD_MASK = 3 << 4,
    PK_G_AD_PATTERN = 0,
    PK_G_AD_NOISE = 2 << 4,
    PK_G_AD_DISABLE = 3 << 4,
    PK_G_CD_MASK = 3 << 6,
    PK_G_CD_MAGICSQ = 0,
    PK_G_CD_BAYER = 1 << 6,
    PK_G_CD_NOISE = 2 << 6,
    PK_G_CD_DISABLE = 3 << 6,
    PK_G_CK_MASK = 1 << 8,
    PK_G_TC_MASK = 7 << 9,
    PK_G_TC_FILT = 6 << 9,
    PK_G_TF_MASK = 3 << 12,
    PK_G_TF_POINT = 0,
    PK_G_TF_BILERP = 2 << 12,
    PK_G_TF_AVERAGE = 3 << 12,
    PK_G_TT_MASK = 3 << 14,
    PK_G_TT_NONE = 0,
    PK_G_TT_RGBA16 = 2 << 14,
    PK_G_TT_IA16 = 3 << 14,
    PK_G_TL_MASK = 1 << 16,
    PK_G_TL_LOD = 1 << 16,
    PK_G_TD_MASK = 3 << 17,
    PK_G_TD_SHARPEN = 1 << 17,
    PK_G_TD_DETAIL = 2 << 17,
    PK_G_TP_MASK = 1 << 19,
    PK_G_TP_PERSP = 1 << 19,
    PK_G_CYC_MASK = 3 << 20,
    PK_G_CYC_1CYCLE = 0,
    PK_G_CYC_2CYCLE = 1 << 20,
    PK_G_CYC_COPY = 2 << 20,
    PK_G_CYC_FILL = 3 << 20,
    PK_G_PM_MASK = 1 << 23,
};

/* The low word. All but its first two fields are the render mode. */
enum {
    PK_G_AC_MASK = 3,
    PK_G_AC_NONE = 0,
    PK_G_AC_THRESHOLD = 1,
    PK_G_AC_DITHER = 3,
    PK_G_ZS_MASK = 1 << 2,
    PK_G_ZS_PRIM = 1 << 2,

    PK_AA_EN = 1 << 3,
    PK_Z_CMP = 1 << 4,
    PK_Z_UPD = 1 << 5,
    PK_IM_RD = 1 << 6,
    PK_CLR_ON_CVG = 1 << 7,
    PK_CVG_DST_MASK = 3 << 8,
    PK_CVG_DST_WRAP = 1 << 8,
    PK_CVG_DST_FULL = 2 << 8,
    PK_CVG_DST_SAVE = 3 << 8,
    PK_ZMODE_MASK = 3 << 10,
    PK_ZMODE_INTER = 1 << 10,
    PK_ZMODE_XLU = 2 << 10,
    PK_ZMODE_DEC = 3 << 10,
    PK_CVG_X_ALPHA = 1 << 12,
    PK_ALPHA_CVG_SEL = 1 << 13,
    PK_FORCE_BL = 1 << 14,
};
#define PK_G_RM_MASK 0xFFFFFFF8u

/* The blender computes p * a + m * b. These put the same inputs in both of its cycles. */
enum { PK_G_BL_CLR_IN, PK_G_BL_CLR_MEM, PK_G_BL_CLR_BL, PK_G_BL_CLR_FOG }; /* p and m */
enum { PK_G_BL_A_IN, PK_G_BL_A_FOG, PK_G_BL_A_SHADE, PK_G_BL_0 };          /* a */
enum { PK_G_BL_1MA, PK_G_BL_A_MEM, PK_G_BL_1 };                            /* b, or PK_G_BL_0 */
#define PK_BLENDER_CYCLE2(p, a, m, b) ((p) << 28 | (a) << 24 | (m) << 20 | (b) << 16)
#define PK_BLENDER_FIRST_CYCLE (PK_BLENDER_CYCLE2(3u, 3u, 3u, 3u) << 2)
#define PK_BLENDER(p, a, m, b) (PK_BLENDER_CYCLE2(p, a, m, b) << 2 | PK_BLENDER_CYCLE2(p, a, m, b))

enum {
    PK_BLEND_BY_COVERAGE = PK_BLENDER(PK_G_BL_CLR_IN, PK_G_BL_A_IN, PK_G_BL_CLR_MEM, PK_G_BL_A_MEM),
    PK_BLEND_BY_ALPHA = PK_BLENDER(PK_G_BL_CLR_IN, PK_G_BL_A_IN, PK_G_BL_CLR_MEM, PK_G_BL_1MA),

    PK_G_RM_RA_ZB_OPA_SURF =
        PK_AA_EN | PK_Z_CMP | PK_Z_UPD | PK_ALPHA_CVG_SEL | PK_BLEND_BY_COVERAGE,
    PK_G_RM_AA_ZB_OPA_SURF = PK_G_RM_RA_ZB_OPA_SURF | PK_IM_RD,
    PK_G_RM_AA_ZB_TEX_EDGE = PK_G_RM_AA_ZB_OPA_SURF | PK_CVG_X_ALPHA,
    PK_G_RM_AA_ZB_XLU_SURF = PK_AA_EN | PK_Z_CMP | PK_IM_RD | PK_CVG_DST_WRAP | PK_CLR_ON_CVG |
                             PK_FORCE_BL | PK_ZMODE_XLU | PK_BLEND_BY_ALPHA,
    PK_G_RM_ZB_OPA_SURF =
        PK_Z_CMP | PK_Z_UPD | PK_CVG_DST_FULL | PK_ALPHA_CVG_SEL | PK_BLEND_BY_COVERAGE,
    PK_G_RM_ZB_XLU_SURF =
        PK_Z_CMP | PK_IM_RD | PK_CVG_DST_FULL | PK_FORCE_BL | PK_ZMODE_XLU | PK_BLEND_BY_ALPHA,
};

static inline pk_gfx pk_dp_set_other_mode(uint32_t high, uint32_t low)
{
    return pk_gfx_command(PK_G_RDPSETOTHERMODE, low) | pk_gfx_bits(high, 32, 24);
}

/* The combiner computes (a - b) * c + d. These inputs serve for colour and for alpha. */
enum {
    PK_CC_COMBINED,
    PK_CC_TEXEL0,
    PK_CC_TEXEL1,
    PK_CC_PRIMITIVE,
    PK_CC_SHADE,
    PK_CC_ENVIRONMENT,
    PK_CC_1,              /* not as a `c`, nor as the colour's `b` */
    PK_CC_COMBINED_ALPHA, /* from here on, only as the colour's `c` */
    PK_CC_TEXEL0_ALPHA,
    PK_CC_TEXEL1_ALPHA,
    PK_CC_PRIMITIVE_ALPHA,
    PK_CC_SHADE_ALPHA,
    PK_CC_ENV_ALPHA,
    PK_CC_LOD_FRACTION,
    PK_CC_PRIM_LOD_FRAC,
    PK_CC_0 = 31, /* anywhere: it is cut to its field, and read back as all ones */
};

typedef struct pk_combiner_terms {
    uint8_t a, b, c, d;
} pk_combiner_terms;

typedef struct pk_combiner_cycle {
    pk_combiner_terms color, alpha;
} pk_combiner_cycle;

/* In one-cycle mode both cycles must be the same. */
static inline pk_gfx pk_dp_set_combine(pk_combiner_cycle first, pk_combiner_cycle second)
{
    return pk_gfx_command(PK_G_SETCOMBINE, 0) | pk_gfx_bits(first.color.a, 52, 4) |
           pk_gfx_bits(first.color.b, 28, 4) | pk_gfx_bits(first.color.c, 47, 5) |
           pk_gfx_bits(first.color.d, 15, 3) | pk_gfx_bits(first.alpha.a, 44, 3) |
           pk_gfx_bits(first.alpha.b, 12, 3) | pk_gfx_bits(first.alpha.c, 41, 3) |
           pk_gfx_bits(first.alpha.d, 9, 3) | pk_gfx_bits(second.color.a, 37, 4) |
           pk_gfx_bits(second.color.b, 24, 4) | pk_gfx_bits(second.color.c, 32, 5) |
           pk_gfx_bits(second.color.d, 6, 3) | pk_gfx_bits(second.alpha.a, 21, 3) |
           pk_gfx_bits(second.alpha.b, 3, 3) | pk_gfx_bits(second.alpha.c, 18, 3) |
           pk_gfx_bits(second.alpha.d, 0, 3);
}

static inline uint8_t pk_combiner_input(pk_gfx command, int shift, int width)
{
    uint32_t input = pk_gfx_field(command, shift, width);
    return (uint8_t)(input == (1u << width) - 1 ? PK_CC_0 : input);
}

/* Reads back cycle 0 or 1. */
static inline pk_combiner_cycle pk_unpack_combine(pk_gfx command, int cycle)
{
    return (pk_combiner_cycle){
        {pk_combiner_input(command, cycle ? 37 : 52, 4),
         pk_combiner_input(command, cycle ? 24 : 28, 4),
         pk_combiner_input(command, cycle ? 32 : 47, 5),
         pk_combiner_input(command, cycle ? 6 : 15, 3)},
        {pk_combiner_input(command, cycle ? 21 : 44, 3),
         pk_combiner_input(command, cycle ? 3 : 12, 3),
         pk_combiner_input(command, cycle ? 18 : 41, 3),
         pk_combiner_input(command, cycle ? 0 : 9, 3)},
    };
}

/* Colours are 0xRRGGBBAA. The primitive colour is the only one that needs no sync. */
static inline pk_gfx pk_dp_set_prim_color(uint32_t rgba)
{
    return pk_gfx_command(PK_G_SETPRIMCOLOR, rgba);
}

/* The same, with the combiner's PRIM_LOD_FRAC. */
static inline pk_gfx pk_dp_set_prim_color_and_fraction(uint32_t rgba, uint32_t fraction)
{
    return pk_dp_set_prim_color(rgba) | pk_gfx_bits(fraction, 32, 8);
}

static inline pk_gfx pk_dp_set_env_color(uint32_t rgba)
{
    return pk_gfx_command(PK_G_SETENVCOLOR, rgba);
}

static inline pk_gfx pk_dp_set_blend_color(uint32_t rgba)
{
    return pk_gfx_command(PK_G_SETBLENDCOLOR, rgba);
}

static inline pk_gfx pk_dp_set_fog_color(uint32_t rgba)
{
    return pk_gfx_command(PK_G_SETFOGCOLOR, rgba);
}

/* A texel format is one of these with a size: RGBA16 is PK_G_IM_FMT_RGBA and PK_G_IM_SIZ_16B. */
enum { PK_G_IM_FMT_RGBA, PK_G_IM_FMT_YUV, PK_G_IM_FMT_CI, PK_G_IM_FMT_IA, PK_G_IM_FMT_I };
enum { PK_G_IM_SIZ_4B, PK_G_IM_SIZ_8B, PK_G_IM_SIZ_16B, PK_G_IM_SIZ_32B };

enum { PK_G_TX_WRAP, PK_G_TX_MIRROR, PK_G_TX_CLAMP }; /* the last two may be combined */
enum { PK_G_TX_RENDERTILE = 0, PK_G_TX_LOADTILE = 7, PK_TILE_COUNT = 8 };

typedef struct pk_tile_axis {
    uint8_t mode;  /* PK_G_TX_WRAP and so on */
    uint8_t mask;  /* log2 of the period in texels; 0 always clamps */
    uint8_t shift; /* 1 to 10 halve coordinates so often; 15 down to 11 double them */
} pk_tile_axis;

/* How to read a part of TMEM. A word is 8 bytes. */
typedef struct pk_tile {
    uint8_t format, size, palette;
    uint16_t line_words, tmem_words;
    pk_tile_axis s, t;
} pk_tile;

/* Corners in quarter texels. The far ones are inclusive. */
typedef struct pk_texel_area {
    uint16_t left, top, right, bottom;
} pk_texel_area;

static inline pk_texel_area pk_whole_area(uint32_t width, uint32_t height)
{
    return (pk_texel_area){0, 0, (uint16_t)((width - 1) << 2), (uint16_t)((height - 1) << 2)};
}

/* LoadBlock ignores the width, so it is 1 by custom. */
static inline pk_gfx pk_dp_set_texture_image(uint32_t format, uint32_t size, uint32_t width,
                                             uint32_t address)
{
    return pk_gfx_command(PK_G_SETTIMG, address) | pk_gfx_bits(format, 53, 3) |
           pk_gfx_bits(size, 51, 2) | pk_gfx_bits(width - 1, 32, 12);
}

static inline pk_gfx pk_dp_set_tile(uint32_t index, pk_tile tile)
{
    return pk_gfx_command(PK_G_SETTILE, 0) | pk_gfx_bits(tile.format, 53, 3) |
           pk_gfx_bits(tile.size, 51, 2) | pk_gfx_bits(tile.line_words, 41, 9) |
           pk_gfx_bits(tile.tmem_words, 32, 9) | pk_gfx_bits(index, 24, 3) |
           pk_gfx_bits(tile.palette, 20, 4) | pk_gfx_bits(tile.t.mode, 18, 2) |
           pk_gfx_bits(tile.t.mask, 14, 4) | pk_gfx_bits(tile.t.shift, 10, 4) |
           pk_gfx_bits(tile.s.mode, 8, 2) | pk_gfx_bits(tile.s.mask, 4, 4) |
           pk_gfx_bits(tile.s.shift, 0, 4);
}

static inline pk_tile_axis pk_unpack_tile_axis(pk_gfx command, int shift)
{
    return (pk_tile_axis){(uint8_t)pk_gfx_field(command, shift + 8, 2),
                          (uint8_t)pk_gfx_field(command, shift + 4, 4),
                          (uint8_t)pk_gfx_field(command, shift, 4)};
}

static inline pk_tile pk_unpack_tile(pk_gfx command)
{
    return (pk_tile){.format = (uint8_t)pk_gfx_field(command, 53, 3),
                     .size = (uint8_t)pk_gfx_field(command, 51, 2),
                     .palette = (uint8_t)pk_gfx_field(command, 20, 4),
                     .line_words = (uint16_t)pk_gfx_field(command, 41, 9),
                     .tmem_words = (uint16_t)pk_gfx_field(command, 32, 9),
                     .s = pk_unpack_tile_axis(command, 0),
                     .t = pk_unpack_tile_axis(command, 10)};
}

/* The tile that SetTile, SetTileSize or a load names. */
static inline uint32_t pk_gfx_tile(pk_gfx command)
{
    return pk_gfx_field(command, 24, 3);
}

/* SetTileSize and the three loads share one layout, and each of them sets the tile's size. */
static inline pk_gfx pk_area_command(uint32_t opcode, uint32_t tile, pk_texel_area area)
{
    return pk_gfx_command(opcode, 0) | pk_gfx_bits(area.left, 44, 12) |
           pk_gfx_bits(area.top, 32, 12) | pk_gfx_bits(tile, 24, 3) |
           pk_gfx_bits(area.right, 12, 12) | pk_gfx_bits(area.bottom, 0, 12);
}

static inline pk_texel_area pk_unpack_area(pk_gfx command)
{
    return (pk_texel_area){
        (uint16_t)pk_gfx_field(command, 44, 12), (uint16_t)pk_gfx_field(command, 32, 12),
        (uint16_t)pk_gfx_field(command, 12, 12), (uint16_t)pk_gfx_field(command, 0, 12)};
}

static inline pk_gfx pk_dp_set_tile_size(uint32_t tile, pk_texel_area area)
{
    return pk_area_command(PK_G_SETTILESIZE, tile, area);
}

static inline pk_gfx pk_dp_load_tile(uint32_t tile, pk_texel_area area)
{
    return pk_area_command(PK_G_LOADTILE, tile, area);
}

/* Texels of 4 and 8 bits are loaded as if they had 16. The tile's `line_words` must be 0, and
 * `dxt` comes from pk_load_block_dxt. */
static inline pk_gfx pk_dp_load_block(uint32_t tile, uint32_t texel_count, uint32_t dxt)
{
    return pk_area_command(PK_G_LOADBLOCK, tile,
                           (pk_texel_area){0, 0, (uint16_t)(texel_count - 1), (uint16_t)dxt});
}

/* Each colour takes a whole word of TMEM. */
static inline pk_gfx pk_dp_load_tlut(uint32_t tile, uint32_t color_count)
{
    return pk_area_command(PK_G_LOADTLUT, tile, pk_whole_area(color_count, 1));
}

/* A 16-bit image. The depth image has the same width. */
static inline pk_gfx pk_dp_set_color_image(uint32_t width, uint32_t address)
{
    return pk_gfx_command(PK_G_SETCIMG, address) | pk_gfx_bits(PK_G_IM_SIZ_16B, 51, 2) |
           pk_gfx_bits(width - 1, 32, 10);
}

static inline pk_gfx pk_dp_set_depth_image(uint32_t address)
{
    return pk_gfx_command(PK_G_SETZIMG, address);
}

/* In whole pixels. The far edges are exclusive. */
static inline pk_gfx pk_dp_set_scissor(uint32_t left, uint32_t top, uint32_t right, uint32_t bottom)
{
    return pk_gfx_command(PK_G_SETSCISSOR, 0) | pk_gfx_bits(left, 46, 10) |
           pk_gfx_bits(top, 34, 10) | pk_gfx_bits(right, 14, 10) | pk_gfx_bits(bottom, 2, 10);
}

static inline pk_gfx pk_dp_set_fill_color(uint32_t two_pixels)
{
    return pk_gfx_command(PK_G_SETFILLCOLOR, two_pixels);
}

/* In whole pixels. The far edges are inclusive in fill mode, and exclusive in the others. */
static inline pk_gfx pk_dp_fill_rectangle(uint32_t left, uint32_t top, uint32_t right,
                                          uint32_t bottom)
{
    return pk_gfx_command(PK_G_FILLRECT, 0) | pk_gfx_bits(right, 46, 10) |
           pk_gfx_bits(bottom, 34, 10) | pk_gfx_bits(left, 14, 10) | pk_gfx_bits(top, 2, 10);
}
