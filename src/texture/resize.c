/* Columns are filtered first: each source row is decoded once and added to the few output rows that
 * it reaches, and a finished row is then filtered along its length. Only those rows are in memory.
 */
#include "texture/resize.h"

#include "base/parallel.h"
#include "texture/resize_kernel.h"

#include <string.h>

enum {
    BAND_ROWS = 64, /* the most output rows in one task */
    PIXELS_WORTH_THREADS = 1 << 19,
    CACHE_LINE_BYTES = 64,
};

typedef struct resizing {
    const pk_resize_rules *rules;
    pk_pixels source, result;
    pk_resize_filter across, down;
    int band_rows;
    uint32_t band_count, task_count;
} resizing;

/* The cubics of Mitchell and Netravali (1988) with B + 2C = 1. */
static float cubic(float x, float b)
{
    float c = (1 - b) / 2;
    x = fabsf(x);
    if (x < 1)
        return ((12 - 9 * b - 6 * c) * x + 12 * b + 6 * c - 18) * x * x + 6 - 2 * b;
    return x < 2 ? (x - 2) * (x - 2) * ((-b - 6 * c) * x + 2 * b + 6 * c) : 0;
}

/* Near 1:1 the filter is Catmull-Rom, which does not blur. By half size it has become Mitchell's,
 * whose smaller lobes leave no dark halo in linear light. */
static pk_resize_filter make_filter(pk_arena *arena, int inputs, int outputs, bool nearest)
{
    bool copies = inputs == outputs || (nearest && outputs > inputs);
    double step = (double)inputs / outputs, scale = fmax(step, 1);
    float blur = (float)fmin((1 - 1 / scale) * 2 / 3, 1 / 3.0);
    int taps = copies ? 2 : 2 * (int)ceil(2 * scale);
    pk_resize_filter filter = {taps, PK_NEW(arena, int, outputs),
                               PK_NEW(arena, float, (size_t)outputs *taps)};
    for (int i = 0; i < outputs; i++) {
        float *weights = filter.weights + (size_t)i * taps, total = 0;
        double centre = (i + 0.5) * step - 0.5;
        if (copies) {
            filter.first[i] = (int)(centre + 0.5);
            weights[0] = 1;
            continue;
        }
        filter.first[i] = (int)floor(centre - 2 * scale) + 1;
        for (int tap = 0; tap < taps; tap++) {
            weights[tap] = cubic((float)((filter.first[i] + tap - centre) / scale), blur);
            total += weights[tap];
        }
        for (int tap = 0; tap < taps; tap++)
            weights[tap] /= total;
    }
    return filter;
}

/* Rows of sums that are used in turn, each with room for `margin` samples beyond both edges. */
typedef struct row_ring {
    pk_color *samples;
    int count, margin;
    size_t stride;
} row_ring;

static int whole_runs(int count)
{
    return (count + PK_RESIZE_RUN - 1) / PK_RESIZE_RUN * PK_RESIZE_RUN;
}

static row_ring make_ring(pk_arena *arena, const resizing *work)
{
    int reach = (int)((int64_t)work->down.taps * work->result.height / work->source.height) + 2;
    row_ring ring = {.count = pk_min(reach, work->band_rows),
                     .margin = whole_runs(work->across.taps)};
    ring.stride = whole_runs(work->source.width) + 2 * ring.margin;
    uint8_t *memory =
        pk_allocate(arena, ring.count * ring.stride + PK_RESIZE_RUN, sizeof(pk_color));
    ring.samples = (pk_color *)(memory + -(uintptr_t)memory % CACHE_LINE_BYTES);
    return ring;
}

static pk_color *ring_row(const row_ring *ring, int row)
{
    return ring->samples + row % ring->count * ring->stride + ring->margin;
}

static void finish_row(const pk_job *job, const resizing *work, const row_ring *ring, int row)
{
    pk_color *samples = ring_row(ring, row);
    int width = work->source.width;
    int end = work->across.first[work->result.width - 1] + work->across.taps;
    for (int x = work->across.first[0]; x < 0; x++)
        samples[x] = samples[pk_wrap_index(x, width, work->rules->wrap_u)];
    for (int x = width; x < end; x++)
        samples[x] = samples[pk_wrap_index(x, width, work->rules->wrap_u)];
    PK_DISPATCH(job->instruction_set, pk_resize_finish_row)
    (&work->across, samples, work->result.rgba + (size_t)row * work->result.width,
     work->result.width);
    memset(samples, 0, width * sizeof *samples);
}

static void resize_band(const pk_job *job, const resizing *work, const row_ring *ring, int row,
                        int end)
{
    const pk_resize_filter *down = &work->down;
    for (int y = down->first[row]; row < end; y++) {
        pk_resize_sum sums[BAND_ROWS];
        int count = 0;
        for (int i = row; i < end && down->first[i] <= y; i++) {
            float weight = down->weights[(size_t)i * down->taps + y - down->first[i]];
            if (weight != 0)
                sums[count++] = (pk_resize_sum){ring_row(ring, i), weight};
        }
        size_t source_row = pk_wrap_index(y, work->source.height, work->rules->wrap_v);
        PK_DISPATCH(job->instruction_set, pk_resize_add_row)
        (work->source.rgba + source_row * work->source.width, work->source.width, sums, count);
        while (row < end && down->first[row] + down->taps == y + 1)
            finish_row(job, work, ring, row++);
    }
}

