#include "n64/compile/plan_runs.h"

#include "base/maths.h"
#include "n64/compile/plan_bins.h"

typedef struct run {
    uint32_t end, vertex_count;
    bool is_last; /* before the slots are emptied */
} run;

typedef PK_LIST(run) run_list;

static void add_runs(pk_arena *arena, const pk_indexed_mesh *mesh,
                     const pk_planned_triangle *triangles, uint32_t end, uint32_t *last_uses,
                     run_list *runs)
{
    uint32_t first = runs->count ? runs->items[runs->count - 1].end : 0;
    for (uint32_t i = first; i < end; i++)
        for (int corner = 0; corner < 3; corner++)
            last_uses[mesh->indices[3 * triangles[i].source + corner]] = i;
    uint32_t reach = first, vertex_count = 0;
    for (uint32_t i = first; i < end; i++) {
        for (int corner = 0; corner < 3; corner++) {
            uint32_t last_use = last_uses[mesh->indices[3 * triangles[i].source + corner]];
            reach = pk_max(reach, last_use);
            vertex_count += last_use == i;
        }
        if (reach == i) {
            PK_PUSH(arena, runs, (run){i + 1, vertex_count, i + 1 == end});
            vertex_count = 0;
        }
    }
}

static run_list find_runs(pk_arena *arena, const pk_indexed_mesh *mesh,
                          const pk_planned_triangle *triangles)
{
    run_list runs = {0};
    uint32_t *last_uses = PK_NEW(arena, uint32_t, mesh->vertex_count);
    for (uint32_t i = 1; i < mesh->group_count; i++)
        if (mesh->groups[i].starts_empty)
            add_runs(arena, mesh, triangles, mesh->groups[i].first_triangle, last_uses, &runs);
    add_runs(arena, mesh, triangles, mesh->triangle_count, last_uses, &runs);
    return runs;
}

uint32_t *pk_number_runs(pk_arena *arena, const pk_indexed_mesh *mesh,
                         const pk_planned_triangle *triangles)
{
    run_list runs = find_runs(arena, mesh, triangles);
    uint32_t *numbers = PK_NEW(arena, uint32_t, mesh->triangle_count);
    for (uint32_t number = 0, i = 0; number < runs.count; number++)
        while (i < runs.items[number].end)
            numbers[i++] = number;
    return numbers;
}

/* A bin that is far from full would waste commands, so its runs are swept with the next. */
pk_plan_outline pk_outline_in_order(pk_arena *arena, const pk_indexed_mesh *mesh, int slots,
                                    pk_planned_triangle *triangles)
{
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        triangles[i].source = i;
    run_list runs = find_runs(arena, mesh, triangles);
    pk_plan_outline outline = {0};
    bool is_sweeping = false;
    for (uint32_t next = 0, first = 0; next < runs.count;) {
        run bin = runs.items[next++];
        while (!bin.is_last &&
               bin.vertex_count + runs.items[next].vertex_count <= (uint32_t)slots) {
            uint32_t vertex_count = bin.vertex_count;
            bin = runs.items[next++];
            bin.vertex_count += vertex_count;
        }
        bool is_bin = !is_sweeping && bin.vertex_count <= (uint32_t)slots &&
                      (bin.is_last || pk_is_well_filled(bin.vertex_count, slots));
        if (is_sweeping)
            outline.stretches.items[outline.stretches.count - 1].triangles.count += bin.end - first;
        else
            PK_PUSH(arena, &outline.stretches, (pk_plan_stretch){{first, bin.end - first}, is_bin});
        is_sweeping = !is_bin && !bin.is_last;
        first = bin.end;
    }
    return outline;
}
