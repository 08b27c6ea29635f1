/* The consoles and the kinds of compiled file that polykiln knows. */
#include "animation/sections.h"
#include "driver/budget.h"
#include "driver/driver.h"
#include "driver/unused_options.h"
#include "gx/format/model_format.h"
#include "gx/target.h"
#include "gx/texture/output.h"
#include "gx/texture/tpl.h"
#include "level/sections.h"
#include "n64/format/model_format.h"
#include "n64/target.h"
#include "n64/texture/output.h"
#include "n64/texture/sprite.h"
#include "n64/tiny3d/report.h"
#include "passes/choose_nodes.h"
#include "superfx/format/letter_format.h"
#include "superfx/format/model_format.h"
#include "superfx/target.h"

const pk_target *const pk_targets[] = {&pk_n64_target, &pk_gamecube_target, &pk_wii_target,
                                       &pk_snes_target, NULL};

static const pk_file_format *const formats[] = {&pk_letter_format,
                                                &pk_n64_model_format,
                                                &pk_n64_texture_block_format,
                                                &pk_gx_texture_block_format,
                                                &pk_tpl_format,
                                                &pk_sprite_format,
                                                &pk_t3d_format,
                                                &pk_sfx_model_format,
                                                &pk_gx_model_format,
                                                &pk_clip_file_format,
                                                &pk_level_file_format,
                                                NULL};

const pk_target *pk_find_target(const char *name)
{
    const pk_target *const *target = pk_targets;
    while (*target && !pk_equal_ignoring_case((*target)->name, name))
        target++;
    return *target;
}

const pk_output_form *pk_find_form(const pk_target *target, const char *path)
{
    const pk_output_form *form = target->forms;
    while (form->ending && !pk_has_ending(path, form->ending))
        form++;
    return form->ending ? form : NULL;
}

const pk_file_format *pk_recognise(pk_file file)
{
    const pk_file_format *const *format = formats;
    while (*format && !(*format)->probe(file))
        format++;
    return *format;
}

static pk_clip_list name_clips(pk_arena *arena, const pk_rig *rig)
{
    pk_clip_list list = {PK_NEW(arena, const char *, rig->clips.count), .count = rig->clips.count};
    for (uint32_t i = 0; i < list.count; i++)
        list.names[i] = rig->clips.items[i].name;
    return list;
}

static bool build_as_it_is(pk_job *job, const pk_request *request, pk_artifact *artifact)
{
    *artifact = (pk_artifact){.choices = pk_make_tree(&job->arena)};
    const char *path = request->output_path;
    pk_scene scene = *request->scene;
    pk_options options = *request->options;
    pk_clip_list clips = name_clips(&job->arena, &scene.rig);
    const pk_output_form *form = pk_find_form(request->target, path);
    scene.rig.has_clip_files = options.clip_files && pk_form_takes(form, "clip-files");
    pk_request settled = *request;
    settled.scene = &scene;
    settled.options = &options;
    if (!pk_choose_clip(job, &clips, options.clip, &options.view) ||
        !form->build(job, &settled, artifact))
        return false;
    pk_describe_nodes(request->scene, artifact->choices);
    if (scene.rig.has_clip_files)
        pk_add_clip_files(&job->arena, &scene.rig, path, artifact);
    return true;
}

bool pk_build(pk_job *job, const pk_request *request, pk_artifact *artifact)
{
    pk_note_unused_options(job, request);
    return pk_build_within_budget(job, build_as_it_is, request, artifact);
}
