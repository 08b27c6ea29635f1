/* TPL, the texture container that libogc loads. docs/tpl.md lays it out. */
#pragma once

#include "target/target.h"

enum {
    PK_TPL_MAGIC = 0x0020AF30,
    PK_TPL_HEADER_BYTES = 12,
    PK_TPL_ENTRY_BYTES = 8,
    PK_TPL_IMAGE_HEADER_BYTES = 36,
    PK_TPL_PALETTE_HEADER_BYTES = 12,
    PK_TPL_MOST_IMAGES = 65536,
};

/* The textures are in GX's formats. */
pk_bytes pk_encode_tpl(pk_arena *arena, pk_textures textures);

/* The texture form: a TPL, and beside it a header that defines each name as its image's number. */
bool pk_write_tpl(pk_job *job, pk_textures textures, const char *path, pk_artifact *artifact);

/* Reads any tool's file, and notes what a console would stumble over. The textures point into
 * `bytes`. */
bool pk_read_tpl(pk_job *job, pk_bytes bytes, pk_textures *textures);

extern const pk_file_format pk_tpl_format;
