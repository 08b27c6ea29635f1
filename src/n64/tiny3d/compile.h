/* A lowered scene as a `.t3dm`, with its sprites and clip files beside it. The materials, textures,
 * texel coordinates and batch plan come from the stages that display lists use. */
#pragma once

#include "target/target.h"

bool pk_t3d_build(pk_job *job, const pk_request *request, pk_artifact *artifact);
