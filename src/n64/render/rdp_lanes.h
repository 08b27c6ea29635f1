/* Arithmetic that several of the RDP's kernels use. */
#pragma once

#include "n64/render/rdp_batch.h"

/* Two channels of a colour in each lane, with room for products. */
typedef uint16_t pk_channel_pairs __attribute__((vector_size(PK_SIMD_BYTES)));

PK_INLINE pk_ints pk_load_field(const pk_rdp_batch *batch, int field, int first)
{
    return pk_load_ints(&batch->fields[field][first]);
}

PK_INLINE void pk_store_field(pk_rdp_batch *batch, int field, int first, pk_ints values)
{
    pk_store_ints(&batch->fields[field][first], values);
}

PK_INLINE pk_ints pk_mask_of(bool holds)
{
    return pk_splat_int(-(int32_t)holds);
}

PK_INLINE pk_ints pk_shift_up(pk_ints values, int bits)
{
    return (pk_ints)((pk_uints)values << bits);
}

/* The low `width` bits as a signed number. */
PK_INLINE pk_ints pk_sign_extend(pk_ints values, int width)
{
    return pk_shift_up(values, 32 - width) >> (32 - width);
}

/* Colours and depths have one bit more than their range needs. Half of what it adds lies above the
 * range, and half below zero: 9 bits run from -128 to 383. */
PK_INLINE pk_ints pk_wrap_with_guard(pk_ints values, int range_bits)
{
    int32_t below = 1 << (range_bits - 1);
    return ((values + below) & (4 * below - 1)) - below;
}

PK_INLINE pk_ints pk_clamp_with_guard(pk_ints values, int range_bits)
{
    return pk_clamp_ints(pk_wrap_with_guard(values, range_bits), 0, (1 << range_bits) - 1);
}

PK_INLINE pk_ints pk_channel_of(pk_ints colors, int channel)
{
    return colors >> 8 * channel & 255;
}

/* Red and blue for a `first` of 0, green and alpha for 1. */
PK_INLINE pk_channel_pairs pk_channels_of(pk_ints colors, int first)
{
    return (pk_channel_pairs)(colors >> 8 * first & 0x00FF00FF);
}

PK_INLINE pk_channel_pairs pk_in_both_channels(pk_ints values)
{
    return (pk_channel_pairs)(values | values << 16);
}

PK_INLINE pk_ints pk_join_channels(pk_channel_pairs red_blue, pk_channel_pairs green_alpha)
{
    return (pk_ints)((red_blue & 255) | green_alpha << 8);
}

/* From a register's 0xRRGGBBAA. */
PK_INLINE pk_ints pk_splat_color(uint32_t rgba)
{
    return pk_splat_int((int32_t)__builtin_bswap32(rgba));
}

/* Each five bits of an RGBA16 colour at the top of their byte, with no alpha. */
PK_INLINE pk_ints pk_spread_rgb16(pk_ints colors)
{
    return (colors >> 8 & 0xF8) | (colors & 0x7C0) << 5 | (colors & 0x3E) << 18;
}

PK_INLINE pk_ints pk_dither_at(pk_dither_square square, pk_ints places)
{
    pk_ints cell = places >> PK_RDP_DITHER_SHIFT;
    pk_ints rows = pk_select_ints(cell < 8, pk_splat_int((int32_t)square),
                                  pk_splat_int((int32_t)(square >> 32)));
    return rows >> (cell & 7) * 4 & 7;
}
