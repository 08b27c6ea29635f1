#include "texture/palette.h"

#include "base/index.h"
#include "texture/palette_search.h"

/* How much of each kind of search a palette gets. */
typedef struct plan {
    uint32_t coarse_samples, fine_samples;
    int breaths, swap_rounds;
    uint32_t swaps_per_round;
} plan;

/* Work grows with the image up to a point, so that the many small textures of a model stay cheap
 * and a large image gets a search that is worth the time it took to read. */
static plan plan_search(uint64_t pixel_count, int entries, pk_effort effort)
{
    enum { PIXELS_PER_WORK = 2048, NORMAL_WORK = 24, BEST_WORK = 256, MAX_SWAPS = 2048 };
    int work = effort == PK_EFFORT_FAST ? 1
               : effort == PK_EFFORT_BEST
                   ? BEST_WORK
                   : pk_clamp((int)(pixel_count / PIXELS_PER_WORK), 1, NORMAL_WORK);
    int detail = work < 4 ? 1 : work < 16 ? 2 : work < BEST_WORK ? 3 : 8;
    plan result = {
        .coarse_samples = (uint32_t)(detail * (192 + 3 * entries)),
        .fine_samples = (uint32_t)(detail * (768 + 8 * entries)),
        .breaths = 64 * work / (16 + entries),
        .swap_rounds = 1 + work / 8,
        .swaps_per_round = (uint32_t)pk_min(64 + detail * entries, MAX_SWAPS),
    };
    if (effort == PK_EFFORT_FAST)
        result.breaths = result.swap_rounds = 0;
    return result;
}

/* False if the value is new and the palette is full. `slots` is an open hash table of entry numbers
 * counted from 1, with four places for each entry. */
static bool include_value(pk_palette *palette, uint32_t max_entries, uint16_t *slots,
                          uint32_t value)
{
    uint32_t slot_count = 4 * max_entries;
    uint32_t place = (uint32_t)((uint64_t)(value * 0x9E3779B1u) * slot_count >> 32);
    for (; slots[place]; place = (place + 1) % slot_count)
        if (palette->values[slots[place] - 1] == value)
            return true;
    if (palette->count == max_entries)
        return false;
    palette->values[palette->count++] = value;
    slots[place] = (uint16_t)palette->count;
    return true;
}

/* Lists the values nearest to the colours, if they fit `max_entries` with one entry for all that
 * is invisible. No palette of any size does better. */
static bool list_nearest_values(const pk_job *job, pk_arena *scratch, const pk_histogram *histogram,
                                uint32_t max_entries, pk_palette *palette)
{
    enum { BATCH = 256 };
    uint16_t *slots = PK_NEW(scratch, uint16_t, 4 * max_entries);
    const pk_points *colors = &histogram->colors;
    pk_points snapped = pk_new_points(scratch, BATCH);
    uint32_t values[BATCH], invisible;
    pk_encode_colors(histogram->code, &(pk_rgba){0}, 1, &invisible);
    if (histogram->has_hidden)
        include_value(palette, max_entries, slots, invisible);
    for (uint32_t first = 0; first < colors->count; first += BATCH) {
        pk_points batch = {(uint32_t)pk_min((int)(colors->count - first), BATCH),
                           colors->red_green + first, colors->blue_alpha + first};
        pk_snap_points(job, histogram->code, &batch, values, &snapped);
        for (uint32_t i = 0; i < batch.count; i++) {
            uint32_t value = snapped.blue_alpha[i].second > 0 ? values[i] : invisible;
            if (!include_value(palette, max_entries, slots, value))
                return false;
        }
    }
    return true;
}

