#include "encoder.h"
#include "gx/texture/cmpr.h"

void encode_image(pk_job *job, pk_pixels pixels, pk_effort effort, uint8_t *blocks)
{
    pk_encode_cmpr(job, pixels, effort, blocks);
}

void convert_blocks(uint8_t *blocks, size_t size)
{
    (void)blocks;
    (void)size;
}
