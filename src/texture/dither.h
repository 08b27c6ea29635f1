/* Floyd and Steinberg's error diffusion, for palettes and for direct formats. Alpha is diffused
 * only among translucent texels, so outlines stay where they are, and hidden texels neither take
 * nor give any error. */
#pragma once

#include "base/job.h"
#include "texture/color_code.h"

enum { PK_DITHER_BATCH = 256 };

/* Replaces each of up to PK_DITHER_BATCH colours with the nearest that can be stored, and stores
 * that for the pixel whose index is in `places`. */
typedef void pk_color_rounder(void *context, pk_rgba *colors, const uint32_t *places,
                              uint32_t count);

/* Passes every pixel to `round` once, with its neighbours' error added. */
void pk_diffuse_error(pk_job *job, pk_color_code code, pk_pixels pixels, pk_color_rounder *round,
                      void *context);

/* pk_encode_colors for a whole image, dithered. `code` has at most 16 bits. */
void pk_dither_colors(pk_job *job, pk_color_code code, pk_pixels pixels, uint16_t *values);
