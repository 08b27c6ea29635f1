/* Whether a texture keeps the colours that a model takes from it.
 *
 * In a palette or an atlas, each island of UVs lies on a swatch of its own, and whatever blurs the
 * image mixes in the neighbours. So each island is probed for the range of colours that it shows in
 * the source, and a texture is true while nearly all of the surface stays within its island's
 * range. A picture with detail is true while more of it is smoothed than is falsified, since there
 * the lack of a mipmap would show as flicker. */
#pragma once

#include "texture/texture.h"

typedef struct pk_swatches {
    PK_LIST(struct pk_swatch_probe) probes;
    struct pk_color_range *ranges; /* for each island */
    pk_map sampling;
    float area;       /* of the surface that the probes stand for */
    bool stay_inside; /* no UV leaves the image */
} pk_swatches;

/* Probes some thousands of the given triangles at most. The recipe says how `source` is sampled. */
pk_swatches pk_find_swatches(pk_arena *arena, const pk_mesh *mesh, const uint32_t *triangles,
                             uint32_t count, pk_pixels source, const pk_texture_recipe *recipe);

bool pk_resizing_keeps_swatches(pk_job *job, pk_arena *arena, const pk_swatches *swatches,
                                pk_pixels source, int width, int height);

/* How many of the texture's levels, from the largest, are true. */
int pk_count_true_levels(pk_job *job, const pk_swatches *swatches, const pk_texture *texture);
