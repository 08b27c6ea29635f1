#include "n64/compile/arrange.h"

#include "n64/compile/plan_runs.h"
#include "n64/compile/regroup.h"
#include "passes/face_order.h"

/* A test and the vertices that its border repeats take the RSP as long as 7 triangles that are out
 * of view. Its price is about three times that, to keep a level cheap when all is in view. Each
 * level of chunks takes one of the calls that a game may nest. */
static const pk_chunk_rules chunk_rules = {
    .test_price = 20, .fewest_triangles = 24, .most_depth = 4};

/* A model that is no level is often small on the screen, where faces that lie far apart still meet
 * in depth. */
enum { CELLS_ALONG_A_PROP = 10 };

typedef struct arranger {
    pk_arena *arena;
    const pk_n64_geometry *source;
    pk_faces faces;
    pk_chunks *chunks;
    pk_antialias antialias;
    uint32_t *order;           /* the triangles, at first as the plan has them */
    const uint32_t *runs;      /* of the plan's triangles; NULL with chunks */
    uint32_t *groups, *leaves; /* for each triangle */
} arranger;

static const pk_n64_draw *draw_at(const arranger *state, uint32_t place)
{
    return &state->source->draws[state->groups[state->order[place]]];
}

/* Who gives up the colour read has accepted other edges, and gets the order that saves most. */
static pk_contacts find_contacts(pk_arena *arena, const arranger *state, uint32_t first,
                                 uint32_t end)
{
    if (state->antialias != PK_ANTIALIAS_FULL &&
        !(draw_at(state, first)->state.mode_low & PK_IM_RD))
        return (pk_contacts){0};
    return pk_find_contacts(arena, &state->faces, &state->order[first], end - first,
                            state->chunks ? PK_MOST_CONTACT_CELLS : CELLS_ALONG_A_PROP);
}

static bool divide(const arranger *state, uint32_t first, uint32_t end)
{
    pk_arena scratch = pk_scratch(state->arena);
    pk_contacts contacts = find_contacts(&scratch, state, first, end);
    uint32_t *triangles = &state->order[first], first_chunk = state->chunks->count;
    pk_divide_into_chunks(state->arena, &state->faces, &chunk_rules, &contacts, triangles,
                          end - first, state->chunks);
    for (uint32_t index = first_chunk; index < state->chunks->count; index++) {
        const pk_chunk *chunk = &state->chunks->items[index];
        for (uint32_t i = 0; chunk->is_leaf && i < chunk->count; i++)
            state->leaves[triangles[chunk->firsts[PK_ANY_HEADING] + i]] = index;
    }
    pk_release(&scratch);
    return state->chunks->count > first_chunk;
}

/* The runs that share vertices with the states on either side stay where they are. */
static bool sort(const arranger *state, uint32_t first, uint32_t end)
{
    const uint32_t *runs = state->runs;
    while (first > 0 && first < end && runs[first] == runs[first - 1])
        first++;
    while (end < state->source->mesh.triangle_count && end > first && runs[end - 1] == runs[end])
        end--;
    if (first == end || runs[first] == runs[end - 1])
        return false;
    pk_arena scratch = pk_scratch(state->arena);
    uint32_t *own_runs = PK_NEW(&scratch, uint32_t, end - first);
    for (uint32_t i = first; i < end; i++)
        own_runs[i - first] = runs[i] - runs[first];
    pk_contacts contacts = find_contacts(&scratch, state, first, end);
    bool has_moved = pk_order_opaque_faces(&scratch, &state->faces, &contacts, own_runs,
                                           &state->order[first], end - first);
    pk_release(&scratch);
    return has_moved;
}

static bool arrange_states(const arranger *state)
{
    bool has_changed = false;
    uint32_t count = state->source->mesh.triangle_count;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const pk_n64_draw *draw = draw_at(state, first);
        for (end++;
             end < count && pk_n64_share_state(draw_at(state, end - 1), draw_at(state, end));)
            end++;
        if (!draw->state.is_translucent && pk_n64_may_reorder(&draw->state))
            has_changed |= state->chunks ? divide(state, first, end) : sort(state, first, end);
    }
    return has_changed;
}

/* Makes a group of each stretch of triangles that have one draw and one leaf. */
static pk_n64_geometry regroup(const arranger *state)
{
    pk_n64_regrouper regrouper = pk_n64_begin_regrouping(state->arena, state->source);
    const uint32_t *order = state->order;
    uint32_t count = state->source->mesh.triangle_count;
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        pk_n64_draw draw = *draw_at(state, first);
        draw.chunk = state->leaves[order[first]];
        while (end < count && draw_at(state, end) == draw_at(state, first) &&
               state->leaves[order[end]] == draw.chunk)
            end++;
        pk_n64_add_group(&regrouper, &draw, &order[first], end - first);
    }
    return pk_n64_end_regrouping(&regrouper);
}

void pk_n64_arrange_opaque_faces(pk_job *job, const pk_load_rules *rules, pk_antialias antialias,
                                 pk_n64_geometry *geometry, pk_batch_plan *plan, pk_chunks *chunks)
{
    pk_arena scratch = pk_scratch(&job->arena);
    uint32_t count = geometry->mesh.triangle_count;
    arranger state = {.arena = &job->arena,
                      .source = geometry,
                      .faces = pk_n64_faces_of(&scratch, geometry),
                      .chunks = chunks,
                      .antialias = antialias,
                      .order = PK_NEW(&scratch, uint32_t, count),
                      .groups = PK_NEW(&scratch, uint32_t, count),
                      .leaves = PK_NEW(&scratch, uint32_t, count)};
    for (const pk_batch *batch = plan->batches.items;
         batch < plan->batches.items + plan->batches.count; batch++) {
        for (uint32_t i = batch->first_triangle; i < batch->first_triangle + batch->triangle_count;
             i++) {
            uint32_t triangle = state.order[i] = plan->triangles.items[i].source;
            state.groups[triangle] = batch->group;
            state.leaves[triangle] = PK_NONE;
        }
    }
    if (!chunks)
        state.runs = pk_number_runs(&scratch, &geometry->mesh, plan->triangles.items);
    if (arrange_states(&state)) {
        *geometry = regroup(&state);
        *plan = pk_plan_loads(job, &geometry->mesh, rules);
    }
    pk_release(&scratch);
}
