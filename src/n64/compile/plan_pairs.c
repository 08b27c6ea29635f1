#include "n64/compile/plan_pairs.h"

#include <string.h>

#include "base/maths.h"

typedef struct slot_set {
    uint64_t words[PK_MOST_SLOTS / 64];
} slot_set;

typedef struct pairer {
    pk_arena *arena;
    const pk_indexed_mesh *mesh;
    const pk_load_rules *rules;
    pk_batch_plan *plan;
    PK_LIST(pk_step) steps;
    uint32_t held[PK_MOST_SLOTS]; /* the vertex that each slot must have */
    slot_set needed;
} pairer;

static bool is_needed(const pairer *state, int slot)
{
    return slot < state->rules->slots && state->needed.words[slot / 64] >> slot % 64 & 1;
}

/* For each step, the slots that a triangle will read once its load is done. */
static slot_set *find_needs(pk_arena *arena, const pk_step *steps, uint32_t count,
                            const pk_planned_triangle *triangles)
{
    slot_set *needs = PK_NEW(arena, slot_set, count), needed = {0};
    for (uint32_t i = count; i-- > 0;) {
        for (uint32_t k = i ? steps[i - 1].end_triangle : 0; k < steps[i].end_triangle; k++)
            for (const uint8_t *slot = triangles[k].slots; slot < triangles[k].slots + 3; slot++)
                needed.words[*slot / 64] |= (uint64_t)1 << *slot % 64;
        needs[i] = needed;
        for (int slot = steps[i].run.first; slot < steps[i].run.first + steps[i].run.count; slot++)
            needed.words[slot / 64] &= ~((uint64_t)1 << slot % 64);
    }
    return needs;
}

/* Whether a slot can be part of the load that starts at `first`. */
static bool can_join(const pairer *state, int first, int slot)
{
    const uint16_t *bones = state->mesh->bones;
    return !bones || !is_needed(state, slot) ||
           bones[state->held[slot]] == bones[state->held[first]];
}

/* The slots from `first` up to `end` are yet to be filled, so their loss does no harm. */
static bool spoils_top(const pairer *state, int first, int end, int count)
{
    for (int slot = state->rules->pairs->first_lost_slot(count); slot < state->rules->slots; slot++)
        if ((slot < first || slot >= end) && is_needed(state, slot))
            return true;
    return false;
}

static int load_length(const pairer *state, int first, int end)
{
    int count = 1;
    while (first + count < end && count < state->rules->longest_load &&
           can_join(state, first, first + count))
        count++;
    count += count % 2;
    while (count > 2 && spoils_top(state, first, end, count))
        count -= 2;
    return count;
}

/* Adds one load, and returns the first slot that it does not fill rightly. */
static int add_load(pairer *state, int first, int count, uint32_t end_triangle)
{
    int next = first + count - !can_join(state, first, first + count - 1);
    for (int slot = first; slot < first + count; slot++)
        PK_PUSH(state->arena, &state->plan->vertices,
                state->held[slot < next && is_needed(state, slot) ? slot : first]);
    PK_PUSH(state->arena, &state->steps, (pk_step){{first, count}, end_triangle});
    return next;
}

static void fill_run(pairer *state, pk_slot_run run, uint32_t end_triangle)
{
    for (int first = run.first, end = run.first + run.count; first < end;) {
        if (!is_needed(state, first)) {
            first++;
            continue;
        }
        int count = load_length(state, first, end);
        int spoiled_end = first + count + state->rules->pairs->overrun, longer_end = end;
        for (int slot = end; slot < spoiled_end; slot++)
            if (is_needed(state, slot))
                longer_end = slot + 1;
        if (longer_end == end)
            first = add_load(state, first, count, end_triangle);
        end = longer_end;
    }
}

pk_step *pk_pair_steps(pk_arena *arena, const pk_indexed_mesh *mesh, const pk_load_rules *rules,
                       const pk_step *steps, uint32_t *step_count, pk_batch_plan *plan)
{
    pk_arena scratch = pk_scratch(arena);
    const slot_set *needs = find_needs(&scratch, steps, *step_count, plan->triangles.items);
    const uint32_t *vertices = plan->vertices.items;
    plan->vertices.items = PK_NEW(arena, uint32_t, plan->vertices.capacity);
    plan->vertices.count = 0;
    pairer state = {.arena = arena, .mesh = mesh, .rules = rules, .plan = plan};
    for (uint32_t i = 0; i < *step_count; i++) {
        pk_slot_run run = steps[i].run;
        memcpy(&state.held[run.first], vertices, run.count * sizeof *vertices);
        vertices += run.count;
        state.needed = needs[i];
        fill_run(&state, run, i ? steps[i - 1].end_triangle : 0);
        state.steps.items[state.steps.count - 1].end_triangle = steps[i].end_triangle;
    }
    pk_release(&scratch);
    *step_count = state.steps.count;
    return state.steps.items;
}
