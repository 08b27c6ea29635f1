#include "n64/compile/plan_search.h"

#include <string.h>

#include "base/maths.h"
#include "n64/compile/plan_sweep.h"

/* The most sweeps for a patch is the least of two numbers: one falls as the patch grows, and the
 * other as the waste for each vertex does, so that the work goes where it gains. */
typedef struct search_budget {
    uint32_t triangles_swept;
    float sweeps_per_waste;
} search_budget;

static const search_budget budgets[] = {[PK_EFFORT_FAST] = {4000, 40},
                                        [PK_EFFORT_NORMAL] = {30000, 200},
                                        [PK_EFFORT_BEST] = {600000, 6000}};

enum {
    SWEEP_OVERHEAD = 500, /* in triangles */
    RESTART_ODDS = 4,     /* one sweep in so many keeps nothing */
};

typedef struct search {
    const pk_arena *arena;
    const pk_patch *patch;
    const pk_load_rules *rules;
    pk_sweeper *sweeper;
    pk_random random;
    uint32_t *best, *trial;
    pk_patch ordered; /* scratch */
} search;

static float waste_of(search *state, const uint32_t *order)
{
    for (uint32_t i = 0; i < state->patch->triangle_count; i++)
        memcpy(&state->ordered.indices[3 * i], &state->patch->indices[3 * order[i]],
               3 * sizeof(uint32_t));
    return pk_estimate_waste(state->arena, &state->ordered, state->rules);
}

/* A front that fills the slots leaves no room to load more than a vertex at a time. */
static int front_width(int slots, float share)
{
    return pk_max(3, pk_round(slots * share));
}

static pk_sweep_style random_style(search *state)
{
    pk_sweep_style style;
    style.width = front_width(state->rules->slots, pk_random_between(&state->random, 0.5f, 0.85f));
    style.greed = 4 << pk_random_below(&state->random, 6);
    style.jitter = pk_random_below(&state->random, 16);
    style.loyalty = state->patch->bones ? style.greed * pk_random_below(&state->random, 12) : 0;
    return style;
}

/* Begins the trial order, and returns how many triangles it has. */
static uint32_t choose_start(search *state, uint32_t sweep)
{
    uint32_t count = state->patch->triangle_count, kept = 1;
    bool backwards = true;
    if (sweep > 0) {
        if (pk_random_below(&state->random, RESTART_ODDS) == 0) {
            state->trial[0] = pk_random_below(&state->random, count);
            return 1;
        }
        kept += pk_random_below(&state->random, count * 4 / 5);
        backwards = pk_random_below(&state->random, 2);
    }
    for (uint32_t i = 0; i < kept; i++)
        state->trial[i] = state->best[backwards ? count - 1 - i : i];
    return kept;
}

static void improve(pk_arena *arena, search *state, uint32_t most_sweeps, float sweeps_per_waste)
{
    const pk_patch *patch = state->patch;
    state->trial = PK_NEW(arena, uint32_t, patch->triangle_count);
    state->ordered = *patch;
    state->ordered.indices = PK_NEW(arena, uint32_t, 3 * patch->triangle_count);
    float least = waste_of(state, state->best);
    for (uint32_t sweep = 0;
         sweep < most_sweeps && sweep + 1 < sweeps_per_waste * least / patch->vertex_count;
         sweep++) {
        uint32_t kept = choose_start(state, sweep), *trial = state->trial;
        pk_sweep(state->sweeper, random_style(state), &state->random, trial, kept);
        float waste = waste_of(state, trial);
        if (waste <= least) {
            least = waste;
            state->trial = state->best;
            state->best = trial;
        }
    }
}

uint32_t *pk_search_order(pk_arena *arena, const pk_patch *patch, const pk_load_rules *rules)
{
    search state = {.arena = arena,
                    .patch = patch,
                    .rules = rules,
                    .sweeper = pk_make_sweeper(arena, patch),
                    .random = {patch->triangle_count},
                    .best = PK_NEW(arena, uint32_t, patch->triangle_count)};
    pk_sweep_style plain = {.width = front_width(rules->slots, 0.6f), .greed = 16, .loyalty = 64};
    pk_sweep(state.sweeper, plain, &state.random, state.best, 0);

    search_budget budget = budgets[rules->effort];
    uint32_t most_sweeps = budget.triangles_swept / (patch->triangle_count + SWEEP_OVERHEAD);
    if (most_sweeps && patch->vertex_count > (uint32_t)rules->slots)
        improve(arena, &state, most_sweeps, budget.sweeps_per_waste);
    return state.best;
}
