/* Collapses see one edge at a time. These passes mend what only the whole shows. */
#pragma once

#include "passes/simplify_views.h"

/* Turns smooth normals until they shade like the original's in the survey's views. */
void pk_refit_normals(const pk_arena *parent, const pk_surface *original, const pk_survey *survey,
                      pk_surface *simple);

/* UVs slide freely where a texture is plain, and a triangle may come to span a mark that belongs
 * elsewhere. Such a triangle gets the one colour that the original has there. */
void pk_remove_blotches(pk_arena *arena, const pk_surface *original, const pk_survey *survey,
                        pk_surface *simple);

/* Enlarges the see-through cards that are left, so that they cover about as much as all did (Cook,
 * Halstead, Planck and Ryu, 2007). */
void pk_regrow_cards(const pk_arena *parent, const pk_surface *original, pk_surface *simple);
