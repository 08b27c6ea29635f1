/* What `info` says of a `.t3dm`. */
#pragma once

#include "target/target.h"

extern const pk_file_format pk_t3d_format;

/* Adds a model's counts to a report, from its own bytes, without the files that it names. */
bool pk_t3d_describe_geometry(pk_job *job, pk_bytes bytes, pk_tree *report);
