#pragma once

#include "scene/scene.h"

/* Negative for a hole. */
double pk_contour_area(pk_contour contour);

/* Deals an outline's islands, each with its holes, into two equal groups along its longer side.
 * False if there is only one island, or there are too many. */
bool pk_halve_outline(pk_arena *arena, const pk_outline *outline, pk_outline halves[2]);
