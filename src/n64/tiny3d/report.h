/* What `info` says of a `.t3dm`. */
#pragma once

#include "target/target.h"

extern const pk_file_format pk_t3d_format;

/* For a model whose files are not on the disk yet: adds its counts to a report, and opens it. */
bool pk_t3d_inspect_built(pk_job *job, const pk_artifact *built, pk_tree *report,
                          pk_renderer *renderer);
