#include "passes/paint.h"

#include "passes/cut_crossings.h"
#include "passes/face_image.h"
#include "passes/paint_search.h"

enum { MOST_ZONE_ROUNDS = 12 };

/* A model that spoils no more than this share of its pixels in the worst order gets one list. */
static const float convex_share = 0.0002f;
static const float wrong_share_worth_a_note = 0.0025f;

bool pk_prepare_painting(pk_job *job, const pk_scene *scene, const pk_options *options,
                         const pk_live_list *live, const pk_sides *sides, pk_mesh *mesh)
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
    *mesh = pk_cut_crossings(&job->arena, mesh, sides, count + 256);
    return true;
}

static float overlapping_area(const pk_paint_search *search)
{
    double area = 0;
    for (uint32_t zone = 0; zone < PK_VIEW_CELL_COUNT; zone++)
        for (uint32_t i = 0; i < search->overlaps[zone].count; i++)
            area += search->overlaps[zone].items[i].area;
    return (float)area;
}

static void join_clusters(const pk_arena *parent, pk_paint_search *search)
{
    for (int round = 0; round < PK_MOST_JOINING_ROUNDS; round++)
        if (!pk_join_clusters_once(parent, search, 1))
            break;
}

/* Fewer zones let more clusters join, so the two take turns. */
static void join_clusters_and_zones(pk_job *job, pk_paint_search *search)
{
    pk_cells apart[PK_VIEW_CELL_COUNT] = {0};
    join_clusters(&job->arena, search);
    for (int round = 0; round < MOST_ZONE_ROUNDS && pk_join_zones(job, search, apart); round++)
        join_clusters(&job->arena, search);
}

const pk_painting *pk_plan_painting(pk_job *job, const pk_paint_request *request)
{
    if (request->mesh.triangle_count >= PK_MOST_OWNERS) {
        pk_fail(job,
                "splitting wide faces leaves %u, which is too many for --no-zbuffer; repeat the "
                "textures less, or keep the z-buffer",
                request->mesh.triangle_count);
        return NULL;
    }
    pk_paint_search search = {.request = request, .painting = PK_NEW(&job->arena, pk_painting, 1)};
    for (uint32_t cell = 0; cell < PK_VIEW_CELL_COUNT; cell++)
        search.zones[cell] = pk_one_cell(cell);
    pk_start_clusters(&job->arena, &search);
    pk_sightings by_face = pk_survey_sightings(job, &search);
    float seen_area = pk_draw_where_seen(&search, &by_face);
    if (seen_area <= 0) {
        pk_fail(job, "--no-zbuffer found no face that can be seen from outside the model");
        return NULL;
    }
    pk_drop_unseen(&job->arena, &search);
    pk_join_patches(&job->arena, &search);
    pk_sightings by_cluster = pk_survey_overlaps(job, &search);
    pk_leave_out_glimpses(&search, &by_face, &by_cluster, seen_area);
    pk_drop_unseen(&job->arena, &search);
    if (overlapping_area(&search) <= convex_share * seen_area)
        pk_join_all_zones(&job->arena, &search);

    join_clusters_and_zones(job, &search);
    pk_find_orders(job, &search);
    pk_check_painting(job, &search);
    for (uint32_t i = 0; i < request->mesh.triangle_count; i++)
        search.painting->unseen_count += search.painting->clusters[i] == PK_NONE;
    return search.painting;
}

void pk_report_painting(pk_job *job, const pk_painting *painting, pk_tree *choices)
{
    pk_tree *entry = pk_add_map(choices, "draw_orders");
    pk_add_integer(entry, "orders", painting->order_count);
    pk_add_integer(entry, "clusters", painting->cluster_count);
    pk_add_integer(entry, "unseen_sides_dropped", painting->unseen_count);
    pk_add_real(entry, "wrong_pixels_percent", 100 * painting->wrong_share);
    pk_add_real(entry, "wrong_pixels_close_by_percent", 100 * painting->fixed_wrong_share);
    if (painting->wrong_share > wrong_share_worth_a_note)
        pk_note(job, "with no z-buffer about %.1f%% of the model's pixels show the wrong face",
                100 * painting->wrong_share);
}
