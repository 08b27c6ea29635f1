/* A palette of least error moves every entry a little towards the colours around it. That shows on
 * a flat area, so the colours with the most pixels in long runs get entries of their own. */
#include "base/index.h"
#include "texture/gif.h"

enum { LONG_RUN = 12, MOST_FLAT_COLORS = 48, MOST_OTHER_PIXELS = 1 << 18 };

typedef struct census {
    PK_LIST(uint64_t) long_runs; /* a packed colour above a length */
    PK_LIST(pk_rgba) others;
} census;

static void take_census(pk_arena *arena, pk_pixels picture, census *found)
{
    const pk_rgba *at = picture.rgba, *end = at + picture.width * picture.height;
    while (at < end) {
        const pk_rgba *first = at++;
        while (at < end && memcmp(at, first, sizeof *at) == 0)
            at++;
        if (at - first >= LONG_RUN)
            PK_PUSH(arena, &found->long_runs, (uint64_t)pk_pack_rgba(*first) << 32 | (at - first));
        else
            while (first < at)
                PK_PUSH(arena, &found->others, *first++);
    }
}

/* Leaves one item for each colour, now with its pixel count above it, from the rarest upwards. */
static void total_runs(const pk_arena *arena, census *found)
{
    uint64_t *runs = found->long_runs.items;
    pk_sort_keys(arena, runs, found->long_runs.count);
    uint32_t count = 0;
    for (uint32_t i = 0; i < found->long_runs.count;) {
        uint64_t color = runs[i] >> 32, total = 0;
        for (; i < found->long_runs.count && runs[i] >> 32 == color; i++)
            total += (uint32_t)runs[i];
        runs[count++] = total << 32 | color;
    }
    found->long_runs.count = count;
    pk_sort_keys(arena, runs, count);
}

/* So many pixels have too many colours to keep them all, and a part of them says as much. */
static void thin_out(census *found)
{
    uint32_t step = 1 + found->others.count / MOST_OTHER_PIXELS;
    found->others.count /= step;
    for (uint32_t i = 0; i < found->others.count; i++)
        found->others.items[i] = found->others.items[i * step + i % step];
}

pk_palette pk_choose_gif_palette(pk_job *job, const pk_pixels *pictures, int count)
{
    pk_arena scratch = pk_scratch(&job->arena);
    census found = {0};
    for (int i = 0; i < count; i++)
        take_census(&scratch, pictures[i], &found);
    total_runs(&scratch, &found);

    pk_palette palette = {PK_CODE_RGBA8888, 0, PK_NEW(&job->arena, uint32_t, PK_GIF_COLORS),
                          PK_NEW(&job->arena, pk_rgba, PK_GIF_COLORS)};
    for (uint32_t i = found.long_runs.count; i-- > 0;) {
        pk_rgba color = pk_unpack_rgba((uint32_t)found.long_runs.items[i]);
        if (palette.count < MOST_FLAT_COLORS)
            palette.colors[palette.count++] = color;
        else
            for (uint32_t left = found.long_runs.items[i] >> 32; left > 0; left--)
                PK_PUSH(&scratch, &found.others, color);
    }
    thin_out(&found);
    if (found.others.count) {
        pk_palette_source source = {{(int)found.others.count, 1, found.others.items}};
        pk_palette rest = pk_choose_palette(job, &source, 1, palette.code,
                                            PK_GIF_COLORS - (int)palette.count, PK_EFFORT_FAST);
        memcpy(palette.colors + palette.count, rest.colors, rest.count * sizeof *rest.colors);
        palette.count += rest.count;
    }
    pk_encode_colors(palette.code, palette.colors, palette.count, palette.values);
    pk_release(&scratch);
    return palette;
}

/* Most of a picture is the background, which is entry 0; only the part of each row between it goes
 * through the search. */
void pk_map_to_gif_palette(pk_job *job, const pk_palette *palette, pk_pixels picture,
                           uint8_t *indices)
{
    pk_arena scratch = pk_scratch(&job->arena);
    int width = picture.width;
    struct {
        int first, count;
    } *spans = pk_allocate(&scratch, picture.height, sizeof *spans);
    int total = 0;
    for (int y = 0; y < picture.height; y++) {
        int first = y * width, end = first + width;
        while (first < end && !memcmp(&picture.rgba[first], palette->colors, sizeof(pk_rgba)))
            first++;
        while (first < end && !memcmp(&picture.rgba[end - 1], palette->colors, sizeof(pk_rgba)))
            end--;
        spans[y].first = first;
        total += spans[y].count = end - first;
    }
    pk_pixels inked = {total, 1, PK_NEW(&scratch, pk_rgba, total)};
    for (int y = 0, done = 0; y < picture.height; done += spans[y++].count)
        memcpy(inked.rgba + done, picture.rgba + spans[y].first, spans[y].count * sizeof(pk_rgba));
    uint16_t *entries = PK_NEW(&scratch, uint16_t, total);
    pk_map_to_palette(job, palette, inked, false, entries);

    memset(indices, 0, (size_t)width * picture.height);
    for (int y = 0; y < picture.height; y++) {
        uint8_t *span = indices + spans[y].first;
        for (int i = 0, count = spans[y].count; i < count; i++)
            span[i] = (uint8_t)*entries++;
    }
    pk_release(&scratch);
}
