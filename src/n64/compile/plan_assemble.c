#include "n64/compile/plan_assemble.h"

#include <string.h>

#include "base/maths.h"

typedef struct assembler {
    pk_arena *arena;
    const pk_indexed_mesh *mesh;
    pk_batch_plan *plan;
    bool in_pairs;
    uint32_t *stored_at; /* where each vertex was last stored */
    uint32_t group;      /* that is being drawn */
    uint32_t used_load_count, used_triangle_count;
} assembler;

/* Returns where `count` vertices are stored. They share the place of an earlier copy, whole or
 * running over the array's end. */
static uint32_t store(assembler *state, const uint32_t *vertices, uint32_t count)
{
    uint32_t *stored = state->plan->vertices.items, end = state->plan->vertices.count;
    uint32_t first = state->stored_at[vertices[0]], same = 0;
    while (same < count && first + same < end && stored[first + same] == vertices[same])
        same++;
    if ((same < count && first + same < end) || (state->in_pairs && first % 2)) {
        first = end;
        same = 0;
    }
    for (uint32_t i = same; i < count; i++) {
        state->stored_at[vertices[i]] = end;
        stored[end++] = vertices[i];
    }
    state->plan->vertices.count = end;
    return first;
}

static void add_loads(assembler *state, pk_slot_run run, const uint32_t *vertices, int longest)
{
    uint16_t bone = state->mesh->bones ? state->mesh->bones[vertices[0]] : 0;
    for (int done = 0; done < run.count; done += longest) {
        int count = pk_min(run.count - done, longest);
        pk_vertex_load load = {store(state, &vertices[done], count), run.first + done, count, bone};
        PK_PUSH(state->arena, &state->plan->loads, load);
    }
}

static bool in_group(const pk_triangle_group *group, uint32_t source)
{
    return source - group->first_triangle < group->triangle_count;
}

static uint32_t group_of(const pk_indexed_mesh *mesh, uint32_t source)
{
    uint32_t low = 0, high = mesh->group_count - 1;
    while (low < high) {
        uint32_t middle = (low + high + 1) / 2;
        if (mesh->groups[middle].first_triangle <= source)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

/* Makes a batch of those triangles before `end` that belong to the current group, if any do. */
static void add_batch(assembler *state, uint32_t end)
{
    pk_batch_plan *plan = state->plan;
    pk_planned_triangle *triangles = plan->triangles.items;
    const pk_triangle_group *group = &state->mesh->groups[state->group];
    uint32_t first = state->used_triangle_count, next = first;
    for (uint32_t i = first; i < end; i++) {
        if (in_group(group, triangles[i].source)) {
            pk_planned_triangle triangle = triangles[i];
            triangles[i] = triangles[next];
            triangles[next++] = triangle;
        }
    }
    if (next == first)
        return;
    PK_PUSH(state->arena, &plan->batches,
            (pk_batch){state->group, state->used_load_count,
                       plan->loads.count - state->used_load_count, first, next - first});
    state->used_load_count = plan->loads.count;
    state->used_triangle_count = next;
}

/* The lowest group among the triangles before `end`, except that the group of the triangle after
 * them is left for last, where it saves a change. */
static uint32_t choose_group(const assembler *state, uint32_t end)
{
    const pk_indexed_mesh *mesh = state->mesh;
    const pk_planned_triangle *triangles = state->plan->triangles.items;
    uint32_t last =
        end < mesh->triangle_count ? group_of(mesh, triangles[end].source) : mesh->group_count - 1;
    uint32_t lowest = UINT32_MAX;
    for (uint32_t i = state->used_triangle_count; i < end; i++)
        if (triangles[i].source < lowest && !in_group(&mesh->groups[last], triangles[i].source))
            lowest = triangles[i].source;
    return lowest == UINT32_MAX ? last : group_of(mesh, lowest);
}

static bool survives(const pk_planned_triangle *triangle, pk_slot_run load)
{
    for (int corner = 0; corner < 3; corner++)
        if ((unsigned)(triangle->slots[corner] - load.first) < load.count)
            return false;
    return true;
}

/* If the last batch is odd, leaves a triangle that the next load spares to find a partner there. */
static void defer_odd_triangle(assembler *state, const pk_step *next)
{
    pk_batch *batch = &state->plan->batches.items[state->plan->batches.count - 1];
    pk_planned_triangle *triangles = state->plan->triangles.items;
    uint32_t end = state->used_triangle_count;
    if (batch->triangle_count % 2 == 0 || batch->triangle_count == 1 || next->end_triangle == end ||
        !in_group(&state->mesh->groups[batch->group], triangles[end].source))
        return;
    for (uint32_t i = end; i-- > batch->first_triangle;) {
        pk_planned_triangle triangle = triangles[i];
        if (survives(&triangle, next->run)) {
            triangles[i] = triangles[end - 1];
            triangles[end - 1] = triangle;
            batch->triangle_count--;
            state->used_triangle_count--;
            return;
        }
    }
}

void pk_assemble_plan(pk_arena *arena, const pk_indexed_mesh *mesh, const pk_load_rules *rules,
                      const pk_step *steps, uint32_t step_count, pk_batch_plan *plan)
{
    pk_arena scratch = pk_scratch(arena);
    assembler state = {.arena = arena,
                       .mesh = mesh,
                       .plan = plan,
                       .in_pairs = rules->pairs != NULL,
                       .stored_at = PK_NEW(&scratch, uint32_t, mesh->vertex_count)};
    const uint32_t *vertices = plan->vertices.items;
    plan->vertices.count = 0;
    for (uint32_t i = 0; i < step_count; i++) {
        add_loads(&state, steps[i].run, vertices, rules->longest_load);
        vertices += steps[i].run.count;
        uint32_t end = steps[i].end_triangle;
        if (state.used_triangle_count == end)
            continue;
        add_batch(&state, end);
        while (state.used_triangle_count < end) {
            state.group = choose_group(&state, end);
            add_batch(&state, end);
        }
        if (i + 1 < step_count && !state.in_pairs)
            defer_odd_triangle(&state, &steps[i + 1]);
    }
    pk_release(&scratch);
}
