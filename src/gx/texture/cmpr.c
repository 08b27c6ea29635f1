#include "gx/texture/cmpr.h"

#include "base/bytes.h"

enum { BLOCK_SIDE = 4, BLOCK_BYTES = 8, TILE_SIDE = 8, BLOCKS_PER_TILE = 4 };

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
    for (int y = 0; y < BLOCK_SIDE && top + y < pixels.height; y++) {
        pk_rgba *row = pixels.rgba + (size_t)(top + y) * pixels.width;
        for (int x = 0; x < BLOCK_SIDE && left + x < pixels.width; x++)
            row[left + x] = palette[block[4 + y] >> (6 - 2 * x) & 3];
    }
}

void pk_decode_cmpr(const uint8_t *tiles, pk_pixels pixels)
{
    for (int top = 0; top < pixels.height; top += TILE_SIDE)
        for (int left = 0; left < pixels.width; left += TILE_SIDE)
            for (int block = 0; block < BLOCKS_PER_TILE; block++, tiles += BLOCK_BYTES)
                decode_block(tiles, pixels, left + block % 2 * BLOCK_SIDE,
                             top + block / 2 * BLOCK_SIDE);
}

/* The darkest and the brightest texel are the endpoints. */
static void encode_block(pk_pixels pixels, int left, int top, uint8_t *block)
{
    pk_rgba texels[16], palette[4];
    uint32_t low = 0xFFFF, high = 0, indices = 0;
    bool has_hole = false;
    for (int i = 0; i < 16; i++) {
        int x = left + i % 4 < pixels.width ? left + i % 4 : pixels.width - 1;
        int y = top + i / 4 < pixels.height ? top + i / 4 : pixels.height - 1;
        pk_rgba texel = texels[i] = pixels.rgba[(size_t)y * pixels.width + x];
        uint32_t word = texel.r >> 3 << 11 | texel.g >> 2 << 5 | texel.b >> 3;
        has_hole |= texel.a < 128;
        low = word < low ? word : low;
        high = word > high ? word : high;
    }
    pk_store16(block, has_hole ? low : high);
    pk_store16(block + 2, has_hole ? high : low);
    decode_palette(block, palette);
    for (int i = 0; i < 16; i++) {
        int best = 3, least = INT32_MAX;
        for (int entry = 0; entry < 4 && texels[i].a >= 128 && palette[entry].a; entry++) {
            int r = palette[entry].r - texels[i].r, g = palette[entry].g - texels[i].g;
            int b = palette[entry].b - texels[i].b, error = r * r + g * g + b * b;
            best = error < least ? entry : best;
            least = error < least ? error : least;
        }
        indices = indices << 2 | best;
    }
    pk_store32(block + 4, indices);
}

void pk_encode_cmpr(pk_job *job, pk_pixels pixels, pk_effort effort, uint8_t *tiles)
{
    (void)job;
    (void)effort;
    for (int top = 0; top < pixels.height; top += TILE_SIDE)
        for (int left = 0; left < pixels.width; left += TILE_SIDE)
            for (int block = 0; block < BLOCKS_PER_TILE; block++, tiles += BLOCK_BYTES)
                encode_block(pixels, left + block % 2 * BLOCK_SIDE, top + block / 2 * BLOCK_SIDE,
                             tiles);
}
