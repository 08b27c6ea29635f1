#include "gx/compile/strip_anneal.h"

#include "gx/compile/strip_paths.h"

#include <string.h>

/* A move that costs one vertex is taken once in 2 to the power of the coldness. */
enum { FIRST_COLDNESS = 6, LAST_COLDNESS = 12 };

/* What trying a move takes besides its walks, in steps. */
enum { STEPS_PER_MOVE = 8 };

typedef struct annealer {
    const pk_gx_patch *patch;
    uint32_t *names; /* of each triangle's path */
    int *costs;      /* of each path, by name */
    int cost, best_cost;
    bool *best_links; /* those of `best_cost`, once the search has left them for worse */
    int64_t steps_left;
} annealer;

/* Links one side, after cutting a link of each of its triangles that has two; or only cuts. */
typedef struct move {
    uint32_t joined, cuts[2]; /* sides, or PK_NONE */
} move;

typedef struct outcome {
    pk_gx_path paths[3];
    int count, cost;
} outcome;

static void apply(const pk_gx_patch *patch, move change, bool is_forward)
{
    if (change.joined != PK_NONE)
        pk_gx_set_link(patch, change.joined, is_forward);
    for (int i = 0; i < 2; i++)
        if (change.cuts[i] != PK_NONE)
            pk_gx_set_link(patch, change.cuts[i], !is_forward);
}

/* The triangle at which a path ends that enters by `side`, or PK_NONE if it is a loop. */
static uint32_t find_end(annealer *state, uint32_t side)
{
    uint32_t entry = side;
    for (uint32_t exit; (exit = pk_gx_exit_side(state->patch, entry)) != PK_NONE;
         state->steps_left--) {
        entry = state->patch->twins[exit];
        if (entry == side)
            return PK_NONE;
    }
    return pk_gx_triangle_of(entry);
}

static void add_path(annealer *state, outcome *result, uint32_t end)
{
    pk_gx_path path = pk_gx_walk_path(state->patch, end);
    state->steps_left -= path.triangle_count;
    for (int i = 0; i < result->count; i++)
        if (result->paths[i].name == path.name)
            return;
    result->paths[result->count++] = path;
    result->cost += path.cost;
}

/* Walks the paths that an applied move has made. False if one is a loop. */
static bool find_outcome(annealer *state, move change, outcome *result)
{
    uint32_t end = change.joined == PK_NONE ? pk_gx_triangle_of(change.cuts[0])
                                            : find_end(state, change.joined);
    if (end == PK_NONE)
        return false;
    add_path(state, result, end);
    for (int i = 0; i < 2; i++)
        if (change.cuts[i] != PK_NONE)
            add_path(state, result, pk_gx_triangle_of(state->patch->twins[change.cuts[i]]));
    return true;
}

static void try_move(annealer *state, uint32_t side, move change, int allowance)
{
    const pk_gx_patch *patch = state->patch;
    uint32_t here = state->names[pk_gx_triangle_of(side)];
    uint32_t there = state->names[pk_gx_triangle_of(patch->twins[side])];
    int before = state->costs[here] + (there != here ? state->costs[there] : 0);

    outcome result;
    result.count = result.cost = 0;
    state->steps_left -= STEPS_PER_MOVE;
    apply(patch, change, true);
    if (!find_outcome(state, change, &result) || result.cost > before + allowance) {
        apply(patch, change, false);
        return;
    }
    if (result.cost > before && state->cost < state->best_cost) {
        state->best_cost = state->cost;
        memcpy(state->best_links, patch->links, pk_gx_side(patch->triangle_count, 0));
        pk_gx_patch best = *patch;
        best.links = state->best_links;
        apply(&best, change, false);
        state->steps_left -= patch->triangle_count / 64;
    }
    state->cost += result.cost - before;
    for (int i = 0; i < result.count; i++) {
        pk_gx_name_path(patch, result.paths[i], state->names);
        state->costs[result.paths[i].name] = result.paths[i].cost;
        state->steps_left -= result.paths[i].triangle_count;
    }
}

/* The link that must go if `side` is to have one. */
static uint32_t choose_cut(const pk_gx_patch *patch, uint32_t side, bool takes_next)
{
    if (pk_gx_count_links(patch, pk_gx_triangle_of(side)) < 2)
        return PK_NONE;
    return takes_next ? pk_gx_next_side(side) : pk_gx_previous_side(side);
}

static void take_step(annealer *state, int coldness, pk_random *random)
{
    const pk_gx_patch *patch = state->patch;
    uint32_t corner = pk_random_below(random, 3 * patch->triangle_count);
    uint32_t side = pk_gx_side(corner / 3, corner % 3), twin = patch->twins[side];
    state->steps_left--;
    if (twin == PK_NONE || (patch->links[side] && !patch->is_bridge[corner / 3]))
        return;

    uint64_t bits = pk_random_bits(random);
    move change = {PK_NONE, {side, PK_NONE}};
    if (!patch->links[side])
        change =
            (move){side, {choose_cut(patch, side, bits & 1), choose_cut(patch, twin, bits & 2)}};
    else if (pk_gx_count_links(patch, corner / 3) == 2)
        return;
    /* Two cuts make one more path, which seldom pays. */
    if (change.cuts[0] != PK_NONE && change.cuts[1] != PK_NONE && (bits >> 2) % 8 != 0)
        return;
    try_move(state, side, change, PK_GX_VERTEX_COST * __builtin_clzll(bits | 1) / coldness);
}

int pk_gx_anneal_paths(const pk_arena *parent, const pk_gx_patch *patch, int steps, int least_cost,
                       pk_random *random)
{
    pk_arena scratch = pk_scratch(parent);
    uint32_t count = patch->triangle_count, side_count = pk_gx_side(count, 0);
    annealer state = {.patch = patch,
                      .names = PK_NEW(&scratch, uint32_t, count),
                      .costs = PK_NEW(&scratch, int, count),
                      .best_cost = INT32_MAX,
                      .best_links = PK_NEW(&scratch, bool, side_count)};
    state.cost = pk_gx_open_loops(patch, state.names);
    for (uint32_t triangle = 0; triangle < count; triangle++)
        if (state.names[triangle] == triangle)
            state.costs[triangle] = pk_gx_walk_path(patch, triangle).cost;

    for (int coldness = FIRST_COLDNESS; coldness <= LAST_COLDNESS; coldness++) {
        state.steps_left += (int64_t)steps * count / (LAST_COLDNESS - FIRST_COLDNESS + 1);
        while (state.steps_left > 0 && state.cost > least_cost)
            take_step(&state, coldness, random);
    }
    if (state.best_cost < state.cost) {
        memcpy(patch->links, state.best_links, side_count);
        state.cost = state.best_cost;
    }
    pk_release(&scratch);
    return state.cost;
}
