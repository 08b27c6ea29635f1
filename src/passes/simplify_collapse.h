/* Edge collapses, the cheapest first. None is forbidden: seams, borders, holes and whole parts give
 * way when their cost comes up, so any count can be reached. */
#pragma once

#include "passes/simplify_surface.h"

typedef struct pk_collapser pk_collapser;

/* `exposures` has a share for each triangle, as in pk_survey. The surface is left as it is. */
pk_collapser *pk_begin_collapsing(pk_arena *arena, const pk_surface *surface,
                                  const float *exposures);

/* Carries on until at most `budget` triangles are left, and at least one. Gives a copy of the
 * surface as it then is, and its error as a share of the diagonal. */
pk_surface pk_collapse_to(pk_arena *arena, pk_collapser *state, uint32_t budget, float *error);
