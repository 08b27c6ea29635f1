/* Fitting each material's image into TMEM. */
#pragma once

#include "n64/compile/surfaces.h"
#include "target/options.h"

/* Divides a lowered scene's mesh into surfaces, given one lowered material for each of the scene's.
 * Adds what it chose to `choices`. */
bool pk_n64_fit_textures(pk_job *job, const pk_scene *scene, const pk_n64_material *materials,
                         const pk_options *options, pk_n64_surfaces *fitted, pk_tree *choices);
