/* The planner's stages, each described in its own header:
 *
 *     plan_outline    splits the mesh into pieces, and packs the small ones (plan_bins)
 *     plan_search     orders the triangles of each other piece, by many sweeps (plan_sweep)
 *     plan_runs       takes the place of those two where the order is settled
 *     plan_stays      decides which vertices stay in their slots
 *     plan_bones      brings the loads of each bone together
 *     plan_slots      gives them slots, for few load commands
 *     plan_pairs      makes the loads even and harmless, where the rules ask
 *     plan_assemble   writes the loads and batches */
#include "n64/compile/plan.h"

#include <string.h>

#include "base/index.h"
#include "base/parallel.h"
#include "n64/compile/plan_assemble.h"
#include "n64/compile/plan_outline.h"
#include "n64/compile/plan_pairs.h"
#include "n64/compile/plan_runs.h"
#include "n64/compile/plan_search.h"

/* How many triangles to sweep make threads worth starting, at each effort. */
static const uint32_t fewest_for_threads[] = {
    [PK_EFFORT_FAST] = 16000, [PK_EFFORT_NORMAL] = 4000, [PK_EFFORT_BEST] = 400};

/* The loads of a swept stretch. */
typedef struct schedule {
    pk_triangle_span triangles;
    uint32_t step_count, vertex_count;
    pk_step *steps;
    uint32_t *vertices;
} schedule;

typedef struct planner {
    const pk_indexed_mesh *mesh;
    const pk_load_rules *rules;
    pk_planned_triangle *triangles;
    pk_plan_outline outline;
    PK_LIST(schedule) schedules;
} planner;

/* Copies some triangles as a patch. `*vertices` gets the mesh's vertex for each of the patch's. */
static pk_patch cut_patch(pk_arena *arena, const planner *state, pk_triangle_span span,
                          uint32_t **vertices)
{
    *vertices = PK_NEW(arena, uint32_t, 3 * span.count);
    for (uint32_t i = 0; i < span.count; i++)
        memcpy(&(*vertices)[3 * i],
               &state->mesh->indices[3 * state->triangles[span.first + i].source],
               3 * sizeof **vertices);
    pk_patch patch = {.triangle_count = span.count,
                      .indices = PK_NEW(arena, uint32_t, 3 * span.count)};
    patch.vertex_count =
        pk_weld(arena, *vertices, 3 * span.count, sizeof **vertices, patch.indices);
    if (state->mesh->bones) {
        patch.bones = PK_NEW(arena, uint16_t, patch.vertex_count);
        for (uint32_t i = 0; i < patch.vertex_count; i++)
            patch.bones[i] = state->mesh->bones[(*vertices)[i]];
    }
    return patch;
}

static void order_patch(pk_job *job, void *context, uint32_t index)
{
    const planner *state = context;
    pk_arena scratch = pk_scratch(&job->arena);
    pk_triangle_span span = state->outline.patches.items[index];
    pk_planned_triangle *triangles = &state->triangles[span.first];
    uint32_t *vertices;
    pk_patch patch = cut_patch(&scratch, state, span, &vertices);
    uint32_t *order = pk_search_order(&scratch, &patch, state->rules);
    for (uint32_t i = 0; i < span.count; i++)
        order[i] = triangles[order[i]].source;
    for (uint32_t i = 0; i < span.count; i++)
        triangles[i].source = order[i];
    pk_release(&scratch);
}

static void schedule_stretch(pk_job *job, void *context, uint32_t index)
{
    const planner *state = context;
    pk_arena scratch = pk_scratch(&job->arena);
    schedule *result = &state->schedules.items[index];
    pk_triangle_span span = result->triangles;
    uint32_t *vertices;
    pk_patch patch = cut_patch(&scratch, state, span, &vertices);
    pk_stays stays = pk_find_stays(&scratch, &patch, state->rules);
    pk_slot_layout layout = pk_assign_slots(&scratch, &stays, state->rules);

    uint32_t *vertex_of_stay = PK_NEW(&scratch, uint32_t, stays.count);
    for (uint32_t corner = 0; corner < 3 * span.count; corner++) {
        uint32_t stay = stays.of_corner[corner];
        state->triangles[span.first + corner / 3].slots[corner % 3] = layout.slots[stay];
        vertex_of_stay[stay] = vertices[patch.indices[corner]];
    }
    *result = (schedule){span, layout.load_count, stays.count,
                         PK_NEW(&job->arena, pk_step, layout.load_count),
                         PK_NEW(&job->arena, uint32_t, stays.count)};
    for (uint32_t i = 0, begun = 0; i < layout.load_count; i++) {
        pk_slot_run run = layout.loads[i];
        for (uint32_t stay = begun; stay < begun + run.count; stay++)
            result->vertices[begun + layout.slots[stay] - run.first] = vertex_of_stay[stay];
        begun += run.count;
        result->steps[i] = (pk_step){run, span.first + stays.drawable[begun]};
    }
    pk_release(&scratch);
}

