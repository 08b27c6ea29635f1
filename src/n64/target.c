#include "n64/target.h"

#include "level/sections.h"
#include "n64/compile/compile.h"
#include "n64/format/model_format.h"
#include "n64/rom.h"
#include "n64/texture/formats.h"
#include "n64/texture/output.h"
#include "n64/tiny3d/compile.h"

static bool compile_with_level(pk_job *job, const pk_request *request, pk_artifact *artifact,
                               pk_bytes *block)
{
    return pk_n64_compile(job, request->scene, request->options, block, artifact->choices) &&
           pk_append_level(job, request->scene, block) && pk_n64_check_size(job, block->size);
}

static bool build_block(pk_job *job, const pk_request *request, pk_artifact *artifact)
{
    pk_bytes block;
    if (!compile_with_level(job, request, artifact, &block))
        return false;
    PK_PUSH(&job->arena, &artifact->files, (pk_file){request->output_path, block});
    return true;
}

static bool build_source(pk_job *job, const pk_request *request, pk_artifact *artifact)
{
    pk_bytes block;
    return compile_with_level(job, request, artifact, &block) &&
           pk_n64_write_source(job, block, request->output_path, artifact);
}

static bool build_rom(pk_job *job, const pk_request *request, pk_artifact *artifact)
{
    if (!build_block(job, request, artifact))
        return false;
    pk_bytes *bytes = &artifact->files.items[0].bytes;
    return pk_write_z64(job, pk_n64_demo, *bytes, request->options, bytes);
}

#define LIST_OPTIONS                                                                              \
    PK_BLOCK_OPTIONS " texture-loads fog microcode antialias share-flat lod-near lod-far lod-fov" \
                     " segment bone-segment live-segment"

static const pk_output_form forms[] = {
    {".bin", build_block, LIST_OPTIONS " clip-files"},
    {".c", build_source, LIST_OPTIONS " clip-files"},
    {".z64", build_rom, LIST_OPTIONS " ipl3"},
    {".t3dm", pk_t3d_build,
     PK_RIG_AND_LEVEL_OPTIONS " texture-loads fog bvh rom-folder sprite-version"},
    {NULL, NULL},
};

const pk_target pk_n64_target = {
    .name = "n64",
    .accepts_bones = true,
    .ignores_specular_maps = true,
    .forms = forms,
    .texture_rules = &pk_n64_texture_rules,
    .texture_forms = pk_n64_texture_forms,
};
