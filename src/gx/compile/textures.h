/* A model's images to GX textures: sized, mipmapped and in a format that suits them. */
#pragma once

#include "gx/compile/materials.h"

/* Makes one texture for each way in which an image is used, names it in the materials' records, and
 * adds the reasons for its format to `choices`. */
bool pk_gx_make_textures(pk_job *job, const pk_scene *scene, pk_effort effort,
                         pk_gx_material *materials, pk_textures *textures, pk_tree *choices);
