#include "texture/palette_histogram.h"

#include "base/index.h"
#include "base/parallel.h"

#include <string.h>

enum {
    STRIP_PIXELS = 1 << 20, /* few enough for a strip's weight to fit 32 bits */
    STRIP_COLORS = 1 << 16,
    /* A pixel of weight 0 counts as 1 on this scale, so it still gets entries that are spare. */
    WEIGHT_SCALE = 16,
    BATCH = 1024,
};

/* An open hash table of colours, in which those that agree under `mask` are one. */
typedef struct tally {
    struct slot {
        uint32_t color, weight;
    } * slots;
    int size_bits;
    uint32_t count, mask;
} tally;

typedef struct strip {
    pk_color_code code;
    const pk_rgba *pixels;
    const uint8_t *weights;
    uint32_t pixel_count;
    bool has_hidden;
    uint64_t *keys; /* each colour, interleaved, above its weight */
    uint32_t key_count;
} strip;

/* Deals the bits of the four channels in turn, so that sorting keeps close colours together. */
static uint32_t interleave(uint32_t word)
{
    static const struct {
        uint32_t mask;
        int shift;
    } swaps[] = {{0x00AA00AA, 7}, {0x0000CCCC, 14}, {0x00F000F0, 4}, {0x0000FF00, 8}};
    for (size_t i = 0; i < PK_COUNT(swaps); i++) {
        uint32_t differing = (word ^ word >> swaps[i].shift) & swaps[i].mask;
        word ^= differing ^ differing << swaps[i].shift;
    }
    return word;
}

static inline void add_color(tally *table, uint32_t color, uint32_t weight)
{
    uint32_t place = (color & table->mask) * 0x9E3779B1u >> (32 - table->size_bits);
    while (table->slots[place].weight && (table->slots[place].color ^ color) & table->mask)
        place = (place + 1) & ((1u << table->size_bits) - 1);
    struct slot *slot = &table->slots[place];
    table->count += !slot->weight;
    slot->color = slot->weight ? slot->color : color;
    slot->weight += weight;
}

/* Makes room for a batch: a larger table while that is allowed, and then coarser colours. */
static void make_room(pk_arena *arena, tally *table, uint32_t batch)
{
    while (table->count + batch > (1u << table->size_bits) / 2) {
        tally roomier = {.size_bits = table->size_bits, .mask = table->mask};
        if (1 << table->size_bits < 2 * STRIP_COLORS)
            roomier.size_bits++;
        else
            roomier.mask = table->mask << 1 & 0xFEFEFEFE;
        roomier.slots = PK_NEW(arena, struct slot, (size_t)1 << roomier.size_bits);
        for (uint32_t i = 0; i < 1u << table->size_bits; i++)
            if (table->slots[i].weight)
                add_color(&roomier, table->slots[i].color, table->slots[i].weight);
        *table = roomier;
    }
}

static void count_strip(pk_job *job, void *context, uint32_t index)
{
    strip *part = (strip *)context + index;
    pk_arena scratch = pk_scratch(&job->arena);
    tally table = {.size_bits = part->pixel_count > 16 * BATCH ? 15 : 13, .mask = UINT32_MAX};
    table.slots = PK_NEW(&scratch, struct slot, (size_t)1 << table.size_bits);
    for (uint32_t first = 0; first < part->pixel_count; first += BATCH) {
        uint32_t count = (uint32_t)pk_min((int)(part->pixel_count - first), BATCH);
        pk_rgba colors[BATCH];
        memcpy(colors, part->pixels + first, count * sizeof *colors);
        pk_restrict_colors(part->code, colors, count);
        make_room(&scratch, &table, count);
        tally filling = table;
        for (uint32_t i = 0; i < count; i++) {
            int weight = part->weights ? part->weights[first + i] : UINT8_MAX;
            if (colors[i].a)
                add_color(&filling, pk_pack_rgba(colors[i]), pk_max(weight * WEIGHT_SCALE, 1));
            else
                part->has_hidden = true;
        }
        table = filling;
    }
    uint64_t *keys = PK_NEW(&job->arena, uint64_t, table.count + 1);
    for (uint32_t i = 0, count = 0; count < table.count; i++) {
        keys[count] = (uint64_t)table.slots[i].color << 32 | table.slots[i].weight;
        count += table.slots[i].weight != 0;
    }
    part->keys = keys;
    part->key_count = table.count;
    pk_release(&scratch);
}

/* Sorted colours are the leaves of a binary tree of cells. Each boundary between two colours halves
 * one cell, and is ranked by the logarithm of that cell's weight times its squared size. */
static void rank_partings(pk_histogram *histogram, const uint64_t *keys)
{
    struct cell {
        uint32_t parting;
        int bits;
        float first_half;
    } open[33];
    int depth = 0;
    uint32_t count = histogram->colors.count;
    for (uint32_t i = 1; i <= count; i++) {
        uint32_t differing = i < count ? (uint32_t)((keys[i - 1] ^ keys[i]) >> 32) : 0;
        int bits = i == count ? 33 : differing ? 32 - __builtin_clz(differing) : 0;
        float weight = histogram->weights[i - 1];
        while (depth > 0 && open[depth - 1].bits <= bits) {
            struct cell cell = open[--depth];
            weight += cell.first_half;
            uint32_t float_bits;
            memcpy(&float_bits, &weight, sizeof float_bits);
            int quarter_octaves = (int)(float_bits >> 21) - 4 * 127;
            histogram->partings[cell.parting] =
                cell.bits ? (uint8_t)pk_min(quarter_octaves + 2 * cell.bits, UINT8_MAX) : 0;
        }
        open[depth++] = (struct cell){i, bits, weight};
    }
}

