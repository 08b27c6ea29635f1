/* The RDP's texel formats. Rows are padded to TMEM's 8-byte words. */
#pragma once

#include "texture/texture.h"

extern const pk_texture_rules pk_n64_texture_rules;

/* A format's number holds its PK_G_IM_FMT above its PK_G_IM_SIZ, as the RDP's commands do. A
 * palette format's is its PK_G_IM_FMT. */
enum { PK_N64_SIZE_BITS = 2 };

static inline uint32_t pk_n64_image_format(const pk_texel_format *format)
{
    return (uint32_t)format->number >> PK_N64_SIZE_BITS;
}

static inline uint32_t pk_n64_image_size(const pk_texel_format *format)
{
    return (uint32_t)format->number & ((1u << PK_N64_SIZE_BITS) - 1);
}

/* What all the levels take of TMEM, and what they may take beside any palette. */
uint32_t pk_n64_tmem_bytes(const pk_texture *texture);
uint32_t pk_n64_tmem_limit_bytes(const pk_texture *texture);
