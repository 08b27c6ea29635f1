#include "superfx/format/model_format.h"

#include "superfx/format/model_layout.h"
#include "superfx/format/model_text.h"
#include "superfx/render/preview.h"

static bool probe(pk_file file)
{
    return pk_is_block(file.bytes, PK_BLOCK_SUPERFX_MODEL);
}

static bool describe(pk_job *job, pk_bytes bytes, pk_tree *report)
{
    pk_sfx_decoding decoding;
    if (!pk_sfx_decode(job, bytes, false, &decoding))
        return false;
    const pk_sfx_block *block = &decoding.block;
    pk_add_text(report, "format", block->mesh_offset ? "Super FX mesh" : "Super FX text");
    pk_describe_block_header(&decoding.header, report);
    if (block->mesh_offset) {
        pk_add_integer(report, "tree_nodes", decoding.node_count);
    } else {
        pk_add_integer(report, "glyphs", block->text.glyphs.count);
        pk_add_integer(report, "placements", block->text.placements.count);
    }
    pk_add_integer(report, "vertices", decoding.vertex_count);
    pk_add_integer(report, "faces", decoding.face_count);
    pk_add_integer(report, "radius_units", block->radius);
    pk_sfx_predict_block(block, report);
    return true;
}

const pk_file_format pk_sfx_model_format = {
    .probe = probe,
    .describe = describe,
    .disassemble = pk_sfx_disassemble,
    .open_renderer = pk_sfx_open_renderer,
};
