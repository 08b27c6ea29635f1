#include "n64/format/model_format.h"

#include "level/sections.h"
#include "n64/format/costs.h"
#include "n64/format/listing.h"
#include "n64/render/renderer.h"

static bool probe(pk_file file)
{
    return pk_is_block(file.bytes, PK_BLOCK_N64_MODEL);
}

static bool describe(pk_job *job, pk_bytes bytes, pk_tree *report)
{
    return pk_n64_describe(job, bytes, report) && pk_describe_level(job, bytes, report);
}

static bool open_renderer(pk_job *job, pk_bytes bytes, pk_renderer *renderer)
{
    return pk_n64_open_renderer(job, bytes, renderer) && pk_add_level_views(job, bytes, renderer);
}

const pk_file_format pk_n64_model_format = {
    .probe = probe,
    .describe = describe,
    .disassemble = pk_n64_disassemble,
    .open_renderer = open_renderer,
};
