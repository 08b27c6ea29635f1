/* A scene's rig as Tiny3D's skeleton, which gives each vertex one bone. */
#pragma once

#include "n64/tiny3d/objects.h"

/* Adds the bones, and gives the source its `bones` and `to_bone`. Returns the model's number for
 * each bone of the rig, or NULL if it fails. */
const uint32_t *pk_t3d_make_skeleton(pk_job *job, pk_t3d_source *source, pk_t3d_model *model);
