#pragma once

#include "scene/scene.h"

/* Shares an outline's islands, each with its holes, between two outlines that lie either side of
 * its longer axis's middle island. False if there is only one island, or there are too many. */
bool pk_halve_outline(pk_arena *arena, const pk_outline *outline, pk_outline halves[2]);
