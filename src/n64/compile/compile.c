#include "n64/compile/compile.h"

#include "n64/compile/arrange.h"
#include "n64/compile/encode.h"
#include "n64/compile/layers.h"
#include "n64/compile/live.h"
#include "n64/compile/painting.h"
#include "n64/compile/parts.h"
#include "n64/compile/share_flat.h"
#include "n64/compile/textures.h"
#include "n64/compile/vertices.h"
#include "n64/format/decode.h"
#include "passes/levels.h"
#include "scene/fast64.h"

enum {
    MEBIBYTE = 1 << 20,
    /* Two frame buffers and a depth buffer at 320x240, the RSP's buffers and a little code. */
    SMALLEST_GAME_BYTES = MEBIBYTE,
    MOST_BYTES_UNEXPANDED = 4 * MEBIBYTE - SMALLEST_GAME_BYTES,
    MOST_BYTES = 8 * MEBIBYTE - SMALLEST_GAME_BYTES,
    TRIANGLE_BYTES = PK_GFX_BYTES / 2,
    FLAT_SAVING_WORTH_A_NOTE_PERCENT = 20,
};

/* What a matrix load costs F3DEX2, in lit vertices of 44 cycles: its transfer, the product with the
 * projection, 141 cycles to turn one light, and one more load command. */
static const float matrix_price = 7;

#define FLAT_SAFETY                                                                          \
    "consoles and low-level emulators draw that rightly, high-level emulators and PC ports " \
    "do not"

static bool check_size(pk_job *job, size_t size_bytes, const char *qualifier)
{
    if (size_bytes <= MOST_BYTES)
        return true;
    return pk_fail(job,
                   "the model takes %s%zu bytes (%.1f MiB), and an N64 with the Expansion Pak has "
                   "%d MiB to spare; use fewer triangles, or divide the model",
                   qualifier, size_bytes, (double)size_bytes / MEBIBYTE, MOST_BYTES / MEBIBYTE);
}

/* Refuses before the planner's work what cannot fit however good the plan is. */
static bool check_counts(pk_job *job, const pk_indexed_mesh *mesh, const pk_options *options)
{
    size_t vertex_count = options->share_flat ? 0 : mesh->vertex_count;
    return check_size(
        job, vertex_count * PK_VERTEX_BYTES + (size_t)mesh->triangle_count * TRIANGLE_BYTES,
        "at least ");
}

static void advise_on_sharing(pk_job *job, const pk_welded_mesh *welded, pk_tree *choices)
{
    int percent = pk_round(100 * pk_estimate_flat_saving(job, welded));
    if (percent < FLAT_SAVING_WORTH_A_NOTE_PERCENT)
        return;
    pk_tree *advice = pk_add_map(choices, "share_flat");
    pk_add_boolean(advice, "used", false);
    pk_add_integer(advice, "estimated_saving_percent", percent);
    pk_add_text(advice, "safe_on", "consoles and low-level emulators");
    pk_note(job, "--share-flat would load about %d%% fewer vertices; " FLAT_SAFETY, percent);
}

static pk_batch_plan plan_sharing_flat(pk_job *job, const pk_welded_mesh *welded,
                                       const pk_load_rules *rules, pk_n64_geometry *geometry,
                                       pk_tree *choices)
{
    pk_shared_mesh shared;
    pk_batch_plan plan = pk_plan_sharing_flat(job, welded, rules, &shared);
    pk_n64_draw *draws = PK_NEW(&job->arena, pk_n64_draw, shared.mesh.group_count);
    bool is_used = false;
    for (uint32_t i = 0; i < shared.mesh.group_count; i++) {
        draws[i] = geometry->draws[shared.shading[i].source];
        if (shared.shading[i].flat)
            draws[i].state.geometry_mode &= ~PK_G_SHADING_SMOOTH;
        is_used |= shared.shading[i].flat;
    }
    geometry->mesh = shared.mesh;
    geometry->draws = draws;

    pk_tree *advice = pk_add_map(choices, "share_flat");
    pk_add_boolean(advice, "used", is_used);
    if (is_used)
        pk_add_text(advice, "safe_on", "consoles and low-level emulators");
    return plan;
}

