/* The .sfc: the demo of runtime/superfx/demo, with a block for it to show. */
#pragma once

#include "base/bytes.h"
#include "base/job.h"

/* The header takes what it can hold of `title`. Fails if polykiln was built without ca65. */
bool pk_sfx_make_rom(pk_job *job, pk_bytes block, const char *title, pk_bytes *rom);
