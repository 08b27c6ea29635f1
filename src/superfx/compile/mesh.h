/* Compiles a low-poly mesh for the Super FX: flat convex faces in a palette, ordered by a tree. */
#pragma once

#include "superfx/format/model.h"

/* Takes a lowered scene. A mesh over the limits is an error that gives them. */
bool pk_compile_sfx_mesh(pk_job *job, const pk_scene *scene, const pk_options *options,
                         pk_sfx_mesh *mesh, pk_sfx_palette *palette);
