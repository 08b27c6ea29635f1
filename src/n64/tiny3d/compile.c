#include "n64/tiny3d/compile.h"

#include "level/sections.h"
#include "n64/compile/compile.h"
#include "n64/compile/textures.h"
#include "n64/tiny3d/clips.h"
#include "n64/tiny3d/materials.h"
#include "n64/tiny3d/objects.h"
#include "n64/tiny3d/skeleton.h"
#include "n64/tiny3d/tree.h"
#include "scene/fast64.h"

enum {
    USUAL_UNITS_PER_METRE = 64,
    /* Where the game brings the materials, Tiny3D's importer takes textures to have this side. */
    UNKNOWN_TEXTURE_SIDE = 32,
};

/* Keeps all that a game's own material might use: normals, colours and UVs. */
static void keep_every_attribute(pk_arena *arena, pk_n64_surfaces *fitted)
{
    PK_PUSH(arena, &fitted->textures,
            (pk_n64_texture){.width = UNKNOWN_TEXTURE_SIDE, .height = UNKNOWN_TEXTURE_SIDE});
    for (uint32_t i = 0; i < fitted->surfaces.count; i++) {
        pk_n64_surface *surface = &fitted->surfaces.items[i];
        surface->texture = 0;
        surface->tiling = (pk_n64_tiling){0};
        surface->material.map.nearest = true;
        surface->material.shade = PK_N64_SHADE_COLORS;
        surface->material.lights_colors = surface->material.has_vertex_alpha = true;
    }
}

/* Fast64's materials as Tiny3D's importer reads them: lit, and fogged in either cycle type. */
static const pk_scene *as_tiny3d_reads(pk_job *job, const pk_scene *scene)
{
    pk_scene *read = PK_COPY(&job->arena, scene, 1);
    read->materials.items = PK_COPY(&job->arena, scene->materials.items, scene->materials.count);
    for (uint32_t i = 0; i < scene->materials.count; i++) {
        pk_material *material = &read->materials.items[i];
        if (!material->fast64)
            continue;
        pk_fast64 *own = PK_COPY(&job->arena, material->fast64, 1);
        own->insists_on_fog |= own->fog;
        own->sets_fog = false;
        material->lit |= own->is_lit_by_tiny3d;
        material->fast64 = own;
    }
    return read;
}

static void check_inputs(pk_job *job, const pk_n64_material *material)
{
    if (material->fast64 && pk_combiner_reads(material->fast64, PK_IN_PRIM_LOD_FRACTION))
        pk_fail(job, "material '%s': the combiner reads PRIM_LOD_FRAC, which a .t3dm cannot set",
                material->name);
}

static bool fit_surfaces(const pk_t3d_outlet *outlet, pk_n64_surfaces *fitted)
{
    const pk_scene *scene = as_tiny3d_reads(outlet->job, outlet->request->scene);
    const pk_options *options = outlet->request->options;
    pk_n64_material *materials = pk_n64_lower_materials(outlet->job, scene, options->fog, true);
    for (uint32_t i = 0; i < scene->materials.count; i++) {
        materials[i].needs_rgba_palette = true;
        check_inputs(outlet->job, &materials[i]);
    }
    if (!pk_n64_fit_textures(outlet->job, scene, materials, options, fitted,
                             outlet->artifact->choices))
        return false;
    if (options->ignores_materials)
        keep_every_attribute(&outlet->job->arena, fitted);
    return true;
}

/* A model of a few centimetres is a few units long at the usual scale. */
static bool check_usual_scale(pk_job *job, const pk_scene *scene, const pk_options *options,
                              uint32_t kept_count)
{
    uint32_t whole_count = scene->meshes.items[0].triangle_count, note_count = job->notes.count;
    pk_quantised_mesh fine;
    if (2 * kept_count >= whole_count)
        return true;
    if (!pk_quantise_positions(job, scene, options, &fine))
        return false;
    job->notes.count = note_count;
    return 2 * kept_count >= fine.triangle_count ||
           pk_fail(job,
                   "at Tiny3D's usual %d units per metre only %u of the %u triangles keep an area; "
                   "use --scale %g, or a --size",
                   USUAL_UNITS_PER_METRE, kept_count, whole_count, fine.units_per_metre);
}

/* The file does not store its scale, so it is never chosen to suit the model. */
static bool quantise(pk_job *job, const pk_request *request, pk_mesh mesh,
                     pk_quantised_mesh *quantised)
{
    pk_options options = *request->options;
    bool is_usual = options.units_per_metre == 0 && options.size_units == 0;
    if (is_usual)
        options.units_per_metre = USUAL_UNITS_PER_METRE;
    pk_scene scene = *request->scene;
    scene.meshes.items = &mesh;
    uint32_t note_count = job->notes.count;
    if (!pk_quantise_positions(job, &scene, &options, quantised) ||
        (is_usual && !check_usual_scale(job, &scene, request->options, quantised->triangle_count)))
        return false;
    if (scene.rig.bones.count) {
        /* A skin is rounded in its bones' spaces, where other triangles collapse. */
        job->notes.count = note_count;
        quantised->triangle_count = mesh.triangle_count;
        for (uint32_t i = 0; i < mesh.triangle_count; i++)
            quantised->triangles[i] = i;
    }
    return true;
}

static bool make_model(const pk_t3d_outlet *outlet, pk_t3d_model *model)
{
    pk_job *job = outlet->job;
    const pk_request *request = outlet->request;
    pk_n64_surfaces fitted;
    pk_n64_texel_coordinates placed;
    pk_quantised_mesh quantised;
    if (!fit_surfaces(outlet, &fitted) || !pk_n64_place_texels(job, &fitted, &placed) ||
        !quantise(job, request, fitted.mesh, &quantised))
        return false;
    if (!pk_add_level_file(job, request, quantised.units_per_metre, quantised.bounds,
                           outlet->artifact))
        return false;
    pk_t3d_source source = {request->scene, &fitted,    pk_n64_order_surfaces(&job->arena, &fitted),
                            &placed,        &quantised, .effort = request->options->effort};
    if (request->scene->rig.bones.count) {
        const uint32_t *numbers = pk_t3d_make_skeleton(job, &source, model);
        if (!numbers || !pk_t3d_make_clips(outlet, numbers, quantised.units_per_metre, model))
            return false;
    }
    return pk_t3d_make_objects(job, &source, model) &&
           pk_t3d_make_materials(outlet, &fitted, source.draws, model) &&
           (!request->options->has_bvh || pk_t3d_make_tree(job, model));
}

bool pk_t3d_build(pk_job *job, const pk_request *request, pk_artifact *artifact)
{
    PK_PUSH(&job->arena, &artifact->files, (pk_file){request->output_path});
    pk_t3d_model model = {0}, checked;
    pk_bytes file;
    if (!make_model(&(pk_t3d_outlet){job, request, artifact}, &model) ||
        !pk_t3d_write(job, &model, &file))
        return false;
    artifact->files.items[0].bytes = file;
    return pk_n64_check_size(job, file.size) && pk_t3d_read(job, file, &checked);
}
