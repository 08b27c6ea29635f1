#include "gx/compile/strip.h"

#include "base/maths.h"
#include "base/parallel.h"
#include "gx/compile/strip_anneal.h"
#include "gx/compile/strip_beliefs.h"
#include "gx/compile/strip_paths.h"
#include "gx/compile/strip_trace.h"

#include <string.h>

enum {
    /* A larger piece is cut up, which bounds the search's memory and gives threads their shares. */
    LARGEST_PATCH = 1 << 15,
    TRIANGLES_PER_TASK = 1024,
};

typedef struct budget {
    int attempts, sweeps, anneal_steps;
} budget;

static const budget budgets[] = {
    [PK_EFFORT_FAST] = {1, 16, 20},
    [PK_EFFORT_NORMAL] = {1, 56, 140},
    [PK_EFFORT_BEST] = {13, 140, 300},
};

typedef struct search {
    budget budget;
    const pk_gx_patch *patches;
    const uint32_t *originals;       /* for each patch, the first that has its shape */
    PK_LIST(uint32_t) first_patches; /* of each task, and then the number of patches */
} search;

/* A cost at which no vertex can be saved: a triangle with one neighbour is the end of a path. */
static int least_cost_of(const pk_gx_patch *patch)
{
    int ends = 0, bridges = 0;
    for (uint32_t triangle = 0; triangle < patch->triangle_count; triangle++) {
        const uint32_t *twins = &patch->twins[pk_gx_side(triangle, 0)];
        int neighbours = (twins[0] != PK_NONE) + (twins[1] != PK_NONE) + (twins[2] != PK_NONE);
        ends += neighbours == 1 && !patch->is_bridge[triangle];
        bridges += patch->is_bridge[triangle];
    }
    int paths = pk_max(1, (ends + 1) / 2);
    return paths * (2 * PK_GX_VERTEX_COST + PK_GX_HEADER_COST) - bridges * PK_GX_VERTEX_COST;
}

static void link_patch(const pk_job *job, const pk_gx_patch *patch, budget allowed)
{
    pk_arena scratch = pk_scratch(&job->arena);
    uint32_t side_count = pk_gx_side(patch->triangle_count, 0);
    pk_gx_patch trial = *patch;
    trial.links = PK_NEW(&scratch, bool, side_count);

    /* News crosses a small patch in few sweeps, and it has few covers to try. */
    int size = (int)patch->triangle_count;
    int sweeps = pk_min(allowed.sweeps, 2 * size), steps = pk_min(allowed.anneal_steps, 16 * size);
    pk_random random = {0};
    int least_cost = least_cost_of(patch), best_cost = INT32_MAX;
    for (int attempt = 0; attempt < allowed.attempts && best_cost > least_cost; attempt++) {
        pk_gx_link_by_beliefs(job, &trial, sweeps, &random);
        int cost = pk_gx_anneal_paths(&scratch, &trial, steps, least_cost, &random);
        if (cost < best_cost) {
            best_cost = cost;
            memcpy(patch->links, trial.links, side_count);
        }
    }
    pk_release(&scratch);
}

static void link_patches(pk_job *job, void *context, uint32_t task)
{
    const search *state = context;
    for (uint32_t i = state->first_patches.items[task]; i < state->first_patches.items[task + 1];
         i++)
        if (state->originals[i] == i)
            link_patch(job, &state->patches[i], state->budget);
}

static bool have_one_shape(const pk_gx_patch *a, const pk_gx_patch *b)
{
    uint32_t count = a->triangle_count;
    return count == b->triangle_count && memcmp(a->is_bridge, b->is_bridge, count) == 0 &&
           memcmp(a->twins, b->twins, pk_gx_side(count, 0) * sizeof *a->twins) == 0;
}

/* Models repeat their parts, and most of their small patches are alike. Each is searched once. */
static const uint32_t *find_originals(pk_arena *arena, pk_gx_patches patches)
{
    uint64_t *hashes = PK_NEW(arena, uint64_t, patches.count);
    for (uint32_t i = 0; i < patches.count; i++)
        for (uint32_t side = 0; side < pk_gx_side(patches.items[i].triangle_count, 0); side++)
            hashes[i] = hashes[i] * 1000003 + patches.items[i].twins[side];
    uint32_t *originals = PK_NEW(arena, uint32_t, patches.count);
    uint32_t hash_count =
        pk_number_distinct(arena, hashes, patches.count, sizeof *hashes, originals);
    pk_groups by_hash = pk_group_by(arena, originals, patches.count, hash_count);
    for (uint32_t i = 0; i < patches.count; i++) {
        uint32_t first = by_hash.members[by_hash.first[originals[i]]];
        originals[i] = have_one_shape(&patches.items[first], &patches.items[i]) ? first : i;
    }
    return originals;
}

static void share_out(pk_arena *arena, search *state, uint32_t patch_count)
{
    uint32_t load = TRIANGLES_PER_TASK;
    for (uint32_t i = 0; i < patch_count; i++) {
        if (state->originals[i] != i)
            continue;
        if (load >= TRIANGLES_PER_TASK) {
            PK_PUSH(arena, &state->first_patches, i);
            load = 0;
        }
        load += state->patches[i].triangle_count;
    }
    PK_PUSH(arena, &state->first_patches, patch_count);
}

pk_gx_figures pk_gx_find_figures(pk_job *job, const uint32_t *indices, uint32_t triangle_count,
                                 const uint32_t *places, bool is_two_sided, pk_effort effort)
{
    pk_arena scratch = pk_scratch(&job->arena);
    pk_gx_patches patches =
        pk_gx_find_patches(&scratch, indices, triangle_count, places, LARGEST_PATCH);
    for (uint32_t i = 0; i < patches.count; i++)
        patches.items[i].is_two_sided = is_two_sided;
    search state = {budgets[effort], patches.items, find_originals(&scratch, patches), {0}};
    share_out(&scratch, &state, patches.count);
    pk_parallel_for(job, state.first_patches.count - 1, link_patches, &state);

    pk_gx_figures figures = {0};
    for (uint32_t i = 0; i < patches.count; i++) {
        pk_gx_patch patch = patches.items[i];
        patch.links = patches.items[state.originals[i]].links;
        pk_gx_trace_paths(&job->arena, &patch, &figures);
    }
    pk_release(&scratch);
    return figures;
}
