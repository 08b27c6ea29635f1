/* What GX has no state for in a Fast64 material, moved into the images and the mesh. */
#pragma once

#include "base/job.h"
#include "scene/scene.h"

/* The scene itself if it has no such material, else a copy. Tiles become plain images over one set
 * of UVs, and faces that show their backs are turned. Notes what cannot be kept; NULL on failure.
 */
const pk_scene *pk_gx_settle_fast64(pk_job *job, const pk_scene *scene);
