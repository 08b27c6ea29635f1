/* The output forms that hold a block for our own routine: `.bin`, `.s` and `.sfc`. */
#pragma once

#include "target/target.h"

bool pk_build_sfx_block(pk_job *job, const pk_request *request, pk_artifact *artifact);
bool pk_build_sfx_source(pk_job *job, const pk_request *request, pk_artifact *artifact);
bool pk_build_sfx_rom(pk_job *job, const pk_request *request, pk_artifact *artifact);
