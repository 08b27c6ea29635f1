/* The N64 model block as a file that `info` reads, and as C. */
#pragma once

#include "target/target.h"

extern const pk_file_format pk_n64_model_format;

/* Validates a block, and adds to the artifact the same lists as C source at `path`, and a header
 * beside it. Their identifiers start with the stem of `path`. */
bool pk_n64_write_source(pk_job *job, pk_bytes bytes, const char *path, pk_artifact *artifact);
