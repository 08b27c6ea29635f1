#include "encoder.h"

#include <stb/stb_dxt.h>

void encode_dxt1_block(const pk_rgba *texels, uint8_t *block)
{
    stb_compress_dxt_block(block, &texels->r, false, STB_DXT_HIGHQUAL);
}
