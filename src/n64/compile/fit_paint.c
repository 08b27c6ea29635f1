/* Making a canvas's colours. An atlas is painted from points on the surface, so that what no face
 * shows never bleeds in; any other window is cropped and resized. */
#include "n64/compile/fit.h"

#include "base/srgb.h"
#include "texture/choose.h"
#include "texture/palette.h"
#include "texture/resize.h"

enum { DABS_ACROSS_TEXEL = 3, MOST_DABS = 1 << 21, MOST_LAYERS = 6 };

static pk_pixels crop_window(pk_arena *arena, const pk_n64_patch *patch)
{
    const pk_n64_image_window *window = patch->window;
    pk_pixels image = patch->image, crop = {window[0].length, window[1].length};
    uint8_t least_alpha = patch->look.alpha_mode == PK_ALPHA_OPAQUE ? 255 : 0;
    if (!window[0].start && !window[1].start && crop.width == image.width &&
        crop.height == image.height && (!least_alpha || pk_transparency_of(image) == PK_OPAQUE))
        return image;
    pk_rgba *next = crop.rgba = PK_NEW(arena, pk_rgba, (size_t)crop.width * crop.height);
    for (int y = 0; y < crop.height; y++) {
        size_t row = pk_wrap_index(window[1].start + y, image.height, patch->look.wraps[1]);
        for (int x = 0; x < crop.width; x++, next++) {
            *next = image.rgba[row * image.width + pk_wrap_index(window[0].start + x, image.width,
                                                                 patch->look.wraps[0])];
            next->a |= least_alpha;
        }
    }
    return crop;
}

static void resize_window(pk_job *job, pk_arena *scratch, pk_n64_fit *fit)
{
    const pk_n64_look *look = &fit->patch.look;
    pk_resize_rules rules = {fit->patch.window[0].wrap, fit->patch.window[1].wrap,
                             look->cutoff / 255.0f - 1e-5f, look->nearest};
    fit->canvas = pk_resize(job, &job->arena, crop_window(scratch, &fit->patch), fit->recipe.width,
                            fit->recipe.height, &rules);
    pk_n64_want_colors(look, fit->canvas.rgba, (size_t)fit->canvas.width * fit->canvas.height);
}

/* Linear red, green and blue, and a 1 that sums the weights. */
typedef float light __attribute__((vector_size(16)));

/* The image's colour at a point of the surface. */
typedef struct dab {
    float x, y, weight; /* on the easel, where texel centres are whole */
    union {
        pk_rgba color;
        uint32_t pixel; /* of the image, until it is read */
    };
} dab;

/* The canvas with a border of one texel. */
typedef struct easel {
    int stride, rows;
    const float *linear; /* of each byte */
    dab *dabs;
    uint32_t dab_count;
    light *texels, *sums;
    pk_rgba *darkest, *brightest; /* of the dabs that reach each texel */
} easel;

/* How many dabs cover a triangle, even one whose UVs lie on a line. */
static uint32_t dabs_for(const pk_n64_fit *fit, uint32_t triangle, double *covered_texels)
{
    const pk_n64_image_point *own = fit->patch.corners + 3 * (size_t)triangle;
    float across = (float)fit->recipe.width / fit->patch.window[0].length;
    float down = (float)fit->recipe.height / fit->patch.window[1].length;
    float area = fabsf((own[1].axes[0] - own[0].axes[0]) * (own[2].axes[1] - own[0].axes[1]) -
                       (own[2].axes[0] - own[0].axes[0]) * (own[1].axes[1] - own[0].axes[1])) *
                 across * down / 2;
    pk_n64_box box = pk_n64_triangle_box(&fit->patch, triangle);
    *covered_texels += area;
    return 1 + (uint32_t)(DABS_ACROSS_TEXEL * DABS_ACROSS_TEXEL * area +
                          pk_n64_box_side(box, 0) * across + pk_n64_box_side(box, 1) * down);
}