static void search_values(const pk_job *job, pk_arena *scratch, const pk_histogram *histogram,
                          int max_entries, pk_effort effort, pk_palette *palette)
{
    plan work = plan_search(histogram->pixel_count, max_entries, effort);
    pk_palette_search search =
        pk_start_palette_search(job, scratch, histogram->code, (uint32_t)max_entries,
                                pk_sample_colors(job, scratch, histogram, work.coarse_samples));
    pk_grow_palette(&search);
    pk_settle_palette(&search, 4);
    pk_breathe_palette(&search, work.breaths);
    if (histogram->colors.count > work.coarse_samples)
        pk_use_samples(&search, pk_sample_colors(job, scratch, histogram, work.fine_samples));
    pk_settle_palette(&search, 3);
    for (int round = 0; round < work.swap_rounds; round++) {
        pk_swap_entries(&search, work.swaps_per_round);
        pk_settle_palette(&search, 3);
    }
    pk_grow_palette(&search);
    palette->count = search.entries.count;
    for (uint32_t i = 0; i < palette->count; i++)
        palette->values[i] = search.values[i];
}

/* Filtering blends a hidden texel's colour into the visible ones beside it, so it should be theirs:
 * this is the mean of those, by alpha, with no alpha itself. */
static pk_rgba rim_color(const pk_palette_source *sources, int source_count, pk_color_code code)
{
    int least_visible = 255 / ((1 << pk_depth_of(code).alpha) - 1) / 2 + 1;
    uint64_t red = 0, green = 0, blue = 0, weight = 0;
    for (int s = 0; s < source_count; s++) {
        int width = sources[s].pixels.width, height = sources[s].pixels.height;
        for (int y = 0; y < height; y++) {
            const pk_rgba *row = sources[s].pixels.rgba + (size_t)y * width;
            const pk_rgba *above = y ? row - width : row,
                          *below = y + 1 < height ? row + width : row;
            for (int x = 0; x < width; x++) {
                pk_rgba color = row[x];
                if (color.a < least_visible)
                    continue;
                int beside = pk_min(row[pk_max(x - 1, 0)].a, row[pk_min(x + 1, width - 1)].a);
                if (pk_min(beside, pk_min(above[x].a, below[x].a)) >= least_visible)
                    continue;
                red += color.r * color.a, green += color.g * color.a, blue += color.b * color.a;
                weight += color.a;
            }
        }
    }
    if (!weight)
        return (pk_rgba){0};
    return (pk_rgba){(uint8_t)(red / weight), (uint8_t)(green / weight), (uint8_t)(blue / weight)};
}

/* Leaves one entry of each look: those with the least alpha first, then from dark to light. */
static void sort_entries(pk_arena *scratch, pk_palette *palette)
{
    uint32_t count = palette->count, *values = PK_COPY(scratch, palette->values, count);
    uint64_t *keys = PK_NEW(scratch, uint64_t, count);
    pk_decode_colors(palette->code, palette->values, count, palette->colors);
    for (uint32_t i = 0; i < count; i++) {
        pk_rgba color = palette->colors[i];
        uint64_t rank = (uint64_t)color.a << 26 | (uint64_t)(color.r + color.g + color.b) << 16 |
                        (uint64_t)color.r << 8 | color.g;
        keys[i] = (color.a ? rank : 0) << 16 | i;
    }
    pk_sort_keys(scratch, keys, count);
    palette->count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (i == 0 || keys[i] >> 16 != keys[i - 1] >> 16)
            palette->values[palette->count++] = values[(uint16_t)keys[i]];
    pk_decode_colors(palette->code, palette->values, palette->count, palette->colors);
}

pk_palette pk_choose_palette(pk_job *job, const pk_palette_source *sources, int source_count,
                             pk_color_code code, int max_entries, pk_effort effort)
{
    pk_arena scratch = pk_scratch(&job->arena);
    pk_palette palette = {code, 0, PK_NEW(&job->arena, uint32_t, max_entries),
                          PK_NEW(&job->arena, pk_rgba, max_entries)};
    pk_histogram histogram = pk_count_colors(job, &scratch, sources, source_count, code);
    if (!list_nearest_values(job, &scratch, &histogram, (uint32_t)max_entries, &palette))
        search_values(job, &scratch, &histogram, max_entries, effort, &palette);
    sort_entries(&scratch, &palette);
    if (palette.count > 0 && palette.colors[0].a == 0) {
        pk_rgba rim = rim_color(sources, source_count, code);
        pk_encode_colors(code, &rim, 1, palette.values);
        pk_decode_colors(code, palette.values, 1, palette.colors);
    }
    pk_release(&scratch);
    return palette;
}
