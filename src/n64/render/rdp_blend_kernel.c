/* The blender, the dither and the write to the colour image. */
#include "n64/render/rdp_lanes.h"
#include "n64/render/rdp_memory.h"

typedef uint8_t byte_lanes __attribute__((vector_size(PK_SIMD_BYTES)));

typedef struct blend_lanes {
    pk_ints colors[4]; /* by PK_G_BL_CLR_IN and so on */
    pk_ints alphas[4]; /* by PK_G_BL_A_IN and so on */
    pk_ints verdict;
} blend_lanes;

/* The sums p * a + m * b, and the total of the weights in eighths. */
typedef struct weighted_sum {
    pk_channel_pairs channels[2];
    pk_ints eighths;
} weighted_sum;

PK_INLINE pk_ints has_verdict(pk_ints verdict, int bit)
{
    return pk_sign_extend(verdict >> bit, 1);
}

/* Weights have 5 bits, and the second counts one more than it says. Where they are coverages, the
 * surface with the steeper depth weighs less. */
PK_INLINE weighted_sum weigh(pk_blender_terms terms, const blend_lanes *lanes)
{
    pk_ints a = lanes->alphas[terms.a] >> 3;
    pk_ints b = terms.b == PK_G_BL_1MA ? 31 - a : pk_splat_int(terms.b == PK_G_BL_1 ? 31 : 0);
    if (terms.b == PK_G_BL_A_MEM) {
        pk_ints excess = (lanes->verdict >> PK_VERDICT_SLOPE_EXCESS & 15) - 4, none = {0};
        pk_ints old_coverage = lanes->verdict >> PK_VERDICT_OLD_COVERAGE & 7;
        a = a >> pk_max_ints(excess, none) & ~3;
        b = old_coverage * 4 >> pk_max_ints(-excess, none) | 3;
    }
    weighted_sum sum = {.eighths = (a >> 2) + (b >> 2) + 1};
#pragma GCC unroll 2
    for (int i = 0; i < 2; i++)
        sum.channels[i] = pk_channels_of(lanes->colors[terms.p], i) * pk_in_both_channels(a) +
                          pk_channels_of(lanes->colors[terms.m], i) * pk_in_both_channels(b + 1);
    return sum;
}

PK_INLINE pk_ints bits_from(weighted_sum sum, int bit)
{
    return pk_join_channels(sum.channels[0] >> bit, sum.channels[1] >> bit);
}

/* Long division that never restores: it adds the divisor after a step that went below zero. The
 * hardware's remainder has only three bits, so the result is wrong for weights above one. Each byte
 * of a lane divides a channel. */
PK_INLINE pk_ints divide_in_steps(weighted_sum sum)
{
    byte_lanes divisor = (byte_lanes)(sum.eighths * 0x010101);
    byte_lanes low_bits = (byte_lanes)bits_from(sum, 2), quotient = {0}, fitted = {0};
    byte_lanes remainder = (byte_lanes)bits_from(sum, 10) - divisor;
    for (int bit = 0; bit < 8; bit++) {
        remainder &= 7;
        remainder += remainder - (byte_lanes)(low_bits > 127);
        remainder += divisor + (fitted & (16 - divisor - divisor));
        fitted = (byte_lanes)((remainder & 16) != 0);
        quotient += quotient - fitted;
        low_bits += low_bits;
    }
    return (pk_ints)quotient;
}

/* The same result with less delay, for the weights that edges have. */
PK_INLINE pk_ints divide(weighted_sum sum, pk_ints blends)
{
    pk_ints red_blue = (pk_ints)(sum.channels[0] >> 2),
            green = (pk_ints)(sum.channels[1] >> 2) & 0xFFFF;
    pk_ints dividends[3] = {red_blue & 0xFFFF, green, red_blue >> 16}, color = {0}, all = {0};
    pk_floats scale = 1.0001f / pk_to_floats(sum.eighths); /* never just short of a whole number */
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        pk_ints quotient = pk_to_ints(pk_to_floats(dividends[i]) * scale);
        color |= pk_shift_up(quotient, 8 * i);
        all |= quotient;
    }
    return pk_any(blends & ((sum.eighths > 8) | (all > 255))) ? divide_in_steps(sum) : color;
}

/* Five bits of each channel, rounded up where the three below exceed the threshold. */
PK_INLINE pk_ints dither_to_16_bits(pk_ints color, pk_ints threshold)
{
    pk_ints packed = {0};
#pragma GCC unroll 3
    for (int i = 0; i < PK_RDP_ALPHA; i++) {
        pk_ints level = (pk_channel_of(color, i) + 7 - threshold) >> 3;
        packed |= pk_min_ints(level, pk_splat_int(31)) << (11 - 5 * i);
    }
    return packed;
}

