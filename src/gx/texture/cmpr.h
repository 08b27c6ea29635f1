/* CMPR, GX's 4 bits a texel. It resembles DXT1, but blends its two colours 5:3, not in thirds, so
 * endpoints that a PC encoder chose decode wrongly. */
#pragma once

#include "base/color.h"
#include "base/effort.h"
#include "base/job.h"

/* Writes 32 bytes for each tile of 8 x 8, whole or not, in GX's order. An alpha below 128 is cut
 * out, and such a texel decodes near the colour of the visible ones beside it. Otherwise the aim is
 * the least squared error in red, green and blue. */
void pk_encode_cmpr(pk_job *job, pk_pixels pixels, pk_effort effort, uint8_t *tiles);

/* Fills `pixels`, whose size says how many tiles there are. */
void pk_decode_cmpr(const uint8_t *tiles, pk_pixels pixels);
