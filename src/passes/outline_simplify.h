/* Fewer points on an outline's curves. */
#pragma once

#include "scene/scene.h"

/* Keeps corners and the ends of straight edges, and on curves about as few points as stay within
 * `tolerance`. A border between two outlines comes out alike in both. The result may cross itself
 * where the shape is thinner than the tolerance. */
pk_outline pk_simplify_curves(pk_arena *arena, const pk_outline *outline, float tolerance);
