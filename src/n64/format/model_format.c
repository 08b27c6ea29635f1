#include "n64/format/model_format.h"

#include "n64/format/costs.h"
#include "n64/format/listing.h"
#include "n64/render/renderer.h"

static bool probe(pk_file file)
{
    return pk_is_block(file.bytes, PK_BLOCK_N64_MODEL);
}

const pk_file_format pk_n64_model_format = {
    .probe = probe,
    .describe = pk_n64_describe,
    .disassemble = pk_n64_disassemble,
    .open_renderer = pk_n64_open_renderer,
};
