#include "gx/texture/output.h"

#include "gx/texture/formats.h"
#include "gx/texture/tpl.h"
#include "runtime/gx/bare/gccore.h"
#include "runtime/gx/registers.h"
#include "target/texture_block.h"

/* The arguments of GX_InitTexObj, GX_InitTexObjLOD and GX_InitTlutObj, in libogc's words. */
static void define_format(pk_writer *header, const char *prefix, const pk_texture *texture)
{
    static const char *const indexed[] = {"CI4", "CI8", "CI14"};
    static const char *const wraps[] = {"CLAMP", "REPEAT", "MIRROR"};
    static const char *const filters[] = {"NEAR",         "LINEAR",       "NEAR_MIP_NEAR",
                                          "LIN_MIP_NEAR", "NEAR_MIP_LIN", "LIN_MIP_LIN"};
    const pk_texel_format *format = texture->format;
    pk_print(header, "#define %s_FORMAT GX_TF_%s\n", prefix,
             format->palette_entries ? indexed[format->number - GX_TF_CI4] : format->name);
    if (texture->palette_format)
        pk_print(header, "#define %s_PALETTE_FORMAT GX_TL_%s\n", prefix,
                 texture->palette_format->name);
    pk_print(header, "#define %s_WRAP_S GX_%s\n", prefix, wraps[pk_gx_wrap(texture->wrap_u)]);
    pk_print(header, "#define %s_WRAP_T GX_%s\n", prefix, wraps[pk_gx_wrap(texture->wrap_v)]);
    pk_print(header, "#define %s_MIN_FILTER GX_%s\n", prefix, filters[pk_gx_min_filter(texture)]);
    pk_print(header, "#define %s_MAG_FILTER GX_%s\n", prefix, filters[pk_gx_mag_filter(texture)]);
}

static const pk_texture_container container = {PK_BLOCK_GX_TEXTURES, &pk_gx_texture_rules,
                                               PK_GX_ALIGNMENT, define_format};

static bool write_block(pk_job *job, pk_textures textures, const pk_request *request,
                        pk_artifact *artifact)
{
    return pk_write_texture_block(job, &container, textures, request->output_path, artifact);
}

static bool write_source(pk_job *job, pk_textures textures, const pk_request *request,
                         pk_artifact *artifact)
{
    pk_write_texture_source(job, &container, textures, request->output_path, artifact);
    return true;
}

static bool write_tpl(pk_job *job, pk_textures textures, const pk_request *request,
                      pk_artifact *artifact)
{
    return pk_write_tpl(job, textures, request->output_path, artifact);
}

const pk_texture_form pk_gx_texture_forms[] = {
    {".tpl", write_tpl}, {".bin", write_block}, {".c", write_source}, {0}};

static bool probe(pk_file file)
{
    return pk_is_block(file.bytes, container.kind);
}

static bool describe(pk_job *job, pk_bytes bytes, pk_tree *report)
{
    pk_add_text(report, "format", "GX textures");
    return pk_describe_texture_block(job, &container, bytes, report);
}

static bool read_textures(pk_job *job, pk_bytes bytes, pk_textures *textures)
{
    return pk_read_texture_block(job, &container, bytes, textures);
}

const pk_file_format pk_gx_texture_block_format = {
    .probe = probe,
    .describe = describe,
    .read_textures = read_textures,
};
