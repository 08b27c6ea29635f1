/* The texture unit. Weights have 7 bits across and down, and 4 between levels, and each of the two
 * mixes is rounded down. */
#include "gx/render/fragments.h"

enum { BITS = PK_GX_TEXEL_FRACTION_BITS, WHOLE = 1 << BITS, NEAREST_LEVEL = 1 };

/* Only a side that is a power of two can repeat. */
PK_INLINE pk_ints wrap(pk_ints texel, pk_ints last, uint32_t mode)
{
    if (mode == GX_CLAMP)
        return pk_min_ints(pk_max_ints(texel, (pk_ints){0}), last);
    if (mode == GX_MIRROR)
        texel ^= (texel & (last + 1)) != 0;
    return texel & last;
}

/* Two neighbours along one axis, and the second one's weight. */
typedef struct neighbours {
    pk_ints first, second, weight;
} neighbours;

PK_INLINE neighbours find_neighbours(pk_ints place, pk_ints last, pk_ints is_linear, uint32_t mode)
{
    place -= is_linear & WHOLE / 2;
    return (neighbours){wrap(place >> BITS, last, mode), wrap((place >> BITS) + 1, last, mode),
                        place & is_linear & (WHOLE - 1)};
}

/* Adds two texels' weighted components to `sums`. */
PK_INLINE void add_texels(pk_ints left, pk_ints right, pk_pairs weights, pk_ints sums[4])
{
    pk_ints halves[2] = {(pk_ints)pk_make_pairs(left, right),
                         (pk_ints)pk_make_pairs(left >> 16, right >> 16)};
    for (int i = 0; i < 4; i++)
        sums[i] += pk_dot_pairs((pk_pairs)(halves[i / 2] >> i % 2 * 8 & 0x00FF00FF), weights);
}

PK_INLINE void sample_level(const pk_gx_sampler *sampler, pk_ints s, pk_ints t, pk_ints level,
                            pk_ints is_linear, pk_ints color[4])
{
    const pk_gx_image *image = sampler->image;
    pk_ints last_x = (image->texture->width - 1) >> level;
    pk_ints last_y = (image->texture->height - 1) >> level;
    neighbours x =
        find_neighbours(s >> level, last_x, is_linear, pk_gx_unpack(PK_BP_WRAP_S, sampler->mode));
    neighbours y =
        find_neighbours(t >> level, last_y, is_linear, pk_gx_unpack(PK_BP_WRAP_T, sampler->mode));
    pk_ints start = image->span - (image->span >> level);
    pk_pairs across = pk_make_pairs(WHOLE - x.weight, x.weight);
    pk_ints sums[4] = {0};
    for (int i = 0; i < 2; i++) {
        pk_ints row =
            start + pk_dot_pairs((pk_pairs)(i ? y.second : y.first), (pk_pairs)(last_x + 1));
        pk_ints down = i ? y.weight : WHOLE - y.weight;
        add_texels(pk_gather_ints(image->texels, (row + x.first) * 4),
                   pk_gather_ints(image->texels, (row + x.second) * 4),
                   across * pk_make_pairs(down, down), sums);
    }
    for (int i = 0; i < 4; i++)
        color[i] = sums[i] >> 2 * BITS;
}

PK_INLINE pk_ints clamp_lod(const pk_gx_sampler *sampler, pk_ints lod)
{
    lod = pk_select_ints(lod > sampler->max_lod, pk_splat_int(sampler->max_lod),
                         pk_max_ints(lod, pk_splat_int(sampler->min_lod)));
    bool rounds = pk_gx_unpack(PK_BP_MIP_FILTER, sampler->mode) == NEAREST_LEVEL;
    return rounds ? (lod + 8) & ~15 : lod;
}

void PK_KERNEL(pk_gx_sample)(pk_job *job, const pk_gx_sampler *shared, const pk_gx_lookups *lookups,
                             int count, pk_gx_column *planes)
{
    const pk_gx_sampler sampler = *shared;
    int minifies_linearly = -(int)pk_gx_unpack(PK_BP_MINIFIES_LINEARLY, sampler.mode);
    int magnifies_linearly = -(int)pk_gx_unpack(PK_BP_MAGNIFIES_LINEARLY, sampler.mode);
    for (int first = 0; first < count; first += PK_LANES) {
        pk_ints is_used = pk_lane_numbers() < count - first;
        pk_ints s = pk_load_ints(lookups->s + first) & is_used;
        pk_ints t = pk_load_ints(lookups->t + first) & is_used;
        pk_ints lod = pk_select_ints(is_used, pk_load_ints(lookups->lod + first),
                                     pk_splat_int(lookups->lod[first])) +
                      sampler.lod_bias;
        pk_ints is_linear = pk_select_ints(lod > 0, pk_splat_int(minifies_linearly),
                                           pk_splat_int(magnifies_linearly));
        lod = clamp_lod(&sampler, lod);
        pk_ints level = lod >> 4, weight = lod & 15, color[4];
        for (int finest; pk_any(level < (finest = sampler.image->finest_level));)
            pk_gx_decode_levels(job, sampler.image, finest - 1);

        sample_level(&sampler, s, t, level, is_linear, color);
        if (pk_any(weight > 0)) {
            pk_ints smaller[4];
            sample_level(&sampler, s, t, level - (weight > 0), is_linear, smaller);
            for (int i = 0; i < 4; i++)
                color[i] += pk_dot_pairs((pk_pairs)(smaller[i] - color[i]), (pk_pairs)weight) >> 4;
        }
        for (int i = 0; i < 4; i++)
            pk_store_ints(planes[i] + first, color[i]);
    }
}
