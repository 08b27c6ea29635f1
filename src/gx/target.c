#include "gx/target.h"

#include "gx/compile/compile.h"
#include "gx/format/model_format.h"
#include "gx/rom.h"
#include "gx/texture/formats.h"
#include "gx/texture/output.h"
#include "level/sections.h"
#include "runtime/gx/polykiln_gx_block.h"

static bool build_block(pk_job *job, const pk_request *request, pk_artifact *artifact)
{
    pk_bytes block;
    if (!pk_gx_compile(job, request, &block, artifact->choices) ||
        !pk_append_level(job, request->scene, &block))
        return false;
    PK_PUSH(&job->arena, &artifact->files, (pk_file){request->output_path, block});
    return true;
}

static bool build_source(pk_job *job, const pk_request *request, pk_artifact *artifact)
{
    pk_bytes block;
    return pk_gx_compile(job, request, &block, artifact->choices) &&
           pk_append_level(job, request->scene, &block) &&
           pk_gx_write_source(job, block, request->output_path, artifact);
}

static bool build_log(pk_job *job, const pk_request *request, pk_artifact *artifact)
{
    pk_bytes block, log;
    if (!pk_gx_compile(job, request, &block, artifact->choices) ||
        !pk_gx_write_dff(job, block, &request->options->view, request->target == &pk_wii_target,
                         &log))
        return false;
    PK_PUSH(&job->arena, &artifact->files, (pk_file){request->output_path, log});
    return true;
}

static pk_bytes with_demo_clip(pk_arena *arena, pk_bytes block, int clip)
{
    if (clip == PK_NO_CLIP)
        return block;
    uint8_t *copy = PK_COPY(arena, block.data, block.size);
    pk_write32(copy + offsetof(pk_gx_header_record, demo_clip), (uint32_t)clip + 1);
    return (pk_bytes){copy, block.size};
}

static bool build_demo(pk_job *job, const pk_request *request, pk_artifact *artifact)
{
    pk_bytes demo = request->target == &pk_wii_target ? pk_wii_demo : pk_gamecube_demo, block, dol;
    if (!pk_gx_compile(job, request, &block, artifact->choices) ||
        !pk_write_dol(job, demo, with_demo_clip(&job->arena, block, request->options->view.clip),
                      request->output_path, &dol))
        return false;
    PK_PUSH(&job->arena, &artifact->files, (pk_file){request->output_path, dol});
    return true;
}

static const pk_output_form forms[] = {
    {".bin", build_block, PK_BLOCK_OPTIONS " blends clip-files"},
    {".c", build_source, PK_BLOCK_OPTIONS " blends clip-files"},
    {".dff", build_log, PK_BLOCK_OPTIONS " blends"},
    {".dol", build_demo, PK_BLOCK_OPTIONS " blends"},
    {NULL, NULL},
};

const pk_target pk_gamecube_target = {
    .name = "gamecube",
    .forms = forms,
    .accepts_bones = true,
    .texture_rules = &pk_gx_texture_rules,
    .texture_forms = pk_gx_texture_forms,
};

const pk_target pk_wii_target = {
    .name = "wii",
    .forms = forms,
    .accepts_bones = true,
    .texture_rules = &pk_gx_texture_rules,
    .texture_forms = pk_gx_texture_forms,
};
