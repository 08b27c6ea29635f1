/* Textures as a `.bin` or as C, in one layout for every console. docs/bin-format.md has it. */
#pragma once

#include "target/block.h"
#include "target/target.h"

/* What is a console's own. */
typedef struct pk_texture_container {
    pk_block_kind kind;
    const pk_texture_rules *rules;
    int alignment; /* of texels and palettes, which are also padded to it */
    /* Defines, as macros that start with `prefix`, what the console's library calls the format. */
    void (*define_format)(pk_writer *header, const char *prefix, const pk_texture *texture);
} pk_texture_container;

bool pk_write_texture_block(pk_job *job, const pk_texture_container *container,
                            pk_textures textures, const char *path, pk_artifact *artifact);

/* Trusts nothing in the bytes, into which the textures then point. */
bool pk_read_texture_block(pk_job *job, const pk_texture_container *container, pk_bytes bytes,
                           pk_textures *textures);
bool pk_describe_texture_block(pk_job *job, const pk_texture_container *container, pk_bytes bytes,
                               pk_tree *report);

/* Adds a source file and its header. */
void pk_write_texture_source(pk_job *job, const pk_texture_container *container,
                             pk_textures textures, const char *path, pk_artifact *artifact);
