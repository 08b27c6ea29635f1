/* A pixel waits for its left neighbour and for the three above it, so a row can start when the one
 * above is two pixels in. A band of rows advances as a slanted front, whose pixels do not depend on
 * each other and are rounded as one batch. */
#include "texture/dither.h"

#include "texture/palette_space.h"

#include <string.h>

typedef int16_t channels __attribute__((vector_size(8)));

typedef struct band {
    pk_color_code code;
    pk_pixels pixels;
    int top, height;
    /* Each row's last errors, by the step of the front. Row 0 is the one above the band. */
    channels recent[4][PK_DITHER_BATCH + 1];
    channels *last_row; /* the errors of the row above the band, then of the band's own last */
} band;

static channels channels_of(pk_rgba color)
{
    return (channels){color.r, color.g, color.b, color.a};
}

/* Errors travel premultiplied, so a faint texel's colour does not disturb its solid neighbours. */
static channels scale_color(channels error, int numerator, int denominator)
{
    for (int i = 0; i < 3; i++)
        error[i] = (int16_t)pk_clamp(error[i] * numerator / denominator, -255, 255);
    return error;
}

static pk_rgba with_error(pk_rgba color, channels error)
{
    if (color.a == 0)
        return color;
    channels sum = channels_of(color) + (color.a < 255 ? scale_color(error, 255, color.a) : error);
    sum &= sum > 0;
    sum |= sum > 255;
    uint8_t alpha = color.a == 255 ? 255 : (uint8_t)sum[3];
    return (pk_rgba){(uint8_t)sum[0], (uint8_t)sum[1], (uint8_t)sum[2], alpha};
}

static channels error_of(pk_rgba wanted, pk_rgba stored)
{
    channels error = channels_of(wanted) - channels_of(stored);
    return wanted.a == 255 ? error : scale_color(error, pk_min(wanted.a, stored.a), 255);
}

static void advance_front(band *b, int step, pk_color_rounder *round, void *context)
{
    int width = b->pixels.width;
    channels *now = b->recent[step & 3], *one_ago = b->recent[(step + 3) & 3];
    const channels *two_ago = b->recent[(step + 2) & 3], *three_ago = b->recent[(step + 1) & 3];
    int first = pk_max((step - width + 2) / 2, 0), end = pk_min(step / 2 + 1, b->height);
    int count = pk_max(end - first, 0);
    pk_rgba wanted[PK_DITHER_BATCH], stored[PK_DITHER_BATCH];
    uint32_t places[PK_DITHER_BATCH];
    for (int i = 0; i < count; i++) {
        places[i] = (uint32_t)((b->top + first + i) * width + step - 2 * (first + i));
        wanted[i] = b->pixels.rgba[places[i]];
    }
    pk_restrict_colors(b->code, wanted, (size_t)count);
    one_ago[0] = step + 1 < width ? b->last_row[step + 1] : (channels){0};
    for (int i = 0, row = first; i < count; i++, row++) {
        channels error =
            7 * one_ago[row + 1] + 3 * one_ago[row] + 5 * two_ago[row] + three_ago[row];
        /* Adding 7 and 8 in turn rounds without a bias. */
        stored[i] = wanted[i] = with_error(wanted[i], (error + (int16_t)(7 + (step & 1))) >> 4);
    }
    round(context, stored, places, (uint32_t)count);
    memset(now, 0, (size_t)(b->height + 1) * sizeof *now);
    for (int i = 0; i < count; i++)
        now[first + i + 1] = error_of(wanted[i], stored[i]);
    if (count > 0 && end == b->height)
        b->last_row[step - 2 * (end - 1)] = now[end];
}

void pk_diffuse_error(pk_job *job, pk_color_code code, pk_pixels pixels, pk_color_rounder *round,
                      void *context)
{
    pk_arena scratch = pk_scratch(&job->arena);
    channels *last_row = PK_NEW(&scratch, channels, pixels.width);
    for (int top = 0; top < pixels.height; top += PK_DITHER_BATCH) {
        band b = {code, pixels, top, pk_min(pixels.height - top, PK_DITHER_BATCH),
                  .last_row = last_row};
        b.recent[2][0] = last_row[0];
        for (int step = 0; step < pixels.width + 2 * (b.height - 1); step++)
            advance_front(&b, step, round, context);
    }
    pk_release(&scratch);
}

typedef struct direct_target {
    pk_instruction_set set;
    pk_color_code code;
    uint16_t *values;
} direct_target;

static void round_to_code(void *context, pk_rgba *colors, const uint32_t *places, uint32_t count)
{
    const direct_target *target = context;
    uint32_t values[PK_DITHER_BATCH];
    pk_encode_colors_with(target->set, target->code, colors, count, values);
    pk_decode_colors_with(target->set, target->code, values, count, colors);
    for (uint32_t i = 0; i < count; i++)
        target->values[places[i]] = (uint16_t)values[i];
}

void pk_dither_colors(pk_job *job, pk_color_code code, pk_pixels pixels, uint16_t *values)
{
    pk_diffuse_error(job, code, pixels, round_to_code,
                     &(direct_target){job->instruction_set, code, values});
}
