/* What is made from a GameCube or Wii model's block: reports, listings and the other forms. */
#pragma once

#include "gx/format/dff.h"
#include "target/target.h"

extern const pk_file_format pk_gx_model_format;

#define PK_GX_ALPHA_NAMES "opaque|cutout|blend|additive"

bool pk_gx_describe(pk_job *job, pk_bytes bytes, pk_tree *report);
bool pk_gx_disassemble(pk_job *job, pk_bytes bytes, pk_writer *listing);

/* A copy at an address where the runtime can open it. */
pk_bytes pk_gx_align_block(pk_arena *arena, pk_bytes block);

/* The rest take a block that has been validated. */

/* Adds C source that holds the block, and its header. */
bool pk_gx_write_source(pk_job *job, pk_bytes block, const char *path, pk_artifact *artifact);

/* Puts an aligned copy of the block into a log's memory, and opens it there. */
struct pk_gx_model;
void pk_gx_load_model_into_dff(pk_job *job, pk_dff *dff, pk_bytes block, struct pk_gx_model *model);

/* A FIFO log whose last frame shows the model. */
bool pk_gx_write_dff(pk_job *job, pk_bytes block, const pk_view *view, bool is_wii, pk_bytes *file);
