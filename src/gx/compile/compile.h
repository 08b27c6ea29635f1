/* From a lowered scene to the block that runtime/gx draws. */
#pragma once

#include "target/target.h"

/* The block has been validated, and fits the memory of the request's console. */
bool pk_gx_compile(pk_job *job, const pk_request *request, pk_bytes *block, pk_tree *choices);