static void resize_bands(pk_job *job, void *context, uint32_t task)
{
    const resizing *work = context;
    pk_arena scratch = pk_scratch(&job->arena);
    row_ring ring = make_ring(&scratch, work);
    for (uint32_t band = task; band < work->band_count; band += work->task_count) {
        int row = (int)band * work->band_rows;
        resize_band(job, work, &ring, row, pk_min(row + work->band_rows, work->result.height));
    }
    pk_release(&scratch);
}

static size_t pixel_count(pk_pixels pixels)
{
    return (size_t)pixels.width * pixels.height;
}

/* Each row is summed in the same order whatever its band, so bands can follow the thread count. */
static pk_pixels filter_pixels(pk_job *job, pk_arena *arena, pk_pixels source, pk_pixels result,
                               const pk_resize_rules *rules)
{
    pk_arena scratch = pk_scratch(arena);
    result.rgba = PK_NEW(arena, pk_rgba, pixel_count(result));
    bool is_large = pixel_count(source) + pixel_count(result) >= PIXELS_WORTH_THREADS;
    int threads = is_large ? job->thread_count : 1;
    resizing work = {
        .rules = rules,
        .source = source,
        .result = result,
        .across = make_filter(&scratch, source.width, result.width, rules->nearest),
        .down = make_filter(&scratch, source.height, result.height, rules->nearest),
        .band_rows = pk_min((result.height + threads - 1) / threads, BAND_ROWS),
    };
    work.band_count = (result.height + work.band_rows - 1) / work.band_rows;
    work.task_count = pk_min(threads, (int)work.band_count);
    pk_parallel_for(job, work.task_count, resize_bands, &work);
    pk_release(&scratch);
    return result;
}

static int least_drawn_alpha(const pk_resize_rules *rules)
{
    return pk_clamp((int)ceilf(rules->alpha_cutoff * 255), 1, 255);
}

/* The share of a cut-out that is drawn. */
static double coverage_of(pk_pixels pixels, const pk_resize_rules *rules)
{
    if (rules->alpha_cutoff <= 0)
        return 1;
    int cutoff = least_drawn_alpha(rules);
    size_t drawn = 0, count = pixel_count(pixels);
    for (size_t i = 0; i < count; i++)
        drawn += pixels.rgba[i].a >= cutoff;
    return (double)drawn / (double)count;
}

/* Finds the alpha that as many texels reach as should be drawn, and bends all alphas so that it
 * lands on the cutoff (after Castaño, "Computing Alpha Mipmaps", 2010). */
static void keep_coverage(pk_pixels pixels, double coverage, const pk_resize_rules *rules)
{
    size_t reaching[257] = {0}, count = pixel_count(pixels);
    for (size_t i = 0; i < count; i++)
        reaching[pixels.rgba[i].a]++;
    for (int alpha = 255; alpha > 0; alpha--)
        reaching[alpha] += reaching[alpha + 1];

    int cutoff = least_drawn_alpha(rules), best = cutoff;
    double wanted = coverage * (double)count;
    for (int alpha = 1; alpha < 256; alpha++)
        if (fabs((double)reaching[alpha] - wanted) < fabs((double)reaching[best] - wanted))
            best = alpha;
    uint8_t bent[256];
    for (int alpha = 0; alpha < 256; alpha++)
        bent[alpha] = alpha < best ? alpha * cutoff / best
                                   : 255 - (255 - alpha) * (255 - cutoff) / pk_max(255 - best, 1);
    for (size_t i = 0; best != cutoff && i < count; i++)
        pixels.rgba[i].a = bent[pixels.rgba[i].a];
}

static void mend_alpha(pk_pixels pixels, double coverage, const pk_resize_rules *rules)
{
    if (coverage < 1)
        keep_coverage(pixels, coverage, rules);
    pk_bleed_colors(pixels, rules);
}

pk_pixels pk_resize(pk_job *job, pk_arena *arena, pk_pixels source, int width, int height,
                    const pk_resize_rules *rules)
{
    if (width == source.width && height == source.height)
        return (pk_pixels){width, height, PK_COPY(arena, source.rgba, pixel_count(source))};
    pk_pixels result = filter_pixels(job, arena, source, (pk_pixels){width, height}, rules);
    mend_alpha(result, coverage_of(source, rules), rules);
    return result;
}

void pk_make_mipmaps(pk_job *job, pk_arena *arena, pk_pixels *levels, int count,
                     const pk_resize_rules *rules)
{
    if (count < 2)
        return;
    for (int i = 1; i < count; i++) {
        pk_pixels half = {pk_max(levels[i - 1].width / 2, 1), pk_max(levels[i - 1].height / 2, 1)};
        levels[i] = filter_pixels(job, arena, levels[i - 1], half, rules);
    }
    double coverage = coverage_of(levels[0], rules);
    for (int i = 1; i < count; i++)
        mend_alpha(levels[i], coverage, rules);
}
