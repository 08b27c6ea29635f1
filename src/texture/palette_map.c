#include "base/parallel.h"
#include "texture/dither.h"
#include "texture/palette.h"
#include "texture/palette_space.h"

#include <string.h>

enum {
    BATCH = 4096,
    TASK_PIXELS = 1 << 18,
    /* With more entries than this, sorting a batch by level saves more than it costs. */
    FEW_ENTRIES = 48,
};

typedef struct mapping {
    const pk_palette *palette;
    pk_entry_order order;
    pk_pixels pixels;
    uint16_t *indices;
} mapping;

/* One thread's room for a batch. */
typedef struct matcher {
    const mapping *shared;
    pk_instruction_set set;
    pk_points points, sorted;
    pk_matches matches;
    uint32_t *places;
} matcher;

static matcher new_matcher(const pk_job *job, pk_arena *arena, const mapping *shared)
{
    matcher made = {shared,
                    job->instruction_set,
                    pk_new_points(arena, BATCH),
                    pk_new_points(arena, BATCH),
                    pk_new_matches(arena, BATCH),
                    PK_NEW(arena, uint32_t, BATCH)};
    made.matches.second_distances = NULL;
    return made;
}

static void match_colors(matcher *m, const pk_rgba *colors, uint32_t count, uint16_t *indices)
{
    const pk_entry_order *order = &m->shared->order;
    m->points.count = m->sorted.count = count;
    PK_DISPATCH(m->set, pk_place_colors)(m->shared->palette->code, colors, &m->points);
    if (order->count <= FEW_ENTRIES) {
        PK_DISPATCH(m->set, pk_match_points)(order, &m->points, &m->matches);
        for (uint32_t i = 0; i < count; i++)
            indices[i] = (uint16_t)m->matches.entries[i];
        return;
    }
    pk_order_by_level(&m->points, m->places);
    for (uint32_t i = 0; i < count; i++)
        pk_set_point(&m->sorted, i, pk_point_at(&m->points, m->places[i]));
    PK_DISPATCH(m->set, pk_match_points)(order, &m->sorted, &m->matches);
    for (uint32_t i = 0; i < count; i++)
        indices[m->places[i]] = (uint16_t)m->matches.entries[i];
}

/* Matches only the first of each run of equal pixels. */
static void match_runs(matcher *m, const pk_rgba *pixels, uint32_t count, uint16_t *indices)
{
    pk_rgba colors[BATCH];
    uint16_t run_indices[BATCH];
    uint32_t run = 0;
    colors[0] = pixels[0];
    indices[0] = 0;
    for (uint32_t i = 1; i < count; i++) {
        run += memcmp(&pixels[i], &pixels[i - 1], sizeof *pixels) != 0;
        colors[run] = pixels[i];
        indices[i] = (uint16_t)run;
    }
    pk_restrict_colors(m->shared->palette->code, colors, run + 1);
    match_colors(m, colors, run + 1, run_indices);
    for (uint32_t i = 0; i < count; i++)
        indices[i] = run_indices[indices[i]];
}

static void map_part(pk_job *job, void *context, uint32_t index)
{
    const mapping *shared = context;
    pk_arena scratch = pk_scratch(&job->arena);
    matcher m = new_matcher(job, &scratch, shared);
    int start = (int)index * TASK_PIXELS;
    int end = pk_min(start + TASK_PIXELS, shared->pixels.width * shared->pixels.height);
    for (int first = start; first < end; first += BATCH)
        match_runs(&m, shared->pixels.rgba + first, (uint32_t)pk_min(end - first, BATCH),
                   shared->indices + first);
    pk_release(&scratch);
}

static void round_to_entries(void *context, pk_rgba *colors, const uint32_t *places, uint32_t count)
{
    matcher *m = context;
    uint16_t indices[PK_DITHER_BATCH];
    match_colors(m, colors, count, indices);
    for (uint32_t i = 0; i < count; i++) {
        m->shared->indices[places[i]] = indices[i];
        colors[i] = m->shared->palette->colors[indices[i]];
    }
}

void pk_map_to_palette(pk_job *job, const pk_palette *palette, pk_pixels pixels, bool dither,
                       uint16_t *indices)
{
    pk_arena scratch = pk_scratch(&job->arena);
    pk_points entries = pk_new_points(&scratch, palette->count);
    PK_DISPATCH(job->instruction_set, pk_place_colors)(palette->code, palette->colors, &entries);
    mapping shared = {palette, pk_order_entries(&scratch, &entries), pixels, indices};
    if (dither) {
        matcher m = new_matcher(job, &scratch, &shared);
        pk_diffuse_error(job, palette->code, pixels, round_to_entries, &m);
    } else {
        int tasks = (pixels.width * pixels.height + TASK_PIXELS - 1) / TASK_PIXELS;
        pk_parallel_for(job, (uint32_t)tasks, map_part, &shared);
    }
    pk_release(&scratch);
}
