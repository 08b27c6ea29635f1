/* GX fetches texels in tiles of 32 bytes, as near to square as the depth allows. */
#include "gx/texture/formats.h"

#include "gx/texture/cmpr.h"
#include "runtime/gx/bare/gccore.h"

enum { WIDE_TILE_SIDE = 4, HALF_TILE_BYTES = 32 };

/* RGBA8 takes two fetches for 4 x 4 texels: their alpha and red, then their green and blue. */
static void pack_rgba8(const pk_texel_format *format, const uint32_t *restrict values, int width,
                       uint8_t *restrict bytes)
{
    (void)format;
    for (int left = 0; left < width; left += WIDE_TILE_SIDE, bytes += 2 * HALF_TILE_BYTES) {
        for (int y = 0; y < WIDE_TILE_SIDE; y++) {
            for (int x = 0; x < WIDE_TILE_SIDE; x++) {
                uint32_t rgba = values[y * width + left + x];
                uint8_t *at = bytes + 2 * (y * WIDE_TILE_SIDE + x);
                pk_write16(at, rgba << 8 | rgba >> 24);
                pk_write16(at + HALF_TILE_BYTES, rgba >> 8);
            }
        }
    }
}

static void unpack_rgba8(const pk_texel_format *format, const uint8_t *restrict bytes, int width,
                         uint32_t *restrict values)
{
    (void)format;
    for (int left = 0; left < width; left += WIDE_TILE_SIDE, bytes += 2 * HALF_TILE_BYTES) {
        for (int y = 0; y < WIDE_TILE_SIDE; y++) {
            for (int x = 0; x < WIDE_TILE_SIDE; x++) {
                const uint8_t *at = bytes + 2 * (y * WIDE_TILE_SIDE + x);
                values[y * width + left + x] =
                    (uint32_t)at[1] << 24 | pk_read16(at + HALF_TILE_BYTES) << 8 | at[0];
            }
        }
    }
}

#define TILES(depth) \
    .bits = (depth), .tile_width = (depth) <= 8 ? 8 : 4, .tile_height = (depth) == 4 ? 8 : 4
#define PLAIN_TILES(depth) TILES(depth), .pack = pk_pack_tiles, .unpack = pk_unpack_tiles

static const pk_texel_format formats[] = {
    {"I4", GX_TF_I4, PLAIN_TILES(4), .code = PK_CODE_I4},
    {"I8", GX_TF_I8, PLAIN_TILES(8), .code = PK_CODE_I8},
    {"IA4", GX_TF_IA4, PLAIN_TILES(8), .code = PK_CODE_A4I4},
    {"IA8", GX_TF_IA8, PLAIN_TILES(16), .code = PK_CODE_A8I8, .alias = "IA16"},
    {"RGB565", GX_TF_RGB565, PLAIN_TILES(16), .code = PK_CODE_RGB565},
    {"RGB5A3", GX_TF_RGB5A3, PLAIN_TILES(16), .code = PK_CODE_RGB5A3, .alias = "RGBA16"},
    {"RGBA8", GX_TF_RGBA8, TILES(32), .code = PK_CODE_RGBA8888, .pack = pack_rgba8,
     .unpack = unpack_rgba8, .alias = "RGBA32"},
    {"C4", GX_TF_CI4, PLAIN_TILES(4), .palette_entries = 16, .alias = "CI4"},
    {"C8", GX_TF_CI8, PLAIN_TILES(8), .palette_entries = 256, .alias = "CI8"},
    {"C14X2", GX_TF_CI14, PLAIN_TILES(16), .palette_entries = 1 << 14},
    {"CMPR", GX_TF_CMPR, TILES(4), .compress = pk_encode_cmpr, .expand = pk_decode_cmpr},
    {0},
};

static const pk_palette_format palettes[] = {
    {"RGB565", GX_TL_RGB565, PK_CODE_RGB565},
    {"RGB5A3", GX_TL_RGB5A3, PK_CODE_RGB5A3, "RGBA16"},
    {"IA8", GX_TL_IA8, PK_CODE_A8I8, "IA16"},
    {0},
};

const pk_texture_rules pk_gx_texture_rules = {formats, palettes, PK_GX_LONGEST_SIDE, PK_MAX_LEVELS};

int pk_gx_wrap(pk_wrap wrap)
{
    return wrap == PK_WRAP_CLAMP ? GX_CLAMP : wrap == PK_WRAP_REPEAT ? GX_REPEAT : GX_MIRROR;
}

int pk_gx_min_filter(const pk_texture *texture)
{
    if (texture->level_count == 1)
        return pk_gx_mag_filter(texture);
    if (texture->nearest)
        return GX_NEAR_MIP_NEAR;
    /* GX cannot blend two levels of a palette format. */
    return texture->palette_format ? GX_LIN_MIP_NEAR : GX_LIN_MIP_LIN;
}

int pk_gx_mag_filter(const pk_texture *texture)
{
    return texture->nearest ? GX_NEAR : GX_LINEAR;
}

pk_wrap pk_wrap_from_gx(uint32_t number)
{
    return number == GX_CLAMP    ? PK_WRAP_CLAMP
           : number == GX_REPEAT ? PK_WRAP_REPEAT
                                 : PK_WRAP_MIRROR;
}