/* Fog lies in the alpha and changes across a face, so it cannot be flattened. */
static const bool *find_unshareable(pk_arena *arena, const pk_n64_geometry *geometry,
                                    const pk_n64_dialect *dialect)
{
    bool *is_unshareable = PK_NEW(arena, bool, geometry->mesh.group_count);
    for (uint32_t i = 0; i < geometry->mesh.group_count; i++)
        is_unshareable[i] =
            dialect->flattens_alpha && geometry->draws[i].state.geometry_mode & PK_G_FOG;
    return is_unshareable;
}

static bool sorts_faces(const pk_options *options)
{
    return !options->no_zbuffer && !options->is_plain;
}

static void plan_batches(pk_job *job, const pk_scene *scene, pk_n64_geometry *geometry,
                         const pk_options *options, pk_n64_model *model, pk_tree *choices)
{
    const pk_n64_dialect *dialect = &pk_n64_dialects[model->microcode];
    pk_load_rules rules = {.slots = dialect->slots,
                           .longest_load = dialect->slots,
                           .effort = options->effort,
                           .matrix_price = matrix_price};
    pk_welded_mesh welded = {.mesh = geometry->mesh,
                             .vertices = geometry->vertices,
                             .needs_every_normal = find_unshareable(&job->arena, geometry, dialect),
                             .flattens_alpha = dialect->flattens_alpha};
    if (options->share_flat) {
        model->plan = plan_sharing_flat(job, &welded, &rules, geometry, choices);
    } else {
        advise_on_sharing(job, &welded, choices);
        model->plan = pk_plan_batches(job, &geometry->mesh, &rules);
    }
    /* A pose decides which faces touch, and the bones decide their order. */
    if (sorts_faces(options) && !geometry->mesh.bones)
        pk_n64_arrange_opaque_faces(job, &rules, options->antialias, geometry, &model->plan,
                                    pk_wants_chunks(scene, options) ? &model->chunks : NULL);
    model->vertices = geometry->vertices;
    model->draws = geometry->draws;
}

bool pk_n64_check_size(pk_job *job, size_t size_bytes)
{
    if (!check_size(job, size_bytes, ""))
        return false;
    if (size_bytes > MOST_BYTES_UNEXPANDED)
        pk_note(job, "the model takes %.1f MiB, so a game needs the Expansion Pak to hold it",
                (double)size_bytes / MEBIBYTE);
    return true;
}

static bool check_block(pk_job *job, pk_bytes block)
{
    pk_n64_block decoded;
    return pk_n64_check_size(job, block.size) && pk_n64_validate(job, block, &decoded);
}

static bool choose_segments(pk_job *job, const pk_options *options, pk_n64_model *model)
{
    model->segment = options->segment;
    if (!model->rig->bones.count)
        return true;
    /* Segment 0 is for physical addresses, so 1 follows the last. */
    model->bone_segment = options->bone_segment ? (uint32_t)options->bone_segment
                                                : model->segment % (PK_SEGMENT_COUNT - 1) + 1;
    if (model->bone_segment == model->segment)
        return pk_fail(job,
                       "the block and its bones' matrices cannot both be in segment %u; "
                       "change --segment or --bone-segment",
                       model->segment);
    return true;
}

static bool choose_live_segment(pk_job *job, const pk_options *options, pk_n64_model *model)
{
    if (!model->live.count)
        return true;
    uint32_t segment = options->live_segment ? (uint32_t)options->live_segment : model->segment;
    while (segment == model->segment || segment == model->bone_segment) {
        if (options->live_segment)
            return pk_fail(job, "segment %u holds the block or its bones; change --live-segment",
                           segment);
        segment = segment % (PK_SEGMENT_COUNT - 1) + 1;
    }
    model->live.segment = (uint8_t)segment;
    return true;
}

