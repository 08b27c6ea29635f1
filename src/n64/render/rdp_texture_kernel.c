/* Texture coordinates to colours: perspective, level of detail, tiles, TMEM and the filter. */
#include "n64/render/rdp_lanes.h"
#include "n64/render/rdp_memory.h"

enum { FRACTION_BITS = 5, ONE_TEXEL = 1 << FRACTION_BITS, MAX_MASK = 10 };
enum { HALF_BYTES = PK_TMEM_BYTES / 2, OPAQUE_SHIFT = 24 };

/* In 10.5 texels, not yet clamped. */
typedef struct coordinates {
    pk_ints s, t;
    pk_ints is_behind; /* w is not positive */
} coordinates;

/* The ROM's 1 / (1 + i / 64) in 1.14. It is rounded to the nearest, but for one entry. */
PK_INLINE pk_ints reciprocal_point(pk_ints i)
{
    return pk_to_ints(0x1p20f / pk_to_floats(64 + i) + 0.5f) + (i == 6);
}

/* The RDP normalises w, and interpolates its reciprocal between 64 points. A float is normalised
 * already, so its fields give the shift, the point and the way to the next. */
PK_INLINE coordinates divide(const pk_rdp_state *state, const pk_uints stw[3])
{
    pk_ints s = (pk_ints)stw[0] >> 16, t = (pk_ints)stw[1] >> 16, w = (pk_ints)stw[2] >> 16;
    if (!(state->registers.mode_high & PK_G_TP_PERSP))
        return (coordinates){s, t};
    pk_ints bits = (pk_ints)pk_to_floats(pk_max_ints(w, pk_splat_int(1)));
    pk_ints shift = (bits >> 23) - 127, point = bits >> 17 & 63, way = bits >> 9 & 255;
    pk_ints below = reciprocal_point(point);
    pk_ints twice = 2 * (below + ((reciprocal_point(point + 1) - below) * way >> 8));
    return (coordinates){s * twice >> shift, t * twice >> shift, w <= 0};
}

PK_INLINE pk_ints is_out_of_range(coordinates at)
{
    return at.is_behind | (pk_sign_extend(at.s, 17) != at.s) | (pk_sign_extend(at.t, 17) != at.t);
}

/* Which tiles a pixel samples, and how far it lies from the first towards the second. */
typedef struct detail_level {
    pk_ints tiles[2], fraction;
} detail_level;

/* Negative differences have their bits inverted. */
PK_INLINE pk_ints distance(coordinates a, coordinates b)
{
    pk_ints s = pk_sign_extend(b.s, 17) - pk_sign_extend(a.s, 17);
    pk_ints t = pk_sign_extend(b.t, 17) - pk_sign_extend(a.t, 17);
    return pk_max_ints(s ^ s >> 31, t ^ t >> 31);
}

/* `size` is that of a pixel, in 32nds of a texel of the largest level. */
PK_INLINE detail_level choose_level(const pk_rdp_state *state, pk_ints size, pk_ints is_huge)
{
    uint32_t mode = state->registers.mode_high;
    pk_ints magnifies = (size < ONE_TEXEL) & ~is_huge;
    pk_ints level = pk_log2_ints((size >> FRACTION_BITS & 255) | 1);
    pk_ints is_past_last = is_huge | (size >= 256 * ONE_TEXEL) | (level >= state->last_level);

    pk_ints fraction = size * 8 >> level & 255;
    if (mode & PK_G_TD_MASK) {
        pk_ints close_up = pk_max_ints(size, pk_splat_int(state->registers.min_lod)) * 8;
        fraction =
            pk_select_ints(magnifies, close_up - (mode & PK_G_TD_SHARPEN ? 256 : 0), fraction);
        fraction |= is_huge & 255;
    } else {
        fraction = (fraction & ~magnifies) | (is_past_last & 255);
    }

    pk_ints first = pk_splat_int(state->first_tile), has_next = pk_splat_int(-1);
    if (mode & PK_G_TL_LOD) {
        first += pk_select_ints(is_past_last, pk_splat_int(state->last_level), level);
        if (mode & PK_G_TD_DETAIL) {
            first -= ~magnifies; /* the detail texture comes before the levels */
            has_next = magnifies | ~is_past_last;
        } else {
            has_next = ~is_past_last & (~magnifies | pk_mask_of(mode & PK_G_TD_SHARPEN));
        }
    }
    return (detail_level){{first % PK_TILE_COUNT, (first - has_next) % PK_TILE_COUNT}, fraction};
}

/* The two texels that a coordinate lies between, and its fraction. */
typedef struct axis_lanes {
    pk_ints low, high, fraction;
} axis_lanes;

PK_INLINE pk_ints repeat(pk_ints texel, pk_tile_axis axis)
{
    if (axis.mask == 0)
        return texel;
    int bits = axis.mask < MAX_MASK ? axis.mask : MAX_MASK;
    if (axis.mode & PK_G_TX_MIRROR)
        texel ^= -(texel >> bits & 1);
    return texel & ((1 << bits) - 1);
}