static void merge_strips(const pk_job *job, pk_arena *arena, const strip *strips,
                         uint32_t strip_count, pk_histogram *histogram)
{
    uint32_t count = 0;
    for (uint32_t s = 0; s < strip_count; s++)
        count += strips[s].key_count;
    pk_arena scratch = pk_scratch(arena);
    uint64_t *counted = PK_NEW(&scratch, uint64_t, count),
             *keys = PK_NEW(&scratch, uint64_t, count);
    for (uint32_t s = 0, next = 0; s < strip_count; next += strips[s++].key_count)
        memcpy(counted + next, strips[s].keys, strips[s].key_count * sizeof *counted);
    for (uint32_t i = 0; i < count; i++)
        keys[i] = (uint64_t)interleave((uint32_t)(counted[i] >> 32)) << 32 | i;
    pk_sort_keys(arena, keys, count);

    pk_rgba *colors = PK_NEW(&scratch, pk_rgba, count);
    histogram->colors = pk_new_points(arena, count);
    histogram->weights = PK_NEW(arena, float, count);
    histogram->partings = PK_NEW(arena, uint8_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t item = counted[(uint32_t)keys[i]];
        colors[i] = pk_unpack_rgba((uint32_t)(item >> 32));
        histogram->weights[i] = (float)(uint32_t)item;
    }
    PK_DISPATCH(job->instruction_set, pk_place_colors)(histogram->code, colors, &histogram->colors);
    rank_partings(histogram, keys);
    pk_release(&scratch);
}

pk_histogram pk_count_colors(pk_job *job, pk_arena *arena, const pk_palette_source *sources,
                             int source_count, pk_color_code code)
{
    pk_histogram histogram = {.code = code};
    pk_job counting = *job;
    counting.arena = pk_scratch(arena);
    PK_LIST(strip) strips = {0};
    for (const pk_palette_source *source = sources; source < sources + source_count; source++) {
        int count = source->pixels.width * source->pixels.height;
        for (int first = 0; first < count; first += STRIP_PIXELS)
            PK_PUSH(&counting.arena, &strips,
                    (strip){code, source->pixels.rgba + first,
                            source->weights ? source->weights + first : NULL,
                            (uint32_t)pk_min(count - first, STRIP_PIXELS)});
        histogram.pixel_count += (uint64_t)count;
    }
    if (histogram.pixel_count <= STRIP_PIXELS)
        counting.thread_count = 1;
    pk_parallel_for(&counting, strips.count, count_strip, strips.items);
    for (uint32_t s = 0; s < strips.count; s++)
        histogram.has_hidden |= strips.items[s].has_hidden;
    merge_strips(job, arena, strips.items, strips.count, &histogram);
    pk_release(&counting.arena);
    return histogram;
}

/* The highest rank of parting that must be given up to leave at most `limit` samples. */
static int highest_merged_rank(const pk_histogram *histogram, uint32_t limit)
{
    uint32_t counts[UINT8_MAX + 1] = {0}, kept = 0;
    for (uint32_t i = 0; i < histogram->colors.count; i++)
        counts[histogram->partings[i]]++;
    int rank = UINT8_MAX;
    while (rank > 0 && (kept += counts[rank]) < limit)
        rank--;
    return rank;
}

pk_samples pk_sample_colors(const pk_job *job, pk_arena *arena, const pk_histogram *histogram,
                            uint32_t limit)
{
    uint32_t color_count = histogram->colors.count, count = 0;
    limit = limit < color_count ? limit : color_count + 1;
    int merged_rank = highest_merged_rank(histogram, limit);
    pk_points points = pk_new_points(arena, limit + 1);
    float *weights = PK_NEW(arena, float, limit + 1), total = 1;
    if (histogram->has_hidden) {
        points.count = count = 1;
        PK_DISPATCH(job->instruction_set, pk_place_colors)(histogram->code, &(pk_rgba){0}, &points);
    }
    for (uint32_t i = 0; i < color_count; count++) {
        pk_point_sum sum = {0};
        do
            pk_add_point(&sum, pk_point_at(&histogram->colors, i), histogram->weights[i]);
        while (++i < color_count && histogram->partings[i] <= merged_rank);
        pk_set_point(&points, count, pk_mean_point(&sum));
        total += weights[count] = (float)sum.weight;
    }
    if (histogram->has_hidden)
        weights[0] = total * 1024;
    points.count = count;

    uint32_t *order = PK_NEW(arena, uint32_t, count);
    pk_order_by_level(&points, order);
    pk_samples samples = {pk_new_points(arena, count), PK_NEW(arena, float, count)};
    for (uint32_t i = 0; i < count; i++) {
        pk_set_point(&samples.points, i, pk_point_at(&points, order[i]));
        samples.weights[i] = weights[order[i]];
    }
    return samples;
}
