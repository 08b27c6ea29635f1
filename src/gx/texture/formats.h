/* GX's texel and palette formats. Their numbers are GX_TF_* and GX_TL_*. */
#pragma once

#include "texture/texture.h"

enum { PK_GX_LONGEST_SIDE = 1024 };

extern const pk_texture_rules pk_gx_texture_rules;

/* How a texture is to be sampled: GX_CLAMP and its like, and GX_NEAR and its like. */
int pk_gx_wrap(pk_wrap wrap);
int pk_gx_min_filter(const pk_texture *texture);
int pk_gx_mag_filter(const pk_texture *texture);

pk_wrap pk_wrap_from_gx(uint32_t number);
