/* Resizing and mipmaps, in linear light and weighted by alpha. */
#pragma once

#include "scene/scene.h"

typedef struct pk_resize_rules {
    pk_wrap wrap_u, wrap_v; /* what lies beyond each edge */
    /* Above 0 the image is a cut-out: the share of texels with at least this alpha is kept. */
    float alpha_cutoff;
    bool nearest; /* pixel art: enlarging repeats texels */
} pk_resize_rules;

/* Which of `count` texels is seen at any `index`. */
static inline int pk_wrap_index(int index, int count, pk_wrap wrap)
{
    if (wrap == PK_WRAP_CLAMP || (index >= 0 && index < count))
        return pk_clamp(index, 0, count - 1);
    int period = wrap == PK_WRAP_MIRROR ? 2 * count : count;
    index = (index % period + period) % period;
    return index < count ? index : period - 1 - index;
}

/* A copy at another size, in `arena`. The same size gives the same pixels. */
pk_pixels pk_resize(pk_job *job, pk_arena *arena, pk_pixels source, int width, int height,
                    const pk_resize_rules *rules);

/* Fills levels[1] to levels[count - 1] from levels[0], each half the last and at least 1 x 1. */
void pk_make_mipmaps(pk_job *job, pk_arena *arena, pk_pixels *levels, int count,
                     const pk_resize_rules *rules);

/* Gives texels with no alpha the colour of their visible neighbours, so that filtering shows no
 * fringe. */
void pk_bleed_colors(pk_pixels pixels, const pk_resize_rules *rules);