/* `start` and `end` are the tile's, in quarter texels. */
PK_INLINE axis_lanes locate(pk_ints coordinate, pk_tile_axis axis, int start, int end)
{
    coordinate = axis.shift <= 10 ? coordinate >> axis.shift
                                  : pk_sign_extend(pk_shift_up(coordinate, 16 - axis.shift), 16);
    pk_ints inside = coordinate - start * 8;
    if (axis.mode & PK_G_TX_CLAMP || axis.mask == 0)
        inside = pk_select_ints(coordinate >= end * 8,
                                pk_splat_int(((end / 4 - start / 4) & 0x3FF) * ONE_TEXEL),
                                pk_max_ints(inside, (pk_ints){0}));
    pk_ints texel = inside >> FRACTION_BITS;
    return (axis_lanes){repeat(texel, axis), repeat(texel + 1, axis), inside & (ONE_TEXEL - 1)};
}

PK_INLINE pk_ints gray(pk_ints intensity, pk_ints alpha)
{
    return intensity | intensity << 8 | intensity << 16 | pk_shift_up(alpha, OPAQUE_SHIFT);
}

/* `bytes` has the texel's two in memory order, from its low end. */
PK_INLINE pk_ints decode_16_bits(pk_ints bytes, bool is_gray)
{
    if (is_gray)
        return gray(bytes & 255, bytes >> 8);
    pk_ints texel = pk_swap_low_bytes(bytes), color = pk_spread_rgb16(texel);
    return color | (color >> 5 & 0x070707) | pk_shift_up(-(texel & 1), OPAQUE_SHIFT);
}

PK_INLINE pk_ints decode_narrow(pk_ints texel, const pk_tile *tile)
{
    bool is_nibble = tile->size == PK_G_IM_SIZ_4B;
    if (tile->format == PK_G_IM_FMT_IA && is_nibble)
        return gray((texel >> 1) * 0x49 >> 1, -(texel & 1));
    if (tile->format == PK_G_IM_FMT_IA)
        return gray((texel >> 4) * 0x11, (texel & 15) * 0x11);
    if (is_nibble)
        texel |= tile->format == PK_G_IM_FMT_CI ? pk_splat_int(tile->palette << 4) : texel << 4;
    return gray(texel, texel);
}

PK_INLINE pk_ints fetch(const pk_rdp_state *state, const pk_tile *tile, pk_ints s, pk_ints t)
{
    uint32_t palette_mode = state->registers.mode_high & PK_G_TT_MASK;
    bool has_palette = palette_mode & PK_G_TT_RGBA16, is_nibble = tile->size == PK_G_IM_SIZ_4B;
    int limit_bytes = (int)pk_tmem_limit_words(tile->size, has_palette) * PK_TMEM_WORD_BYTES;
    pk_ints at = (tile->tmem_words + (t & 255) * tile->line_words) * PK_TMEM_WORD_BYTES;
    at += is_nibble ? s >> 1 : tile->size == PK_G_IM_SIZ_8B ? s : s + s;
    at = (at ^ (t & 1) * PK_TMEM_ODD_ROW_SWAP) & (limit_bytes - 1);

    pk_ints bytes = pk_gather_ints(state->tmem, at);
    pk_ints narrow = is_nibble ? bytes >> (~s & 1) * 4 & 15 : bytes & 255;
    if (has_palette) {
        pk_ints index = narrow | (is_nibble ? tile->palette << 4 : 0);
        return decode_16_bits(pk_gather_ints(state->tmem + HALF_BYTES, index * PK_TMEM_WORD_BYTES),
                              palette_mode == PK_G_TT_IA16);
    }
    if (tile->size == PK_G_IM_SIZ_32B)
        return (bytes & 0xFFFF) | pk_shift_up(pk_gather_ints(state->tmem + HALF_BYTES, at), 16);
    if (tile->size == PK_G_IM_SIZ_16B)
        return decode_16_bits(bytes, tile->format == PK_G_IM_FMT_IA);
    return decode_narrow(narrow, tile);
}

/* The weights add up to 32. */
PK_INLINE pk_ints mix(const pk_ints *texels, const pk_ints *weights, int count)
{
    pk_channel_pairs sums[2] = {{0}, {0}};
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) {
        sums[0] += pk_channels_of(texels[i], 0) * pk_in_both_channels(weights[i]);
        sums[1] += pk_channels_of(texels[i], 1) * pk_in_both_channels(weights[i]);
    }
    return pk_join_channels((sums[0] + 16) >> FRACTION_BITS, (sums[1] + 16) >> FRACTION_BITS);
}

