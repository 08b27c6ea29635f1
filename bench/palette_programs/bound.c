/* bench_palette_bound ENTRIES IMAGE
 * Prints a PSNR that no palette of that many RGBA16 entries can pass on the image, cut out.
 *
 * Choosing the entries is a p-median problem, and this is its Lagrangian bound. Give each pixel any
 * price. A colour's saving is the sum of what the pixels' prices exceed their errors with it. Then
 * no palette has less error than all the prices less the greatest savings, one for each entry. The
 * prices climb towards the best bound by subgradient steps, and every bound on the way is true. */
#include "base/index.h"
#include "bench/timing.h"
#include "texture/error.h"
#include "texture/palette.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LEVELS = 32, COLORS = LEVELS * LEVELS * LEVELS, STEPS = 400 };

/* Prices stay under what showing a visible pixel as a hidden one would cost. */
static const double highest_price = 255 * 255;

typedef struct shade {
    pk_rgba color;
    double count, price, drift;
} shade;

typedef struct problem {
    shade *shades;
    uint32_t shade_count;
    int entries; /* that are opaque */
    double savings[COLORS];
} problem;

static int widen(int level)
{
    return level << 3 | level >> 2;
}

static int square(int value)
{
    return value * value;
}

static int error_of(pk_rgba a, pk_rgba b)
{
    return square(a.r - b.r) + square(a.g - b.g) + square(a.b - b.b);
}

/* The levels whose squared distance from a byte may be under `price`. */
typedef struct range {
    int first, last;
} range;

static range levels_near(int byte, double price)
{
    int reach = price > 0 ? (int)sqrt(price) : 0;
    return (range){pk_max(byte - reach, 0) / 8, pk_min(byte + reach, 255) / 8};
}

static void add_savings(problem *work, const shade *from)
{
    range reds = levels_near(from->color.r, from->price);
    for (int r = reds.first; r <= reds.last; r++) {
        double after_red = from->price - square(widen(r) - from->color.r);
        range greens = levels_near(from->color.g, after_red);
        for (int g = greens.first; g <= greens.last; g++) {
            double after_green = after_red - square(widen(g) - from->color.g);
            range blues = levels_near(from->color.b, after_green);
            for (int b = blues.first; b <= blues.last; b++) {
                double left = after_green - square(widen(b) - from->color.b);
                work->savings[(r * LEVELS + g) * LEVELS + b] += left > 0 ? from->count * left : 0;
            }
        }
    }
}

/* Also lists the colours that save most. */
static double find_bound(problem *work, pk_rgba *chosen)
{
    double bound = 0;
    memset(work->savings, 0, sizeof work->savings);
    for (const shade *at = work->shades; at < work->shades + work->shade_count; at++) {
        bound += at->count * at->price;
        add_savings(work, at);
    }
    for (int entry = 0; entry < work->entries; entry++) {
        int best = 0;
        for (int i = 1; i < COLORS; i++)
            best = work->savings[i] > work->savings[best] ? i : best;
        bound -= work->savings[best];
        work->savings[best] = 0;
        chosen[entry] = (pk_rgba){widen(best / LEVELS / LEVELS), widen(best / LEVELS % LEVELS),
                                  widen(best % LEVELS), 255};
    }
    return bound;
}

/* A price rises while no chosen colour serves its pixel, and falls while several do. */
static void move_prices(problem *work, const pk_rgba *chosen, double stride)
{
    for (shade *at = work->shades; at < work->shades + work->shade_count; at++) {
        int excess = -1;
        for (int entry = 0; entry < work->entries; entry++)
            excess += error_of(at->color, chosen[entry]) < at->price;
        at->drift = 0.9 * at->drift - 0.1 * excess;
        at->price = fmin(fmax(at->price + stride * at->drift, 0), highest_price);
    }
}

/* Each price starts as the error with our own palette. */
static void list_shades(pk_job *job, pk_pixels image, int entries, problem *work)
{
    uint32_t count = (uint32_t)(image.width * image.height);
    for (uint32_t i = 0; i < count; i++)
        image.rgba[i] = image.rgba[i].a < 128 ? (pk_rgba){0}
                                              : pk_unpack_rgba(pk_pack_rgba(image.rgba[i]) | 255);
    pk_palette palette = pk_choose_palette(job, &(pk_palette_source){image}, 1, PK_CODE_RGBA5551,
                                           entries, PK_EFFORT_BEST);
    uint16_t *indices = PK_NEW(&job->arena, uint16_t, count);
    pk_map_to_palette(job, &palette, image, false, indices);
    uint32_t *numbers = PK_NEW(&job->arena, uint32_t, count);
    work->shade_count =
        pk_number_distinct(&job->arena, image.rgba, count, sizeof(pk_rgba), numbers);
    work->shades = PK_NEW(&job->arena, shade, work->shade_count);
    work->entries = entries;
    for (uint32_t i = 0; i < count; i++) {
        shade *own = &work->shades[numbers[i]];
        if (image.rgba[i].a)
            *own = (shade){image.rgba[i], own->count + 1,
                           error_of(image.rgba[i], palette.colors[indices[i]])};
        else
            work->entries = entries - 1;
    }
}

int main(int count, char **arguments)
{
    if (count != 3) {
        fprintf(stderr, "usage: %s ENTRIES IMAGE\n", arguments[0]);
        return 2;
    }
    pk_job job = pk_make_job();
    pk_pixels image = load_image(&job, arguments[2]);
    problem *work = PK_NEW(&job.arena, problem, 1);
    list_shades(&job, image, pk_clamp((int)strtol(arguments[1], NULL, 10), 2, 256), work);

    double prices = 0, visible = 0, best = 0;
    for (const shade *at = work->shades; at < work->shades + work->shade_count; at++) {
        prices += at->count * at->price;
        visible += at->count;
    }
    for (int step = 0; step < STEPS; step++) {
        pk_rgba chosen[256];
        best = fmax(best, find_bound(work, chosen));
        move_prices(work, chosen, prices / visible * 0.2 * pow(0.01, (double)step / STEPS));
    }
    printf("%.4f\n", pk_psnr_db(best / (4.0 * image.width * image.height)));
    pk_release(&job.arena);
    return 0;
}
