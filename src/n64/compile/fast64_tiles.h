/* The textures of materials that state their own combiner. */
#pragma once

#include "n64/compile/surfaces.h"
#include "texture/texture.h"

/* The format of a tile's image: from the settings, else from its file's name, else from Fast64.
 * The recipe's stays NULL if none of them gives one. */
void pk_n64_take_named_format(pk_job *job, const pk_image *image, const pk_material *material,
                              int tile, pk_texture_recipe *recipe);

/* What the combiner needs of a tile's alpha: none, a cut, or all of it. */
pk_alpha_mode pk_n64_alpha_of_tile(const pk_material *material, int tile,
                                   const pk_texel_format *format);

/* For a material that does not sample plainly: stores its images whole, side by side in TMEM and
 * halved until they fit, and gives its surface the tiles that read them. */
void pk_n64_store_tiles(pk_job *job, const pk_scene *scene, pk_n64_surfaces *fitted,
                        uint32_t surface, pk_tree *report);
