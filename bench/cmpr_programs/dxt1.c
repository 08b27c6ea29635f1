/* Runs a PC encoder over an image of whole tiles. */
#include "base/bytes.h"
#include "encoder.h"

void encode_image(pk_job *job, pk_pixels pixels, pk_effort effort, uint8_t *blocks)
{
    (void)job;
    (void)effort;
    for (int top = 0; top < pixels.height; top += 8) {
        for (int left = 0; left < pixels.width; left += 8) {
            for (int i = 0; i < 4; i++, blocks += 8) {
                const pk_rgba *row =
                    pixels.rgba + (top + i / 2 * 4) * pixels.width + left + i % 2 * 4;
                pk_rgba texels[16];
                for (int y = 0; y < 4; y++, row += pixels.width)
                    memcpy(texels + y * 4, row, 4 * sizeof *row);
                encode_dxt1_block(texels, blocks);
            }
        }
    }
}

/* DXT1's words are little-endian, and a row's first texel is in its lowest bits. */
void convert_blocks(uint8_t *blocks, size_t size)
{
    for (uint8_t *block = blocks; block < blocks + size; block += 8) {
        pk_write16(block, block[0] | block[1] << 8);
        pk_write16(block + 2, block[2] | block[3] << 8);
        for (uint8_t *row = block + 4; row < block + 8; row++)
            *row = (uint8_t)(*row << 6 | (*row & 0x0C) << 2 | (*row & 0x30) >> 2 | *row >> 6);
    }
}
