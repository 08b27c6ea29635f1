#include "passes/paint.h"

#include "base/parallel.h"
#include "passes/cut_crossings.h"
#include "passes/paint_survey.h"

static const float wrong_share_worth_a_note = 0.0025f;

bool pk_prepare_painting(pk_job *job, const pk_scene *scene, const pk_options *options,
                         const pk_live_list *live, pk_mesh *mesh)
{
    uint32_t count = mesh->triangle_count;
    if (live->count)
        return pk_fail(job,
                       "material '%s' cannot scroll or be recoloured under --no-zbuffer; leave out "
                       "one or the other",
                       live->names[0]);
    if (options->has_parts)
        return pk_fail(job, "--no-zbuffer orders the faces of the whole model, so it cannot have "
                            "--parts; leave out one or the other");
    if (scene->rig.bones.count)
        return pk_fail(job, "--no-zbuffer needs a rigid model, as no stored order suits every "
                            "pose; add --static, or keep the z-buffer");
    if (count > PK_MOST_PAINTED_TRIANGLES)
        return pk_fail(job,
                       "--no-zbuffer orders at most %d triangles, and the model has %u; use fewer, "
                       "or keep the z-buffer",
                       PK_MOST_PAINTED_TRIANGLES, count);
    *mesh = pk_cut_crossings(&job->arena, mesh, count + 256);
    return true;
}

typedef struct painter {
    const pk_paint_request *request;
    const pk_survey *surveys;
    pk_painting *painting;
    const uint32_t *materials; /* for each cluster */
} painter;

static pk_overlaps overlaps_of_all_cells(pk_arena *arena, const painter *state)
{
    pk_overlaps all = {0};
    for (int cell = 0; cell < PK_VIEW_CELL_COUNT; cell++)
        for (uint32_t i = 0; i < state->surveys[cell].overlaps.count; i++)
            PK_PUSH(arena, &all, state->surveys[cell].overlaps.items[i]);
    pk_merge_overlaps(arena, &all, pk_make_sets(arena, state->painting->cluster_count));
    return all;
}

static void find_order(pk_job *job, void *context, uint32_t cell)
{
    const painter *state = context;
    pk_painting *painting = state->painting;
    pk_arena scratch = pk_scratch(&job->arena);
    bool *is_wanted = PK_NEW(&scratch, bool, painting->cluster_count);
    for (uint32_t i = 0; i < state->request->mesh.triangle_count; i++)
        if (painting->clusters[i] != PK_NONE)
            is_wanted[painting->clusters[i]] |=
                cell == PK_ANY_VIEW || state->surveys[cell].seen_areas[i] > 0;
    pk_overlaps overlaps = cell == PK_ANY_VIEW ? overlaps_of_all_cells(&scratch, state)
                                               : state->surveys[cell].overlaps;
    painting->orders[cell] = pk_order_clusters(&job->arena, overlaps, is_wanted, state->materials,
                                               painting->cluster_count);
    pk_release(&scratch);
}

/* A pixel is wrong if its face is left out, or if one behind it is drawn later. The order inside a
 * cluster is not known here, so it is taken to be right half of the time. */
static float wrong_share(pk_arena *arena, const painter *state, const pk_survey *checks,
                         bool is_fixed)
{
    const pk_painting *painting = state->painting;
    uint32_t triangle_count = state->request->mesh.triangle_count;
    uint32_t *turns = PK_NEW(arena, uint32_t, triangle_count); /* from 1, or 0 if left out */
    double seen = 0, wrong = 0;
    for (int cell = 0; cell < PK_VIEW_CELL_COUNT; cell++) {
        const pk_draw_order *order = &painting->orders[is_fixed ? PK_ANY_VIEW : cell];
        uint32_t *places = PK_NEW(arena, uint32_t, painting->cluster_count);
        seen += checks[cell].covered_area;
        for (uint32_t i = 0; i < order->count; i++)
            places[order->clusters[i]] = i + 1;
        for (uint32_t i = 0; i < triangle_count; i++) {
            turns[i] = painting->clusters[i] == PK_NONE ? 0 : places[painting->clusters[i]];
            wrong += turns[i] ? 0 : checks[cell].seen_areas[i];
        }
        for (uint32_t i = 0; i < checks[cell].overlaps.count; i++) {
            pk_overlap overlap = checks[cell].overlaps.items[i];
            uint32_t front = turns[overlap.front], back = turns[overlap.back];
            if (front && back >= front)
                wrong += back == front ? overlap.area / 2 : overlap.area;
        }
    }
    return seen > wrong ? (float)(wrong / seen) : 1;
}

pk_painting pk_plan_painting(pk_job *job, const pk_paint_request *request)
{
    const pk_mesh *mesh = &request->mesh;
    pk_sides *sides = PK_NEW(&job->arena, pk_sides, request->material_count);
    for (uint32_t i = 0; i < request->material_count; i++)
        sides[i] = PK_FRONT_SIDE;
    const pk_ray_tree *tree = pk_build_ray_tree(&job->arena, mesh, sides);
    pk_survey *surveys = pk_survey_cells(job, request, tree, false);

    pk_painting painting = {0};
    pk_cluster_faces(job, request, surveys, &painting);
    uint32_t *materials = PK_NEW(&job->arena, uint32_t, painting.cluster_count);
    for (uint32_t i = 0; i < mesh->triangle_count; i++)
        if (painting.clusters[i] != PK_NONE)
            materials[painting.clusters[i]] = mesh->materials[i];
    painter state = {request, surveys, &painting, materials};
    pk_parallel_for(job, PK_ORDER_COUNT, find_order, &state);

    const pk_survey *checks = pk_survey_cells(job, request, tree, true);
    painting.wrong_share = wrong_share(&job->arena, &state, checks, false);
    painting.fixed_wrong_share = wrong_share(&job->arena, &state, checks, true);
    return painting;
}

void pk_report_painting(pk_job *job, const pk_painting *painting, uint32_t unseen_count,
                        pk_tree *choices)
{
    pk_tree *entry = pk_add_map(choices, "draw_orders");
    pk_add_integer(entry, "clusters", painting->cluster_count);
    pk_add_integer(entry, "unseen_sides_dropped", unseen_count);
    pk_add_real(entry, "wrong_pixels_percent", 100 * painting->wrong_share);
    pk_add_real(entry, "wrong_pixels_close_by_percent", 100 * painting->fixed_wrong_share);
    if (painting->wrong_share > wrong_share_worth_a_note)
        pk_note(job, "with no z-buffer about %.1f%% of the model's pixels show the wrong face",
                100 * painting->wrong_share);
}