static bool divide_into_parts(pk_job *job, const pk_scene *scene, pk_n64_surfaces *fitted,
                              pk_parts *parts)
{
    if (!pk_find_parts(job, scene, parts))
        return false;
    pk_n64_divide_surfaces(&job->arena, parts, fitted);
    return true;
}

/* A render mode that Fast64 gives is left as it is. */
static const pk_n64_draw *make_draws(pk_arena *arena, pk_n64_surfaces *fitted,
                                     pk_antialias antialias)
{
    pk_n64_draw *draws = pk_n64_order_surfaces(arena, fitted);
    for (uint32_t i = 0; i < fitted->surfaces.count; i++) {
        const pk_n64_material *material = &fitted->surfaces.items[draws[i].surface].material;
        if (!material->fast64 || !material->fast64->render_mode)
            pk_n64_lessen_antialiasing(&draws[i].state, antialias);
    }
    return draws;
}

bool pk_n64_compile_surfaces(pk_job *job, const pk_scene *scene, pk_n64_surfaces *fitted,
                             const pk_options *options, pk_bytes *block, pk_tree *choices)
{
    pk_n64_model model = {
        .microcode = options->microcode,
        .material_count = scene->materials.count,
        .fitted = fitted,
        .rig = &scene->rig,
        .live = pk_n64_list_live_materials(&job->arena, scene, fitted, options->microcode)};
    pk_n64_texel_coordinates placed;
    pk_n64_separate_subsets(&job->arena, fitted);
    if (!choose_segments(job, options, &model) || !choose_live_segment(job, options, &model) ||
        (options->no_zbuffer &&
         !pk_n64_prepare_painting(job, scene, options, &model.live, fitted)) ||
        (options->has_parts && !divide_into_parts(job, scene, fitted, &model.parts)) ||
        !pk_n64_place_texels(job, fitted, &placed))
        return false;

    pk_mesh mesh = fitted->mesh;
    pk_scene working = *scene;
    working.meshes.items = &mesh;
    pk_quantised_mesh quantised;
    if (!pk_quantise_positions(job, &working, options, &quantised))
        return false;
    if (options->has_parts)
        pk_n64_drop_copies(&model.parts, fitted, &quantised);
    model.units_per_metre = quantised.units_per_metre;
    model.bounds = quantised.bounds;
    model.skinning = pk_reduce_weights(job, model.rig, &mesh, 0);

    const pk_n64_draw *draws = make_draws(&job->arena, fitted, options->antialias);
    pk_n64_geometry geometry = pk_n64_weld_vertices(&job->arena, fitted, draws, &placed, &quantised,
                                                    model.skinning.matrices);
    if (options->no_zbuffer)
        model.painting = pk_n64_paint(job, &geometry, model.bounds, choices);
    if (job->error || !check_counts(job, &geometry.mesh, options))
        return false;

    if (sorts_faces(options))
        pk_n64_layer_translucent_faces(&job->arena, &geometry);
    model.detail =
        pk_n64_choose_depths(job, scene, options, &geometry, model.units_per_metre, choices);
    plan_batches(job, scene, &geometry, options, &model, choices);
    *block = pk_n64_encode(&job->arena, &model);
    return check_block(job, *block);
}

bool pk_n64_compile(pk_job *job, const pk_scene *scene, const pk_options *options, pk_bytes *block,
                    pk_tree *choices)
{
    pk_scene numbered;
    if (!pk_n64_check_detail_options(job, options) ||
        !pk_number_live_materials(job, scene, &numbered))
        return false;
    scene = pk_add_levels(job, &numbered, options);
    if (!scene)
        return false;
    bool lights_colors = pk_n64_dialects[options->microcode].geometry_modes & PK_G_PACKED_NORMALS;
    const pk_n64_material *materials =
        pk_n64_lower_materials(job, scene, options->fog, lights_colors);
    pk_n64_surfaces fitted;
    return pk_n64_fit_textures(job, scene, materials, options, &fitted, choices) &&
           pk_n64_compile_surfaces(job, scene, &fitted, options, block, choices);
}
