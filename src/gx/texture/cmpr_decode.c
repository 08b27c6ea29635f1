#include "gx/texture/cmpr.h"

#include "base/bytes.h"
#include "gx/texture/cmpr_block.h"

/* A colour's channels lie 16 bits apart, so that one multiplication scales them all. */
static uint64_t widen(uint32_t word)
{
    uint64_t r = word >> 11, g = word >> 5 & 63, b = word & 31;
    return (r << 3 | r >> 2) | (g << 2 | g >> 4) << 16 | (b << 3 | b >> 2) << 32;
}

static pk_rgba blend(uint64_t a, uint64_t b, uint64_t eighths_of_b, uint8_t alpha)
{
    uint64_t mixed = (a * (8 - eighths_of_b) + b * eighths_of_b) >> 3;
    return (pk_rgba){(uint8_t)mixed, (uint8_t)(mixed >> 16), (uint8_t)(mixed >> 32), alpha};
}

static void decode_block(const uint8_t *block, pk_pixels pixels, int left, int top)
{
    uint32_t first = pk_read16(block), second = pk_read16(block + 2);
    uint64_t a = widen(first), b = widen(second), has_four_colors = first > second;
    const pk_rgba palette[4] = {blend(a, b, 0, 255), blend(a, b, 8, 255),
                                blend(a, b, 4 - has_four_colors, 255),
                                blend(a, b, 4 + has_four_colors, has_four_colors ? 255 : 0)};
    uint32_t indices = pk_read32(block + PK_CMPR_INDICES_OFFSET);
    bool is_whole =
        left + PK_CMPR_BLOCK_SIDE <= pixels.width && top + PK_CMPR_BLOCK_SIDE <= pixels.height;
#pragma GCC unroll 16
    for (int i = 0; i < PK_CMPR_BLOCK_TEXELS; i++) {
        int x = left + i % PK_CMPR_BLOCK_SIDE, y = top + i / PK_CMPR_BLOCK_SIDE;
        if (is_whole || (x < pixels.width && y < pixels.height))
            pixels.rgba[(size_t)y * pixels.width + x] = palette[indices >> (30 - 2 * i) & 3];
    }
}

static void decode_tile(const uint8_t *tile, pk_pixels pixels, int left, int top)
{
    enum { SIDE = PK_CMPR_TILE_SIDE };
    if (left > 0 && left + SIDE <= pixels.width && top + SIDE <= pixels.height &&
        memcmp(tile, tile - PK_CMPR_TILE_BYTES, PK_CMPR_TILE_BYTES) == 0) {
        pk_rgba *row = pixels.rgba + (size_t)top * pixels.width + left;
        for (int y = 0; y < SIDE; y++)
            memcpy(row + y * pixels.width, row + y * pixels.width - SIDE, SIDE * sizeof *row);
        return;
    }
    for (int i = 0; i < PK_CMPR_BLOCKS_PER_TILE; i++)
        decode_block(tile + i * PK_CMPR_BLOCK_BYTES, pixels, left + i % 2 * PK_CMPR_BLOCK_SIDE,
                     top + i / 2 * PK_CMPR_BLOCK_SIDE);
}

void pk_decode_cmpr(const uint8_t *tiles, pk_pixels pixels)
{
    for (int top = 0; top < pixels.height; top += PK_CMPR_TILE_SIDE)
        for (int left = 0; left < pixels.width;
             left += PK_CMPR_TILE_SIDE, tiles += PK_CMPR_TILE_BYTES)
            decode_tile(tiles, pixels, left, top);
}
