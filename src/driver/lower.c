/* From a source file to the scene that a compiler reads. */
#include "driver/driver.h"

#include "animation/pack.h"
#include "import/find.h"
#include "import/image.h"
#include "import/model.h"
#include "import/settings.h"
#include "import/text.h"
#include "level/level.h"
#include "passes/bake_light.h"
#include "passes/choose_nodes.h"
#include "passes/extrude.h"
#include "passes/normals.h"
#include "passes/pose.h"
#include "passes/rig.h"
#include "passes/strip_hidden.h"

static void make_normals(pk_job *job, const pk_options *options, pk_scene *scene)
{
    bool *done = PK_NEW(&job->arena, bool, scene->meshes.count);
    for (uint32_t i = 0; i < scene->nodes.count; i++) {
        uint32_t index = scene->nodes.items[i].mesh;
        if (index == PK_NONE || done[index])
            continue;
        done[index] = true;
        pk_mesh *mesh = &scene->meshes.items[index];
        pk_make_normals(&job->arena, mesh,
                        options->crease_degrees >= 0 ? options->crease_degrees
                                                     : mesh->crease_degrees);
    }
}

static void move_origin(pk_arena *arena, pk_scene *scene, pk_origin origin)
{
    pk_mesh *mesh = &scene->meshes.items[0];
    pk_bounds bounds = scene->rig.bones.count ? scene->rig.bounds
                                              : pk_bounds_of(mesh->positions, mesh->vertex_count);
    pk_vec3 point = pk_centre(bounds);
    if (origin == PK_ORIGIN_BASE)
        point.y = bounds.min.y;
    for (uint32_t i = 0; i < mesh->vertex_count; i++)
        mesh->positions[i] = pk_subtract(mesh->positions[i], point);

    pk_transform move = PK_IDENTITY_TRANSFORM;
    move.translation = pk_scale(point, -1);
    pk_mat4 matrix = pk_compose(&move);
    pk_transform_roots(scene, &matrix);
    pk_move_rig(&scene->rig, move.translation);
    pk_move_level(arena, scene, move.translation);
}

bool pk_lower_meshes(pk_job *job, const pk_options *options, pk_scene *scene)
{
    static const pk_mat4 z_up_to_y_up = {{1, 0, 0, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, 0, 0, 1}};
    pk_mat4 upright = options->up == PK_UP_Z ? z_up_to_y_up : PK_IDENTITY;
    make_normals(job, options, scene);
    if (!pk_take_level(job, options, &upright, scene))
        return false;
    if (!options->is_static && !pk_rig_scene(job, options, &upright, scene))
        return false;
    if (options->up == PK_UP_Z)
        pk_transform_roots(scene, &upright);
    if (!scene->rig.bones.count && !pk_bake_rest_pose(job, scene))
        return false;
    if (options->origin != PK_ORIGIN_KEEP)
        move_origin(&job->arena, scene, options->origin);
    return !scene->rig.bones.count || pk_pack_clips(job, options, scene);
}

static bool import_text(pk_job *job, pk_file source, const pk_options *options, bool keeps_prisms,
                        pk_scene *scene)
{
    /* A target that keeps prisms stores an alphabet, with one glyph for each character. */
    pk_font_choice choice = {options->font_face, options->font_axes, .ligatures = !keeps_prisms};
    const pk_font *font = source.path ? pk_open_font(job, source.bytes, choice) : &pk_builtin_font;
    if (!font)
        return false;
    bool imported = pk_import_text(job, options->text, font, scene);
    if (font->close)
        font->close(font);
    return imported;
}

/* Lists the model's image files before options and settings drop any. */
static void spare_images(pk_job *job, const char *model_path, const pk_scene *scene)
{
    pk_job search = {.arena = pk_scratch(&job->arena)};
    for (uint32_t i = 0; i < scene->images.count; i++) {
        const char *reference = scene->images.items[i].reference;
        const char *path = reference ? pk_find_image(&search, model_path, reference, "") : NULL;
        if (path)
            PK_PUSH(&job->arena, &job->files_unused, pk_format(&job->arena, "%s", path));
    }
    pk_release(&search.arena);
}

