/* Prisms to meshes. */
#pragma once

#include "base/job.h"
#include "scene/scene.h"

/* Replaces each prism by a mesh, smooth along curves and sharp at corners. A glyph is closed, and
 * so is a drawing as a whole: it has no walls where two opaque colours meet. Both faces get a bevel
 * of `bevel_metres`, or a narrower one where a stem is too thin. X and Y are multiples of a power
 * of two, so at the usual scales rounding moves nothing. */
bool pk_extrude_prisms(pk_job *job, float bevel_metres, pk_scene *scene);
