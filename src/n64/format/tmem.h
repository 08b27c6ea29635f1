/* The rules of the RDP's 4 KB of texture memory. Freestanding C. */
#pragma once

#include "runtime/n64/rdp.h"

enum {
    PK_TMEM_BYTES = 4096,
    PK_TMEM_WORD_BYTES = 8,
    PK_TMEM_WORDS = PK_TMEM_BYTES / PK_TMEM_WORD_BYTES,
    /* The upper half holds the palette, or the blue and alpha of RGBA32 texels. */
    PK_TMEM_HALF_WORDS = PK_TMEM_WORDS / 2,
    PK_LOAD_BLOCK_MAX_TEXELS = 2048,
    PK_DXT_ONE = 2048,
    PK_TILE_MAX_SIDE = 1024,
};

static inline uint32_t pk_texel_bits(uint32_t size)
{
    return 4u << size;
}

/* The words of one row in RDRAM, for a PK_G_IM_SIZ. */
static inline uint32_t pk_row_words(uint32_t size, uint32_t width)
{
    return (width * pk_texel_bits(size) + 63) / 64;
}

/* A tile's `line_words`. It counts one half of TMEM, so RGBA32 has the line of RGBA16. */
static inline uint32_t pk_tile_line_words(uint32_t size, uint32_t width)
{
    return pk_row_words(size == PK_G_IM_SIZ_32B ? PK_G_IM_SIZ_16B : size, width);
}

/* How far the lines of a tile may reach. */
static inline uint32_t pk_tmem_limit_words(uint32_t size, bool has_palette)
{
    return has_palette || size == PK_G_IM_SIZ_32B ? PK_TMEM_HALF_WORDS : PK_TMEM_WORDS;
}

static inline bool pk_fits_tmem(uint32_t format, uint32_t size, uint32_t width, uint32_t height)
{
    return width <= PK_TILE_MAX_SIDE && height <= PK_TILE_MAX_SIDE &&
           pk_tile_line_words(size, width) * height <=
               pk_tmem_limit_words(size, format == PK_G_IM_FMT_CI);
}

/* The share of a row that one word is, rounded up. `words_per_row` comes from pk_row_words. */
static inline uint32_t pk_load_block_dxt(uint32_t words_per_row)
{
    return (PK_DXT_ONE + words_per_row - 1) / words_per_row;
}

/* LoadBlock counts rows by adding dxt for each word, so at some widths the rounding error reaches
 * a whole word and the rows below are scrambled. The error is largest at the last word. Where
 * this is false, use LoadTile. */
static inline bool pk_load_block_is_exact(uint32_t words_per_row, uint32_t rows)
{
    uint32_t last_word = words_per_row * rows - 1;
    return last_word * pk_load_block_dxt(words_per_row) / PK_DXT_ONE == rows - 1;
}
