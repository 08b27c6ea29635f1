#include "gx/texture/cmpr.h"

#include "base/bytes.h"
#include "gx/texture/cmpr_block.h"

static pk_rgba widen(uint32_t word)
{
    uint32_t r = word >> 11, g = word >> 5 & 63, b = word & 31;
    return (pk_rgba){r << 3 | r >> 2, g << 2 | g >> 4, b << 3 | b >> 2, 255};
}

static pk_rgba blend(pk_rgba a, pk_rgba b, int eighths_of_b)
{
    int eighths_of_a = 8 - eighths_of_b;
    return (pk_rgba){(a.r * eighths_of_a + b.r * eighths_of_b) >> 3,
                     (a.g * eighths_of_a + b.g * eighths_of_b) >> 3,
                     (a.b * eighths_of_a + b.b * eighths_of_b) >> 3, 255};
}

static void decode_palette(const uint8_t *block, pk_rgba palette[4])
{
    uint32_t first = pk_load16(block), second = pk_load16(block + 2);
    bool has_four_colors = first > second;
    palette[0] = widen(first);
    palette[1] = widen(second);
    palette[2] = blend(palette[0], palette[1], has_four_colors ? 3 : 4);
    palette[3] = blend(palette[0], palette[1], has_four_colors ? 5 : 4);
    palette[3].a = has_four_colors ? 255 : 0;
}

static void decode_block(const uint8_t *block, pk_pixels pixels, int left, int top)
{
    pk_rgba palette[4];
    decode_palette(block, palette);
    for (int y = 0; y < PK_CMPR_BLOCK_SIDE && top + y < pixels.height; y++) {
        pk_rgba *row = pixels.rgba + (size_t)(top + y) * pixels.width;
        for (int x = 0; x < PK_CMPR_BLOCK_SIDE && left + x < pixels.width; x++)
            row[left + x] = palette[block[PK_CMPR_INDICES_OFFSET + y] >> (6 - 2 * x) & 3];
    }
}

void pk_decode_cmpr(const uint8_t *tiles, pk_pixels pixels)
{
    for (int top = 0; top < pixels.height; top += PK_CMPR_TILE_SIDE)
        for (int left = 0; left < pixels.width; left += PK_CMPR_TILE_SIDE)
            for (int block = 0; block < PK_CMPR_BLOCKS_PER_TILE;
                 block++, tiles += PK_CMPR_BLOCK_BYTES)
                decode_block(tiles, pixels, left + block % 2 * PK_CMPR_BLOCK_SIDE,
                             top + block / 2 * PK_CMPR_BLOCK_SIDE);
}
