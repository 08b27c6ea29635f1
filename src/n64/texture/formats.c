#include "n64/texture/formats.h"

#include "n64/format/tmem.h"

enum { TILE_COUNT = 8 };

#define TEXELS(format, depth)                                                                     \
    .number = PK_G_IM_FMT_##format << PK_N64_SIZE_BITS | PK_G_IM_SIZ_##depth##B, .bits = (depth), \
    .tile_width = PK_TMEM_WORD_BYTES * 8 / (depth), .tile_height = 1, .pack = pk_pack_tiles,      \
    .unpack = pk_unpack_tiles

static const pk_texel_format formats[] = {
    {"RGBA16", TEXELS(RGBA, 16), .code = PK_CODE_RGBA5551},
    {"RGBA32", TEXELS(RGBA, 32), .code = PK_CODE_RGBA8888},
    {"CI4", TEXELS(CI, 4), .palette_entries = 16},
    {"CI8", TEXELS(CI, 8), .palette_entries = 256},
    {"I4", TEXELS(I, 4), .code = PK_CODE_I4},
    {"I8", TEXELS(I, 8), .code = PK_CODE_I8},
    {"IA4", TEXELS(IA, 4), .code = PK_CODE_I3A1},
    {"IA8", TEXELS(IA, 8), .code = PK_CODE_I4A4},
    {"IA16", TEXELS(IA, 16), .code = PK_CODE_I8A8},
    {0},
};

static const pk_palette_format palettes[] = {
    {"RGBA16", PK_G_IM_FMT_RGBA, PK_CODE_RGBA5551},
    {"IA16", PK_G_IM_FMT_IA, PK_CODE_I8A8},
    {0},
};

const pk_texture_rules pk_n64_texture_rules = {formats, palettes, PK_TILE_MAX_SIDE, TILE_COUNT};

uint32_t pk_n64_tmem_bytes(const pk_texture *texture)
{
    uint32_t size = pk_n64_image_size(texture->format), words = 0;
    for (int level = 0; level < texture->level_count; level++)
        words += pk_tile_line_words(size, pk_level_side(texture->width, level)) *
                 pk_level_side(texture->height, level);
    /* A 32-bit texel has a half in each half of TMEM. */
    return words * PK_TMEM_WORD_BYTES * (size == PK_G_IM_SIZ_32B ? 2 : 1);
}

uint32_t pk_n64_tmem_limit_bytes(const pk_texture *texture)
{
    return texture->palette_format ? PK_TMEM_BYTES / 2 : PK_TMEM_BYTES;
}
