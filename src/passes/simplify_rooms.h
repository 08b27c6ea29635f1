/* What lies where no view from outside reaches: the walls of a room, or faces buried in a solid. */
#pragma once

#include "passes/simplify_surface.h"

/* Raises a survey's `exposures` for the triangles that an eye within the model would see, and
 * returns for each whether it is buried. */
bool *pk_explore_rooms(pk_arena *arena, const pk_surface *surface, float *exposures);
