#include "import/image_alpha.h"

#include "base/limits.h"

static bool has_alpha(const pk_pixels *pixels)
{
    for (int i = 0; i < pixels->width * pixels->height; i++)
        if (pixels->rgba[i].a != 255)
            return true;
    return false;
}

/* The pixel of `source` under the centre of a pixel of `grid`, when both cover the same square. */
static pk_rgba sample(const pk_pixels *source, const pk_pixels *grid, int x, int y)
{
    int column = (2 * x + 1) * source->width / (2 * grid->width);
    int row = (2 * y + 1) * source->height / (2 * grid->height);
    return source->rgba[row * source->width + column];
}

pk_pixels pk_fold_opacity(pk_arena *arena, const pk_pixels *color, const pk_pixels *opacity)
{
    pk_rgba white = {255, 255, 255, 255};
    const pk_pixels *base = color ? color : &(pk_pixels){1, 1, &white};
    pk_pixels folded = {pk_max(base->width, opacity->width), pk_max(base->height, opacity->height),
                        NULL};
    if (folded.width * folded.height > PK_MAX_IMAGE_PIXELS)
        folded = *base;
    folded.rgba = PK_NEW(arena, pk_rgba, folded.width * folded.height);

    bool from_alpha = has_alpha(opacity);
    for (int y = 0; y < folded.height; y++)
        for (int x = 0; x < folded.width; x++) {
            pk_rgba pixel = sample(base, &folded, x, y), mask = sample(opacity, &folded, x, y);
            pixel.a = from_alpha ? mask.a : (uint8_t)((mask.r + mask.g + mask.b + 1) / 3);
            folded.rgba[y * folded.width + x] = pixel;
        }
    return folded;
}

static bool is_partial(const pk_pixels *pixels, int x, int y)
{
    x = pk_clamp(x, 0, pixels->width - 1);
    y = pk_clamp(y, 0, pixels->height - 1);
    int alpha = pixels->rgba[y * pixels->width + x].a;
    return alpha > PK_ALPHA_NOISE && alpha < 255 - PK_ALPHA_NOISE;
}

/* Whether a partly transparent pixel lies in a patch of them, not on a thin edge. */
static bool is_in_veil(const pk_pixels *pixels, int x, int y)
{
    int reach = 1 + pk_max(pixels->width, pixels->height) / 128;
    return is_partial(pixels, x - reach, y) && is_partial(pixels, x + reach, y) &&
           is_partial(pixels, x, y - reach) && is_partial(pixels, x, y + reach);
}

pk_alpha_mode pk_judge_alpha(const pk_pixels *pixels)
{
    if (!has_alpha(pixels))
        return PK_ALPHA_OPAQUE;
    int solid = 0, partial = 0, veiled = 0, holes = 0;
    for (int y = 0; y < pixels->height; y++)
        for (int x = 0; x < pixels->width; x++) {
            int alpha = pixels->rgba[y * pixels->width + x].a;
            solid += alpha >= 255 - PK_ALPHA_NOISE;
            holes += alpha < 128;
            if (is_partial(pixels, x, y)) {
                partial++;
                veiled += is_in_veil(pixels, x, y);
            }
        }
    /* A window in an atlas may be as little as a hundredth of it. */
    if (partial > solid || veiled > (solid + partial) / 100)
        return PK_ALPHA_BLEND;
    return holes ? PK_ALPHA_CUTOUT : PK_ALPHA_OPAQUE;
}
