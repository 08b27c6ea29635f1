#include "gx/compile/compile.h"

#include "gx/compile/backs.h"
#include "gx/compile/encode.h"
#include "gx/compile/fast64_scene.h"
#include "gx/compile/painting.h"
#include "gx/compile/parts.h"
#include "gx/compile/textures.h"
#include "gx/format/decode.h"
#include "gx/target.h"
#include "passes/levels.h"

/* A GameCube has 24 MiB, from which two frame buffers, the FIFO and a little code go. A Wii has 64
 * more in a second bank, of which its operating system keeps about 12. */
enum { MEBIBYTE = 1 << 20, FIRST_BANK_BYTES = 22 * MEBIBYTE, SECOND_BANK_BYTES = 51 * MEBIBYTE };

static bool check_size(pk_job *job, const pk_target *target, size_t size_bytes, const char *bound)
{
    bool is_wii = target == &pk_wii_target;
    size_t most_bytes = is_wii ? SECOND_BANK_BYTES : FIRST_BANK_BYTES;
    return size_bytes <= most_bytes ||
           pk_fail(job,
                   "the model takes %s%zu bytes (%.1f MiB), and a %s has %zu MiB to spare in one "
                   "piece; use fewer triangles or smaller textures, or divide the model",
                   bound, size_bytes, (double)size_bytes / MEBIBYTE, is_wii ? "Wii" : "GameCube",
                   most_bytes / MEBIBYTE);
}

static size_t texel_bytes(pk_textures textures)
{
    size_t sum = 0;
    for (uint32_t i = 0; i < textures.count; i++)
        sum += textures.items[i].texels.size;
    return sum;
}

static void note_lost_highlights(pk_job *job, const pk_scene *scene, const pk_gx_parts *parts)
{
    for (uint32_t i = 0; i < scene->materials.count; i++) {
        if (parts->lights.count == PK_GX_MAX_LIGHTS &&
            parts->materials[i].record.flags & PK_GX_HIGHLIGHTS) {
            pk_note(job,
                    "material '%s' shows no highlight: one needs a light of its own, and all %d "
                    "are in use",
                    scene->materials.items[i].name, PK_GX_MAX_LIGHTS);
            return;
        }
    }
}

/* With parts, the scene gets a material for each portion. */
static bool build_geometry(pk_job *job, const pk_options *options, pk_scene *scene,
                           pk_gx_parts *parts)
{
    if (options->no_zbuffer &&
        !pk_gx_prepare_painting(job, options, &parts->live, scene, parts->materials))
        return false;
    pk_gx_vertex_needs *needs = PK_NEW(&job->arena, pk_gx_vertex_needs, scene->materials.count);
    for (uint32_t i = 0; i < scene->materials.count; i++)
        needs[i] = pk_gx_needs_of(&parts->materials[i], parts->textures);
    if (options->has_parts) {
        if (!pk_find_parts(job, scene, &parts->named))
            return false;
        pk_gx_divide_materials(&job->arena, &parts->named, scene, &parts->materials, &needs);
    }
    if (!pk_gx_build_geometry(job, scene, options, needs, PK_GX_VERTEX_FORMAT, &parts->geometry))
        return false;
    pk_scale_parts(&parts->named, parts->geometry.units_per_metre, INFINITY);
    return true;
}

bool pk_gx_compile(pk_job *job, const pk_request *request, pk_bytes *block, pk_tree *choices)
{
    pk_scene numbered;
    if (!pk_number_live_materials(job, request->scene, &numbered))
        return false;
    const pk_scene *scene = pk_gx_settle_fast64(job, &numbered);
    pk_gx_parts parts = {0};
    if (!scene || !pk_gx_lower_lights(job, scene, &parts.lights) ||
        !pk_gx_lower_materials(job, scene, &parts.materials) ||
        !pk_gx_make_textures(job, scene, request->options->effort, parts.materials, &parts.textures,
                             choices) ||
        !check_size(job, request->target, texel_bytes(parts.textures), "at least "))
        return false;
    note_lost_highlights(job, scene, &parts);
    parts.live = pk_list_live_materials(&job->arena, scene);
    pk_scene sided = *scene;
    if (!request->options->no_zbuffer)
        pk_gx_light_backs(&job->arena, &sided, &parts.materials);
    scene = pk_add_levels(job, &sided, request->options);
    if (!scene)
        return false;
    pk_describe_levels(scene, NULL, choices);

    pk_scene divided = *scene;
    if (!build_geometry(job, request->options, &divided, &parts))
        return false;
    if (parts.geometry.painting)
        pk_report_painting(job, parts.geometry.painting, choices);

    *block = pk_gx_encode(&job->arena, &divided, &parts);
    if (!check_size(job, request->target, block->size, ""))
        return false;
    if (block->size > FIRST_BANK_BYTES)
        pk_note(job, "the model takes %.1f MiB, so a game must hold it in the Wii's MEM2",
                (double)block->size / MEBIBYTE);
    return pk_gx_validate(job, *block, &(pk_gx_block){0});
}
