#include "encoder.h"

/* squish::CompressMasked, by its C++ name, so that the project needs no second compiler. */
void compress_masked(const void *rgba, int mask, void *block, int flags,
                     float *metric) __asm__("_ZN6squish14CompressMaskedEPKhiPviPf");

enum { EVERY_TEXEL = 0xFFFF, SQUISH_DXT1 = 1 << 0, SQUISH_CLUSTER_FIT = 1 << 5 };

void encode_dxt1_block(const pk_rgba *texels, uint8_t *block)
{
    compress_masked(texels, EVERY_TEXEL, block, SQUISH_DXT1 | SQUISH_CLUSTER_FIT, NULL);
}