PK_INLINE void load_inputs(const pk_rdp_band *band, int first, pk_ints places, blend_lanes *lanes)
{
    const pk_rdp_state *state = band->state;
    pk_ints color = pk_load_field(&band->visible, PK_RDP_COMBINED_COLOR, first);
    lanes->colors[PK_G_BL_CLR_IN] = color;
    lanes->alphas[PK_G_BL_A_IN] = pk_channel_of(color, PK_RDP_ALPHA);
    lanes->verdict = pk_load_field(&band->visible, PK_RDP_VERDICT, first);
    if (state->blender[0].a == PK_G_BL_A_SHADE || state->blender[1].a == PK_G_BL_A_SHADE) {
        pk_ints shade = pk_load_field(&band->visible, PK_RDP_SHADE_COLOR, first);
        pk_ints alpha =
            pk_channel_of(shade, PK_RDP_ALPHA) + pk_dither_at(state->alpha_dither, places);
        lanes->alphas[PK_G_BL_A_SHADE] = pk_min_ints(alpha, pk_splat_int(255));
    }
    if (state->cycles == 2)
        lanes->colors[PK_G_BL_CLR_IN] = bits_from(weigh(state->blender[0], lanes), 5);
}

/* A pixel must not read memory before an earlier one at the same place has written it. Within a
 * piece none repeats, so the vector ends at the first reader of a later piece. */
PK_INLINE int count_safe_lanes(pk_ints verdict, pk_ints reads_memory, int count)
{
    pk_ints piece = verdict >> PK_VERDICT_PIECE;
    return __builtin_ctz(pk_mask_bits(reads_memory & (piece != piece[0])) | 1u << count);
}

/* Draws up to a vector of pixels, and returns how many. */
PK_INLINE int blend_pixels(const pk_rdp_band *band, int first, int count, blend_lanes *lanes)
{
    const pk_rdp_state *state = band->state;
    uint32_t mode = state->registers.mode_low;
    pk_rdp_image image = pk_rdp_image_at(&band->frame->memory, state->registers.color_address);
    pk_blender_terms terms = state->blender[state->cycles - 1];
    pk_ints is_used = pk_lane_numbers() < count;
    pk_ints places = pk_load_field(&band->visible, PK_RDP_PLACE, first) & is_used;
    pk_ints pixels = places & PK_RDP_PIXEL_MASK;
    load_inputs(band, first, places, lanes);

    pk_ints takes_m =
        ~has_verdict(lanes->verdict, PK_VERDICT_OVERFLOWS) & pk_mask_of(mode & PK_CLR_ON_CVG);
    pk_ints blends = has_verdict(lanes->verdict, PK_VERDICT_BLENDS) & is_used;
    if (terms.a == PK_G_BL_A_IN && terms.b == PK_G_BL_1MA)
        blends &= lanes->alphas[PK_G_BL_A_IN] < 255;
    pk_ints reads_memory = pk_mask_of(terms.p == PK_G_BL_CLR_MEM) |
                           (pk_mask_of(terms.m == PK_G_BL_CLR_MEM) & (blends | takes_m));
    if (pk_any(reads_memory)) {
        count = count_safe_lanes(lanes->verdict, reads_memory, count);
        lanes->colors[PK_G_BL_CLR_MEM] =
            pk_spread_rgb16(pk_read_pixels(image, pixels, (1u << count) - 1, false));
    }

    pk_ints color = lanes->colors[terms.p];
    if (pk_any(blends)) {
        weighted_sum sum = weigh(terms, lanes);
        color = pk_select_ints(blends, mode & PK_FORCE_BL ? bits_from(sum, 5) : divide(sum, blends),
                               color);
    }
    color = pk_select_ints(takes_m, lanes->colors[terms.m], color);
    color = dither_to_16_bits(color, pk_dither_at(state->color_dither, places)) |
            (lanes->verdict >> PK_VERDICT_COVERAGE_BIT & 1);
    pk_write_pixels(image, pixels, (1u << count) - 1, color, false);
    return count;
}

void PK_KERNEL(pk_rdp_blend)(pk_rdp_band *band)
{
    const pk_rdp_registers *registers = &band->state->registers;
    blend_lanes lanes = {
        .colors = {[PK_G_BL_CLR_BL] = pk_splat_color(registers->blend_color),
                   [PK_G_BL_CLR_FOG] = pk_splat_color(registers->fog_color)},
        .alphas = {[PK_G_BL_A_FOG] = pk_splat_int((int32_t)(registers->fog_color & 255))}};
    for (int first = 0, end = band->visible.count; first < end;)
        first += blend_pixels(band, first, end - first < PK_LANES ? end - first : PK_LANES, &lanes);
}
