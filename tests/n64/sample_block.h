/* Blocks made of given command words, for testing what reads them. The words are literals that
 * were drawn in mupen64plus, or variations on those. */
#pragma once

#include "n64/format/layout.h"

/* Vertex n is at (n, -n, 100 n), with s = 2 n, t = 3 n, the colour (n, n + 1, n + 2) and an alpha
 * of 255 - n. Byte n of the texels is sample_texel_byte(n). */
enum {
    SAMPLE_VERTEX_COUNT = 64,
    SAMPLE_TEXEL_BYTES = 8192,
    SAMPLE_VERTICES = 0x010000A0,
    SAMPLE_TEXELS = 0x010004A0,
    SAMPLE_COMMANDS = 0x010024A0,
};

static inline uint8_t sample_texel_byte(uint32_t index)
{
    return (uint8_t)(index * 7 + index / 256);
}

#define PIPE_SYNC 0xE700000000000000u
#define LOAD_SYNC 0xE600000000000000u
#define TILE_SYNC 0xE800000000000000u
#define END_LIST 0xDF00000000000000u
#define CALL(index) (0xDE00000000000000u + SAMPLE_COMMANDS + 8 * (pk_gfx)(index))
#define BRANCH(index) (0xDE01000000000000u + SAMPLE_COMMANDS + 8 * (pk_gfx)(index))
#define LOAD_4_VERTICES (0x0100400800000000u + SAMPLE_VERTICES)
#define TRIANGLE 0x0500020400000000u
#define TWO_TRIANGLES 0x0600020400040206u /* 0 1 2 and 2 1 3 */
#define TEXTURE_ON 0xD7000002FFFFFFFFu
#define SHADE_ONLY 0xFCFFFFFFFFFE793Cu
#define TEXEL_TIMES_SHADE 0xFC121824FF33FFFFu
#define GEOMETRY_MODE 0xD900000000220405u /* depth, smooth shade, cull back, lighting */
#define OTHER_MODES 0xEF082C0000552078u   /* one cycle, bilinear, opaque */
#define PALETTE_ON 0xE300100100008000u

#define PLAIN_START PIPE_SYNC, GEOMETRY_MODE, OTHER_MODES, SHADE_ONLY, LOAD_4_VERTICES
#define TEXTURED_START \
    PIPE_SYNC, GEOMETRY_MODE, OTHER_MODES, TEXEL_TIMES_SHADE, TEXTURE_ON, LOAD_4_VERTICES
#define IMAGE_16 (0xFD10000000000000u + SAMPLE_TEXELS)
#define LOAD_TILE_16 0xF510000007000000u
#define LOAD_1024_TEXELS 0xF3000000073FF100u
#define TILE_32_BY_32 0xF510100000014050u, 0xF20000000007C07Cu
#define LOAD_RGBA16 IMAGE_16, LOAD_TILE_16, LOAD_SYNC, LOAD_1024_TEXELS, PIPE_SYNC, TILE_32_BY_32
#define LOAD_PALETTE(last) \
    IMAGE_16, 0xF500010007000000u, 0xF000000007000000u + ((last) << 14), PIPE_SYNC

/* A list of words, which ends with a zero. */
#define WORDS(...) ((const pk_gfx[]){__VA_ARGS__, 0})

/* Either list may be NULL. They are the materials "solid" and `glass_name`. */
pk_bytes make_sample_block(pk_job *job, const pk_gfx *opaque, const pk_gfx *translucent,
                           const char *glass_name);

/* A valid block with every kind of command and load in it. */
pk_bytes make_varied_block(pk_job *job, const char *glass_name);
