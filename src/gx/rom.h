/* The .dol: the demo of runtime/gx/demo with a model's block added. */
#pragma once

#include "base/bytes.h"
#include "base/job.h"

/* The demo as it was cross-built with polykiln; empty if the tools were missing. */
extern const pk_bytes pk_gamecube_demo, pk_wii_demo;

/* Adds `block` to a copy of `demo`, as a data section at the end of the demo's own memory. Fails if
 * the demo is empty, or if a loader would have no room for the block. `path` is for messages. */
bool pk_write_dol(pk_job *job, pk_bytes demo, pk_bytes block, const char *path, pk_bytes *dol);
