#include "gx/format/model_format.h"

#include "gx/format/decode.h"
#include "gx/render/preview.h"
#include "level/sections.h"
#include "runtime/gx/bare/show.h"
#include "target/c_source.h"

static bool probe(pk_file file)
{
    return pk_is_block(file.bytes, PK_BLOCK_GX_MODEL);
}

static bool read_textures(pk_job *job, pk_bytes bytes, pk_textures *textures)
{
    pk_gx_block block;
    if (!pk_gx_validate(job, bytes, &block))
        return false;
    *textures = block.textures;
    return true;
}

static bool describe(pk_job *job, pk_bytes bytes, pk_tree *report)
{
    return pk_gx_describe(job, bytes, report) && pk_describe_level(job, bytes, report);
}

static bool open_renderer(pk_job *job, pk_bytes bytes, pk_renderer *renderer)
{
    return pk_gx_open_renderer(job, bytes, renderer) && pk_add_level_views(job, bytes, renderer);
}

const pk_file_format pk_gx_model_format = {
    .probe = probe,
    .describe = describe,
    .disassemble = pk_gx_disassemble,
    .read_textures = read_textures,
    .open_renderer = open_renderer,
};

bool pk_gx_write_source(pk_job *job, pk_bytes block, const char *path, pk_artifact *artifact)
{
    pk_block_header header;
    pk_animation animation;
    pk_live_list live;
    pk_part_list parts;
    pk_checked_level level;
    if (!pk_read_block_header(job, block, &header) || !pk_read_level(job, block, &level) ||
        !pk_read_animation(job, block, &header, &animation) ||
        !pk_read_live_materials(job, block, &header, &live) ||
        !pk_read_parts(job, block, &header, sizeof(pk_gx_matrix_record), &parts))
        return false;
    pk_c_files files = pk_begin_c_files(&job->arena, path, "");
    pk_put_c_extent(&files, header.units_per_metre, header.bounds);
    pk_print(&files.header,
             "\n/* Open it with pk_gx_open_model(&model, %s_model, sizeof %s_model). */\n"
             "extern const unsigned char %s_model[%zu];\n",
             files.prefix, files.prefix, files.prefix, block.size);
    pk_declare_c_animation(&files, &animation);
    pk_declare_c_level(&files, &level);
    pk_declare_c_live_materials(&files, &live);
    pk_declare_c_parts(&files, &parts);
    pk_end_c_header(&files);
    pk_put_c_array(&files.source, pk_format(&job->arena, "%s_model", files.prefix), block,
                   PK_GX_BLOCK_ALIGNMENT);
    pk_add_c_files(&job->arena, &files, artifact);
    return true;
}

pk_bytes pk_gx_align_block(pk_arena *arena, pk_bytes block)
{
    uint8_t *copy = PK_NEW(arena, uint8_t, block.size + PK_GX_BLOCK_ALIGNMENT);
    copy += -(uintptr_t)copy % PK_GX_BLOCK_ALIGNMENT;
    memcpy(copy, block.data, block.size);
    return (pk_bytes){copy, block.size};
}

void pk_gx_load_model_into_dff(pk_job *job, pk_dff *dff, pk_bytes block, pk_gx_model *model)
{
    pk_bytes copy = pk_gx_align_block(&job->arena, block);
    pk_load_into_dff(dff, copy);
    pk_gx_open_model(model, copy.data, (uint32_t)copy.size);
}

bool pk_gx_write_dff(pk_job *job, pk_bytes block, const pk_view *view, bool is_wii, pk_bytes *file)
{
    pk_block_header header;
    pk_animation animation;
    if (!pk_read_block_header(job, block, &header) ||
        !pk_read_animation(job, block, &header, &animation))
        return false;
    pk_dff *dff = pk_begin_dff(job, is_wii, (pk_rgba)PK_BACKGROUND);
    pk_gx_model model;
    pk_gx_load_model_into_dff(job, dff, block, &model);
    pk_gx_set_pose(&model, pk_pose_for_view(&job->arena, &animation, view));
    pk_gx_show_model(&model, view);
    pk_end_dff_frame(dff);
    return pk_finish_dff(dff, file);
}