/* False where the faces cover the whole window or lie many deep, so that a resize is better. */
static bool take_dabs(pk_arena *arena, const pk_n64_fit *fit, easel *on)
{
    const pk_n64_patch *patch = &fit->patch;
    double covered = 0, total = 0, texels = fit->recipe.width * fit->recipe.height;
    uint32_t *counts = PK_NEW(arena, uint32_t, patch->triangle_count);
    for (uint32_t i = 0; i < patch->triangle_count; i++)
        total += counts[i] = dabs_for(fit, i, &covered);
    if (total > MOST_DABS || fabs(covered / texels - 1) < 0.02 || covered > MOST_LAYERS * texels)
        return false;

    on->dabs = PK_NEW(arena, dab, (size_t)total);
    float across = (float)fit->recipe.width / patch->window[0].length;
    float down = (float)fit->recipe.height / patch->window[1].length;
    /* Where dabs lie further apart than pixels, filtering each would only cost time. */
    bool is_sparse = pk_maxf(across, down) * DABS_ACROSS_TEXEL < 1;
    for (uint32_t i = 0; i < patch->triangle_count; i++) {
        float weight = pk_maxf(patch->areas[i] / patch->area, 1e-12f) / counts[i];
        for (uint32_t left = counts[i]; left > 0; left--, on->dab_count++) {
            pk_n64_image_point point =
                pk_n64_probe_point(patch->corners, pk_n64_spread_probe(i, on->dab_count));
            float x = (point.axes[0] - patch->window[0].start) * across + 0.5f;
            float y = (point.axes[1] - patch->window[1].start) * down + 0.5f;
            dab *added = &on->dabs[on->dab_count];
            *added = (dab){pk_clampf(x, 1, fit->recipe.width), pk_clampf(y, 1, fit->recipe.height),
                           weight};
            if (is_sparse)
                added->pixel = pk_n64_pixel_under(patch, point);
            else
                added->color =
                    pk_n64_sample(patch->image, point, patch->look.wraps, patch->look.nearest);
        }
    }
    for (dab *at = on->dabs, *end = at + on->dab_count; is_sparse && at < end; at++)
        at->color = patch->image.rgba[at->pixel];
    return true;
}

PK_INLINE void widen_range(const easel *on, int texel, pk_rgba color)
{
    pk_rgba *low = &on->darkest[texel], *high = &on->brightest[texel];
    *low = (pk_rgba){pk_min(low->r, color.r), pk_min(low->g, color.g), pk_min(low->b, color.b)};
    *high = (pk_rgba){pk_max(high->r, color.r), pk_max(high->g, color.g), pk_max(high->b, color.b)};
}

/* One step towards the texels whose filtered picture is nearest the dabs: each takes the weighted
 * mean of what is still missing around it. The first step blurs, and the second sharpens. */
PK_INLINE void add_missing_light(easel on, bool nearest, bool is_first)
{
    if (!is_first)
        memset(on.sums, 0, sizeof *on.sums * on.stride * on.rows);
    for (const dab *at = on.dabs; at < on.dabs + on.dab_count; at++) {
        int x = (int)at->x, y = (int)at->y, first = y * on.stride + x;
        float right = at->x - x, below = at->y - y;
        int closest = first + (right >= 0.5f) + (below >= 0.5f) * on.stride;
        if (nearest) {
            right = right >= 0.5f;
            below = below >= 0.5f;
        }
        const int texels[4] = {first, first + 1, first + on.stride, first + on.stride + 1};
        const float shares[4] = {(1 - right) * (1 - below), right * (1 - below),
                                 (1 - right) * below, right * below};
        light missing = {on.linear[at->color.r], on.linear[at->color.g], on.linear[at->color.b], 1};
        if (is_first)
            widen_range(&on, closest, at->color);
#pragma GCC unroll 4
        for (int i = 0; i < 4 && !is_first; i++)
            missing -= on.texels[texels[i]] * shares[i];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            on.sums[texels[i]] += missing * (shares[i] * at->weight);
    }
    for (int i = 0; i < on.stride * on.rows; i++)
        if (on.sums[i][3] > 0)
            on.texels[i] += on.sums[i] / on.sums[i][3] * (light){1, 1, 1, 0};
}

