/* How far a simplified surface lies from the original. */
#pragma once

#include "passes/simplify_surface.h"

/* The greatest distance from the corners and centres of either's triangles to the other surface, as
 * a share of the diagonal. Only triangles whose source `is_seen` are measured from. */
float pk_surface_distance(const pk_arena *parent, const pk_surface *a, const pk_surface *b,
                          const bool *is_seen);