/* Orders and schedules every stretch that is no bin, in memory that `scratch` gets. */
static void sweep_stretches(pk_job *scratch, planner *state)
{
    uint32_t swept_count = 0;
    for (uint32_t i = 0; i < state->outline.stretches.count; i++) {
        pk_plan_stretch stretch = state->outline.stretches.items[i];
        if (!stretch.is_bin) {
            PK_PUSH(&scratch->arena, &state->schedules, (schedule){.triangles = stretch.triangles});
            swept_count += stretch.triangles.count;
        }
    }
    if (swept_count < fewest_for_threads[state->rules->effort])
        scratch->thread_count = 1;
    pk_parallel_for(scratch, state->outline.patches.count, order_patch, state);
    pk_parallel_for(scratch, state->schedules.count, schedule_stretch, state);
}

/* Gives a bin's vertices their slots in order of first use, and lists them in `vertices`.
 * `slot_of` need not be cleared between bins: a stale slot is found to hold another vertex. */
static pk_step schedule_bin(const planner *state, pk_triangle_span span, uint8_t *slot_of,
                            uint32_t *vertices)
{
    uint32_t count = 0;
    for (uint32_t i = span.first; i < span.first + span.count; i++) {
        pk_planned_triangle *triangle = &state->triangles[i];
        for (int corner = 0; corner < 3; corner++) {
            uint32_t vertex = state->mesh->indices[3 * triangle->source + corner];
            uint32_t slot = slot_of[vertex];
            if (slot >= count || vertices[slot] != vertex) {
                slot = slot_of[vertex] = count++;
                vertices[slot] = vertex;
            }
            triangle->slots[corner] = slot;
        }
    }
    return (pk_step){{0, count}, span.first + span.count};
}

/* Strings the stretches' loads together. */
static pk_batch_plan join_stretches(pk_arena *arena, pk_arena *scratch, const planner *state)
{
    uint32_t step_count = state->outline.stretches.count - state->schedules.count;
    uint32_t vertex_count = step_count * state->rules->slots;
    for (uint32_t i = 0; i < state->schedules.count; i++) {
        step_count += state->schedules.items[i].step_count;
        vertex_count += state->schedules.items[i].vertex_count;
    }
    uint32_t triangle_count = state->mesh->triangle_count;
    pk_batch_plan plan = {.vertices = {PK_NEW(arena, uint32_t, vertex_count), 0, vertex_count},
                          .triangles = {state->triangles, triangle_count, triangle_count}};
    pk_step *steps = PK_NEW(scratch, pk_step, step_count), *step = steps;
    uint32_t *vertices = plan.vertices.items;
    uint8_t *slot_of = PK_NEW(scratch, uint8_t, state->mesh->vertex_count);
    for (uint32_t i = 0, swept = 0; i < state->outline.stretches.count; i++) {
        pk_plan_stretch stretch = state->outline.stretches.items[i];
        if (stretch.is_bin) {
            *step = schedule_bin(state, stretch.triangles, slot_of, vertices);
            vertices += step++->run.count;
        } else {
            const schedule *next = &state->schedules.items[swept++];
            memcpy(step, next->steps, next->step_count * sizeof *step);
            memcpy(vertices, next->vertices, next->vertex_count * sizeof *vertices);
            step += next->step_count;
            vertices += next->vertex_count;
        }
    }
    if (state->rules->pairs)
        steps = pk_pair_steps(arena, state->mesh, state->rules, steps, &step_count, &plan);
    pk_assemble_plan(arena, state->mesh, state->rules, steps, step_count, &plan);
    return plan;
}

static pk_batch_plan plan_from(pk_job *job, const pk_indexed_mesh *mesh, const pk_load_rules *rules,
                               pk_outliner *outline)
{
    pk_job scratch = {.arena = pk_scratch(&job->arena), .thread_count = job->thread_count};
    planner state = {.mesh = mesh,
                     .rules = rules,
                     .triangles = PK_NEW(&job->arena, pk_planned_triangle, mesh->triangle_count)};
    state.outline = outline(&scratch.arena, mesh, rules->slots, state.triangles);
    sweep_stretches(&scratch, &state);
    pk_batch_plan plan = join_stretches(&job->arena, &scratch.arena, &state);
    pk_release(&scratch.arena);
    return plan;
}

pk_batch_plan pk_plan_batches(pk_job *job, const pk_indexed_mesh *mesh, const pk_load_rules *rules)
{
    return plan_from(job, mesh, rules, pk_outline_mesh);
}

pk_batch_plan pk_plan_loads(pk_job *job, const pk_indexed_mesh *mesh, const pk_load_rules *rules)
{
    return plan_from(job, mesh, rules, pk_outline_in_order);
}
