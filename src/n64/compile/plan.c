#include "n64/compile/plan.h"

#include "base/maths.h"

/* The slot that holds `vertex` among the `count` last stored, or `count`. */
static uint32_t find_slot(const pk_batch_plan *plan, uint32_t count, uint32_t vertex)
{
    uint32_t slot = 0;
    while (slot < count && plan->vertices.items[plan->vertices.count - count + slot] != vertex)
        slot++;
    return slot;
}

pk_batch_plan pk_plan_batches(pk_job *job, const pk_indexed_mesh *mesh, const pk_load_rules *rules)
{
    pk_batch_plan plan = {0};
    pk_arena *arena = &job->arena;
    uint32_t room = rules->slots < rules->longest_load ? rules->slots : rules->longest_load;
    for (uint32_t group = 0; group < mesh->group_count; group++) {
        uint32_t triangle = mesh->groups[group].first_triangle;
        uint32_t end = triangle + mesh->groups[group].triangle_count;
        while (triangle < end) {
            pk_batch batch = {group, plan.loads.count, 1, plan.triangles.count, 0};
            pk_vertex_load load = {plan.vertices.count, 0, 0};
            for (; triangle < end && load.count + 3u <= room; triangle++) {
                pk_planned_triangle planned = {.source = triangle};
                for (int corner = 0; corner < 3; corner++) {
                    uint32_t vertex = mesh->indices[3 * triangle + corner];
                    planned.slots[corner] = find_slot(&plan, load.count, vertex);
                    if (planned.slots[corner] == load.count) {
                        PK_PUSH(arena, &plan.vertices, vertex);
                        load.count++;
                    }
                }
                PK_PUSH(arena, &plan.triangles, planned);
                batch.triangle_count++;
            }
            PK_PUSH(arena, &plan.loads, load);
            PK_PUSH(arena, &plan.batches, batch);
        }
    }
    return plan;
}