/* The filter cuts the square of four texels along a diagonal, and mixes the three on one side. */
static pk_ints sample_tile(const pk_rdp_state *state, int index, pk_ints at_s, pk_ints at_t)
{
    const pk_tile *tile = &state->registers.tiles[index].tile;
    pk_texel_area area = state->registers.tiles[index].area;
    uint32_t filter = state->registers.mode_high & PK_G_TF_MASK;
    axis_lanes s = locate(at_s, tile->s, area.left, area.right);
    axis_lanes t = locate(at_t, tile->t, area.top, area.bottom);
    if (!(filter & PK_G_TF_BILERP))
        return fetch(state, tile, s.low, t.low);

    pk_ints is_far = s.fraction + t.fraction >= ONE_TEXEL;
    pk_ints texels[4] = {fetch(state, tile, s.high, t.low), fetch(state, tile, s.low, t.high),
                         fetch(state, tile, pk_select_ints(is_far, s.high, s.low),
                               pk_select_ints(is_far, t.high, t.low))};
    pk_ints weights[3] = {pk_select_ints(is_far, ONE_TEXEL - t.fraction, s.fraction),
                          pk_select_ints(is_far, ONE_TEXEL - s.fraction, t.fraction)};
    weights[2] = ONE_TEXEL - weights[0] - weights[1];
    pk_ints color = mix(texels, weights, 3);
    if (filter != PK_G_TF_AVERAGE)
        return color;

    pk_ints quarter = pk_splat_int(ONE_TEXEL / 4);
    texels[3] = fetch(state, tile, s.low, t.low);
    return pk_select_ints((s.fraction == ONE_TEXEL / 2) & (t.fraction == ONE_TEXEL / 2),
                          mix(texels, (pk_ints[]){quarter, quarter, quarter, quarter}, 4), color);
}

/* Neighbours seldom differ in their tile, so all lanes sample each tile that any of them needs. */
PK_INLINE void sample(const pk_rdp_state *state, pk_ints tiles, coordinates at,
                      pk_ints channels[PK_RDP_CHANNELS])
{
    pk_ints limit = pk_splat_int(INT16_MAX), color = {0};
    pk_ints s = pk_select_ints(at.is_behind, limit, pk_clamp_ints(at.s, INT16_MIN, INT16_MAX));
    pk_ints t = pk_select_ints(at.is_behind, limit, pk_clamp_ints(at.t, INT16_MIN, INT16_MAX));
    for (uint32_t waiting = (1u << PK_LANES) - 1; waiting;) {
        int tile = tiles[__builtin_ctz(waiting)];
        color |= sample_tile(state, tile, s, t) & (tiles == tile);
        waiting &= ~pk_mask_bits(tiles == tile);
    }
#pragma GCC unroll 4
    for (int i = 0; i < PK_RDP_CHANNELS; i++)
        channels[i] = pk_channel_of(color, i);
}

PK_INLINE void take_step(const pk_rdp_batch *batch, int first, pk_rdp_field step,
                         const pk_uints from[3], pk_uints to[3])
{
    for (int i = 0; i < 3; i++)
        to[i] = from[i] + (pk_uints)pk_load_field(batch, (int)step + i, first);
}

/* The level comes from the longer of the ways to the next pixel and to the one below. */
PK_INLINE detail_level find_level(const pk_rdp_state *state, const pk_rdp_batch *batch, int first,
                                  const pk_uints stw[3], coordinates at)
{
    if (!state->needs_lod)
        return (detail_level){{pk_splat_int(state->first_tile),
                               pk_splat_int((state->first_tile + 1) % PK_TILE_COUNT)}};
    pk_ints size = {0}, is_huge = is_out_of_range(at);
    for (int step = PK_RDP_STEP_ALONG; step <= PK_RDP_STEP_DOWN; step += 3) {
        pk_uints stepped[3];
        take_step(batch, first, step, stw, stepped);
        coordinates neighbour = divide(state, stepped);
        size = pk_max_ints(size, distance(at, neighbour));
        is_huge |= is_out_of_range(neighbour);
    }
    return choose_level(state, size, is_huge | (size >= 512 * ONE_TEXEL));
}

void PK_KERNEL(pk_rdp_texture)(const pk_rdp_state *state, const pk_rdp_batch *batch, int first,
                               pk_ints sources[PK_RDP_SOURCES][PK_RDP_CHANNELS])
{
    pk_uints stw[3];
    for (int i = 0; i < 3; i++)
        stw[i] = (pk_uints)pk_load_field(batch, PK_RDP_TEXTURE + i, first);
    coordinates at = divide(state, stw);
    detail_level level = find_level(state, batch, first, stw, at);
    for (int i = 0; i < PK_RDP_CHANNELS; i++)
        sources[PK_RDP_LOD_FRACTION][i] = level.fraction;
    for (int i = 0; i < 2; i++)
        if (pk_rdp_uses(state, PK_RDP_TEXEL0 + i))
            sample(state, level.tiles[i], at, sources[PK_RDP_TEXEL0 + i]);
    if (pk_rdp_uses(state, PK_RDP_NEXT_TEXEL0)) {
        take_step(batch, first, PK_RDP_STEP_ALONG, stw, stw);
        at = divide(state, stw);
        sample(state, find_level(state, batch, first, stw, at).tiles[0], at,
               sources[PK_RDP_NEXT_TEXEL0]);
    }
}
