/* Choosing a texel format from an image's pixels or name. */
#pragma once

#include "texture/texture.h"

typedef enum pk_transparency { PK_OPAQUE, PK_CUT_OUT, PK_TRANSLUCENT } pk_transparency;

/* The least that keeps every alpha exactly. */
pk_transparency pk_transparency_of(pk_pixels pixels);

/* The most that a recipe can show. I4 and I8 show the alpha in their intensity. */
pk_transparency pk_transparency_kept(const pk_texture_recipe *recipe);

/* Fills the recipe's format and, if it is NULL and needed, its palette format: the smallest that
 * serves these pixels at the recipe's size, heeding its `ignores_alpha` and `alpha_cutoff`. Gives
 * the reason, as a clause. */
const char *pk_choose_format(pk_job *job, const pk_texture_rules *rules, pk_pixels pixels,
                             bool allows_palette, pk_texture_recipe *recipe);

/* The console's first palette format that can hold these pixels' transparency. */
const pk_palette_format *pk_choose_palette_format(const pk_texture_rules *rules, pk_pixels pixels);

/* The first part of a file name, between dots, that is a format: "wall.ci4.png". Fast64's
 * "wall.ci4_rgba16.png" gives a palette format too. False, with the recipe unchanged, for none. */
bool pk_take_format_from_name(pk_arena *arena, const pk_texture_rules *rules, const char *name,
                              pk_texture_recipe *recipe);