/* Sharpening may not leave the range of a texel's own dabs, so it makes no halo. Texels that have
 * none are left hidden. */
static pk_rgba finish_texel(const easel *on, const pk_srgb_encoder *encoder, int texel)
{
    light value = on->texels[texel];
    pk_rgba color = pk_encode_color(encoder, (pk_color){value[0], value[1], value[2], 1});
    pk_rgba low = on->darkest[texel], high = on->brightest[texel];
    if (low.r > high.r)
        return (pk_rgba){0};
    return (pk_rgba){pk_clamp(color.r, low.r, high.r), pk_clamp(color.g, low.g, high.g),
                     pk_clamp(color.b, low.b, high.b), 255};
}

/* Leaves only a palette's worth of colours, chosen by how much of the surface shows each texel. */
static void reduce_colors(pk_job *job, pk_arena *scratch, pk_n64_fit *fit, const easel *on)
{
    enum { MEAN_WEIGHT = 24 };
    int width = fit->canvas.width, count = width * fit->canvas.height;
    uint8_t *weights = PK_NEW(scratch, uint8_t, count);
    for (int i = 0; i < count; i++) {
        float share = on->sums[(i / width + 1) * on->stride + i % width + 1][3];
        weights[i] = (uint8_t)ceilf(pk_minf(share * count * MEAN_WEIGHT, 255));
    }
    pk_palette palette = pk_choose_palette(job, &(pk_palette_source){fit->canvas, weights}, 1,
                                           fit->recipe.palette_format->code,
                                           fit->recipe.format->palette_entries, fit->recipe.effort);
    uint16_t *indices = PK_NEW(scratch, uint16_t, count);
    pk_map_to_palette(job, &palette, fit->canvas, false, indices);
    for (int i = 0; i < count; i++)
        fit->canvas.rgba[i] = palette.colors[indices[i]];
}

static bool paint_from_surface(pk_job *job, pk_arena *scratch, pk_n64_fit *fit)
{
    int width = fit->recipe.width, height = fit->recipe.height;
    easel on = {.stride = width + 2, .rows = height + 2};
    if (!take_dabs(scratch, fit, &on))
        return false;
    size_t count = (size_t)on.stride * on.rows;
    on.texels = PK_NEW(scratch, light, count);
    on.sums = PK_NEW(scratch, light, count);
    on.darkest = memset(PK_NEW(scratch, pk_rgba, count), 255, count * sizeof(pk_rgba));
    on.brightest = PK_NEW(scratch, pk_rgba, count);
    float linear[256];
    pk_make_srgb_decoder(linear);
    on.linear = linear;
    add_missing_light(on, fit->recipe.nearest, true);
    add_missing_light(on, fit->recipe.nearest, false);

    pk_srgb_encoder encoder;
    pk_make_srgb_encoder(&encoder);
    fit->canvas = (pk_pixels){width, height, PK_NEW(&job->arena, pk_rgba, width * height)};
    for (int i = 0; i < width * height; i++)
        fit->canvas.rgba[i] =
            finish_texel(&on, &encoder, (i / width + 1) * on.stride + i % width + 1);
    pk_bleed_colors(fit->canvas, &(pk_resize_rules){PK_WRAP_CLAMP, PK_WRAP_CLAMP});
    pk_n64_want_colors(&fit->patch.look, fit->canvas.rgba, (size_t)width * height);
    if (fit->recipe.format->palette_entries)
        reduce_colors(job, scratch, fit, &on);
    return true;
}

void pk_n64_paint_canvas(pk_job *job, pk_n64_fit *fit)
{
    const pk_n64_patch *patch = &fit->patch;
    bool may_be_atlas =
        pk_n64_is_resized(fit) && patch->is_inside && patch->look.alpha_mode == PK_ALPHA_OPAQUE;
    pk_arena scratch = pk_scratch(&job->arena);
    if (!may_be_atlas || !paint_from_surface(job, &scratch, fit))
        resize_window(job, &scratch, fit);
    pk_release(&scratch);
}
