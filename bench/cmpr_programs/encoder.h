/* What each program links to main.c. */
#pragma once

#include "base/color.h"
#include "base/effort.h"
#include "base/job.h"

/* The call that is timed. Blocks go in GX's order. A peer has one setting and ignores `effort`. */
void encode_image(pk_job *job, pk_pixels pixels, pk_effort effort, uint8_t *blocks);

/* Turns what that wrote into CMPR. */
void convert_blocks(uint8_t *blocks, size_t size);

/* A peer supplies only this, and dxt1.c the two above. */
void encode_dxt1_block(const pk_rgba *texels, uint8_t *block);
