#pragma once

#include "base/bytes.h"
#include "base/job.h"

#include <assimp/scene.h>

/* Assimp reads only the meshes of an IQM file. This adds its joints, weights and clips to that
 * scene, from the job's arena, so Assimp must not be asked to release it afterwards. */
bool pk_add_iqm_rig(pk_job *job, pk_bytes file, struct aiScene *scene);