static void set_depths(const pk_options *options, pk_scene *scene)
{
    static const float default_metres = 0.2f;
    for (uint32_t i = 0; i < scene->prisms.count; i++)
        scene->prisms.items[i].depth =
            options->thickness_metres > 0 ? options->thickness_metres : default_metres;
}

static void drop_what_is_ignored(const pk_target *target, const pk_options *options,
                                 pk_scene *scene)
{
    for (uint32_t i = 0; target->ignores_specular_maps && i < scene->materials.count; i++)
        scene->materials.items[i].maps[PK_MAP_SPECULAR].image = PK_NONE;
    for (uint32_t i = 0; options->ignores_materials && i < scene->materials.count; i++)
        scene->materials.items[i] = pk_default_material(scene->materials.items[i].name);
    for (uint32_t i = 0; options->ignores_transforms && i < scene->nodes.count; i++) {
        pk_node *node = &scene->nodes.items[i];
        if (node->mesh != PK_NONE && node->skin == PK_NONE) {
            node->parent = PK_NONE;
            node->local = PK_IDENTITY;
            node->transform = PK_IDENTITY_TRANSFORM;
        }
    }
}

/* These need the images, which settle what is see-through. Hidden faces still cast shadows. */
static bool cast_rays(pk_job *job, const pk_options *options, pk_scene *scene)
{
    if (options->bakes_light)
        pk_bake_light(job, scene);
    if (options->strips_hidden && options->has_parts)
        pk_note(job, "--strip-hidden is left out: with --parts, a game may uncover any face");
    else if (options->strips_hidden)
        pk_strip_hidden(job, scene);
    return !job->error;
}

bool pk_load_scene_for(pk_job *job, const pk_target *target, pk_file source,
                       const pk_options *options, pk_scene *scene)
{
    bool keeps_prisms = target->accepts_prisms;
    *scene = (pk_scene){0};
    job->subject = source.path;
    bool imported = options->text ? import_text(job, source, options, keeps_prisms, scene)
                                  : pk_import_model(job, source, options->ignores_fast64, scene);
    if (imported)
        spare_images(job, source.path, scene);
    if (!imported || !pk_apply_settings(job, options, scene) ||
        !pk_choose_nodes(job, options, scene))
        return false;
    drop_what_is_ignored(target, options, scene);
    set_depths(options, scene);
    if (options->bevel_metres > 0 && (keeps_prisms || !scene->prisms.count))
        pk_note(job, "--bevel is left out: it shapes only text and drawings that become meshes");
    if (options->thickness_metres > 0 && !scene->prisms.count)
        pk_note(job, "--thickness is left out: it shapes only text and drawings");
    if (scene->prisms.count && keeps_prisms && (options->bakes_light || options->strips_hidden))
        pk_note(job, "--bake-light and --strip-hidden are left out: they work only on meshes");
    if (scene->prisms.count && keeps_prisms)
        return true;
    if (scene->prisms.count && !pk_extrude_prisms(job, options->bevel_metres, scene))
        return false;

    pk_options settled = *options;
    if (options->up == PK_UP_FROM_FILE && !options->text && pk_lacks_up_axis(source.path)) {
        pk_note(job,
                "this format stores no up axis, so Z is taken as up; --up y or --up z settles it");
        settled.up = PK_UP_Z;
    }
    settled.is_static |= !target->accepts_bones;
    if (scene->clips.count && settled.is_static && !options->is_static)
        pk_note(job,
                "the rest pose is compiled, without the model's %u clip%s; --static says that this "
                "is meant",
                scene->clips.count, scene->clips.count > 1 ? "s" : "");
    return pk_lower_meshes(job, &settled, scene) &&
           pk_load_images(job, source.path, options->placeholders, scene) &&
           cast_rays(job, options, scene);
}

bool pk_load_scene(pk_job *job, pk_file source, const pk_options *options, pk_scene *scene)
{
    return pk_load_scene_for(job, &(pk_target){0}, source, options, scene);
}
